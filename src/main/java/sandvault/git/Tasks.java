package sandvault.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.session.VaultContext;
import sandvault.vault.Installation;

/** Lists and removes the clones of a repository. */
public final class Tasks {

    private final VaultContext context;
    private final HostTools tools;

    /** Knows where sessions are running. */
    public interface Sessions {
        /** The short ids of those that started in the folder. */
        List<String> in(Path folder) throws IOException;

        default void refuseIn(Path folder) throws IOException {
            List<String> ids = in(folder);
            if (!ids.isEmpty()) {
                throw new Failure("session " + ids.getFirst() + " is running in " + folder
                        + ". Wait for it, or end it with `sv kill " + ids.getFirst() + "`.");
            }
        }
    }

    /**
     * One clone. What cannot be told is empty.
     *
     * @param task empty for the repository's main clone
     * @param base the user's branch that it is ahead of or behind
     */
    public record Task(
            String name,
            String task,
            String repository,
            Path folder,
            boolean exists,
            Optional<String> branch,
            Optional<String> base,
            Optional<Integer> ahead,
            Optional<Integer> behind,
            Optional<Integer> uncommitted) {}

    public Tasks(VaultContext context, Reporter reporter) {
        this.context = context;
        this.tools = new HostTools(context, reporter, HostTools.USUAL_SETTINGS);
    }

    /** Those of the repository around the current folder, or outside any repository all of the vault's. */
    public List<Task> list(Lock.Work beforeSession) throws IOException {
        Optional<Project.Local> here = here();
        var tasks = new ArrayList<Task>();
        for (Clone clone : clonesOf(here)) {
            boolean exists = clone.isThere(context.vault());
            // Clones outlast an uninstall, and a list is no reason to install again.
            boolean canAsk =
                    exists && Installation.claimant(context.vault().record()).isPresent();
            if (canAsk) {
                beforeSession.run();
            }
            Optional<CloneContents> contents = canAsk ? CloneContents.of(inside(clone)) : Optional.empty();
            Optional<Project.Local> source = here.isPresent() ? here : sourceOf(clone);
            Optional<Divergence> divergence = contents.isPresent() && source.isPresent()
                    ? Optional.of(Divergence.of(clone, source.get(), tools))
                    : Optional.empty();
            tasks.add(new Task(
                    clone.label(),
                    clone.task(),
                    clone.project(),
                    clone.folder(context.vault()),
                    exists,
                    contents.map(CloneContents::branch).filter(branch -> !branch.isEmpty()),
                    divergence.map(Divergence::baseName),
                    divergence.map(Divergence::ahead),
                    divergence.map(Divergence::behind),
                    contents.map(CloneContents::uncommitted)));
        }
        return tasks;
    }

    /** The tasks of the repository around the current folder whose clones exist. That of its main clone is an empty string.
     * @param required whether it is an error that there is no such repository */
    public List<String> present(boolean required) throws IOException {
        Optional<Project.Local> here =
                required ? Optional.of(Project.local(context.host().workingFolder(), tools)) : here();
        return here.isEmpty()
                ? List.of()
                : Naming.allOf(here.get(), tools).stream()
                        .filter(clone -> clone.isThere(context.vault()))
                        .map(Clone::task)
                        .toList();
    }

    /** The names of the tasks that {@link #list} gives. This starts no session. */
    public List<String> names() throws IOException {
        return clonesOf(here()).stream()
                .map(Clone::task)
                .filter(task -> !task.isEmpty())
                .distinct()
                .toList();
    }

    /** For a session that starts in a clone by its path. */
    public void sayIfBehind(Path start, Lock.Work beforeSession) throws IOException {
        Optional<Clone> clone = Clone.around(start, context).filter(found -> found.isThere(context.vault()));
        Optional<Project.Local> source = clone.isEmpty() ? Optional.empty() : sourceOf(clone.get());
        if (source.isPresent()) {
            beforeSession.run();
            try {
                Divergence.of(
                                clone.orElseThrow(),
                                source.get(),
                                new HostTools(context, (_, _) -> {}, HostTools.USUAL_SETTINGS))
                        .sayIfBehind(clone.get(), context, tools.reporter());
            } catch (Failure damaged) {
                // The session may be meant to mend it.
            }
        }
    }

    /** Removes a clone with its remote and that remote's refs, and returns its folder. Doing it again finishes an attempt that was interrupted. */
    public Path remove(String name, boolean force, Sessions running, Lock.Work beforeSession) throws IOException {
        Optional<Project.Local> here = here();
        Clone clone = named(name, clonesOf(here));
        Path folder = clone.folder(context.vault());
        Optional<Project.Local> source = here.isPresent() ? here : sourceOf(clone);
        Lock.holding(
                clone.lock(context),
                () -> tools.reporter().notice("waiting for another sv to finish with " + clone.name()),
                () -> {
                    running.refuseIn(folder);
                    boolean exists = clone.isThere(context.vault());
                    if (exists) {
                        CloneMarker.require(folder, clone.id(), context.vault());
                        beforeSession.run();
                    }
                    boolean hasRemote = source.isPresent() && new RemoteSetting(source.get(), tools).serves(clone);
                    List<String> lost = force ? List.of() : new UnmergedWork(clone, tools).in(source, hasRemote);
                    if (!lost.isEmpty()) {
                        throw new Failure("nothing was removed, as you would lose "
                                + Text.oneLine(String.join("; ", lost))
                                + ". Once the work is committed, fetch it with `"
                                + context.vault()
                                        .command("pull" + (clone.task().isEmpty() ? "" : " --task " + clone.task()))
                                + "` and merge it. Or give --force.");
                    }
                    if (exists) {
                        inside(clone).run("remove");
                    }
                    Lock.holding(
                            Clone.recordsLock(context), () -> {}, () -> forget(clone, source.filter(_ -> hasRemote)));
                });
        tools.reporter().notice("removed " + folder);
        return folder;
    }

    private void forget(Clone clone, Optional<Project.Local> withRemote) throws IOException {
        if (withRemote.isPresent()) {
            tools.git(withRemote.get().top(), "remote", "remove", clone.remote());
        }
        if (clone.keyFor().isEmpty()) {
            Files.deleteIfExists(clone.file(context));
        } else {
            // The record keeps the name, and with it the deploy key, from any other project.
            clone.withRemote("").write(context);
            tools.reporter()
                    .notice("its deploy key may still be registered. Delete " + DeployKey.title(clone) + " at "
                            + clone.keyFor());
        }
    }

    private Clone named(String name, List<Clone> clones) {
        List<Clone> byTask =
                clones.stream().filter(clone -> clone.task().equals(name)).toList();
        List<Clone> found = byTask.isEmpty()
                ? clones.stream().filter(clone -> clone.name().equals(name)).toList()
                : byTask;
        if (found.size() != 1) {
            throw new Failure(
                    found.isEmpty()
                            ? "there is no task " + name + " here. `"
                                    + context.vault().command("tasks") + "` lists them."
                            : "several repositories have a task " + name + ". Run this in the one that you mean.");
        }
        return found.getFirst();
    }

    /** A record that is kept only for its deploy key is no task any more. */
    private List<Clone> clonesOf(Optional<Project.Local> repository) throws IOException {
        return (repository.isPresent()
                        ? Naming.allOf(repository.get(), tools)
                        : Clone.all(context.vault(), context.host()))
                .stream()
                        .filter(clone -> clone.isThere(context.vault())
                                || !clone.remote().isEmpty())
                        .toList();
    }

    private Optional<Project.Local> here() throws IOException {
        return repositoryAt(context.host().workingFolder());
    }

    private Optional<Project.Local> sourceOf(Clone clone) throws IOException {
        Optional<Project.Local> source =
                clone.project().startsWith("/") ? repositoryAt(Path.of(clone.project())) : Optional.empty();
        return source.isPresent()
                        && new Naming(source.get(), clone.task(), tools).find().equals(Optional.of(clone))
                ? source
                : Optional.empty();
    }

    private Optional<Project.Local> repositoryAt(Path folder) throws IOException {
        try {
            return Optional.of(Project.local(folder, tools));
        } catch (Failure noneOrUntrusted) {
            return Optional.empty();
        }
    }

    private InClone inside(Clone clone) {
        return new InClone(context, clone, tools.reporter());
    }
}
