package sandvault.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.os.Reporter;
import sandvault.session.VaultContext;
import sandvault.vault.Host;
import sandvault.vault.Vault;

/** Does the work of {@code sv clone} up to the start of the session. */
public final class Cloner {
    public enum DeployKeyAccess {
        NONE,
        READ,
        WRITE
    }

    /**
     * What the user asked for.
     *
     * @param task empty for the project's main clone
     * @param update whether the user's branch is merged into a clone that is behind it
     */
    public record Request(
            String source, String task, DeployKeyAccess key, boolean withChanges, boolean update, boolean progress) {}

    /** The clone, the folder in it to start in, and the public half of a deploy key that the user has to register. */
    public record Result(Path folder, Path start, Optional<String> publicKey) {}

    private final Request request;
    private final VaultContext context;
    private final HostTools tools;
    private final Project project;

    /** Refuses an invalid request, and changes nothing. */
    public Cloner(Request request, VaultContext context, Reporter reporter) throws IOException {
        this.request = request;
        this.context = context;
        this.tools = new HostTools(context, reporter);
        this.project = Project.of(request.source(), tools);
        if ((request.withChanges() || request.update()) && !(project instanceof Project.Local)) {
            throw new Failure(
                    (request.update() ? "--update" : "--with-changes") + " needs a local repository, not a URL.");
        }
        if (request.update()
                && new Naming(project, request.task(), tools)
                        .find()
                        .filter(clone -> clone.isThere(context.vault()))
                        .isEmpty()) {
            throw new Failure("there is no " + (request.task().isEmpty() ? "clone" : "task " + request.task())
                    + " to update. Leave out --update to make one.");
        }
        if (request.key() != DeployKeyAccess.NONE && project.origin().isEmpty()) {
            throw new Failure(
                    project.identity() + " has no origin, so there is no repository for a deploy key to access.");
        }
    }

    public static String checkedTask(String task) {
        if (!task.matches("[A-Za-z0-9]([\\w.-]{0,62}[A-Za-z0-9_])?") || task.contains("..") || task.endsWith(".lock")) {
            throw new Failure(
                    "\"" + task
                            + "\" cannot name a task. Use up to 64 letters, digits, -, _ and single dots, starting with a letter or digit.");
        }
        return task;
    }

    /** Lists the deploy keys for {@code sv uninstall}, which cannot revoke them. */
    public static List<String> keysOf(Vault vault, Host host) throws IOException {
        var keys = new ArrayList<String>();
        for (Clone clone : Clone.all(vault, host)) {
            if (!clone.keyFor().isEmpty()) {
                keys.add(DeployKey.title(clone) + " at " + clone.keyFor());
            }
        }
        return keys;
    }

    /** The serving side of a fetch or a push, which reads this process's stdin. */
    public static int serve(String service, Path folder, OutputStream git, VaultContext context, Reporter reporter)
            throws IOException {
        return new InClone(context, folder, reporter).serve(service, git);
    }

    /** Makes or refreshes the clone. */
    public Result run(Tasks.Sessions running) throws IOException {
        Path records = Files.createDirectories(Clone.records(context.vault(), context.host()));
        Disk.chmod(records, 0700);
        Optional<Result> result = Optional.empty();
        while (result.isEmpty()) {
            Clone clone = Lock.getting(Clone.recordsLock(context), () -> {}, () -> {
                Clone chosen = new Naming(project, request.task(), tools).choose();
                chosen.write(context);
                return chosen;
            });
            result = Lock.getting(
                    clone.lock(context),
                    () -> tools.reporter().notice("waiting for another sv to finish with " + clone.name()),
                    // Until this lock was held, another project could take the name of a clone that has no folder.
                    () -> Lock.getting(Clone.recordsLock(context), () -> {}, () -> clone.isOnRecord(context))
                            ? Optional.of(prepare(clone, running))
                            : Optional.empty());
        }
        return result.get();
    }

    private Result prepare(Clone chosen, Tasks.Sessions running) throws IOException {
        // The changes are listed while the clone is made, because both take long in a large repository.
        CompletableFuture<List<String>> changes = CompletableFuture.supplyAsync(
                this::uncommitted, work -> Thread.ofPlatform().daemon().start(work));
        boolean fresh = !chosen.isThere(context.vault());
        if (fresh) {
            create(chosen);
        } else {
            CloneMarker.require(chosen.folder(context.vault()), chosen.id(), context.vault());
        }
        Clone clone = chosen;
        if (project instanceof Project.Local local) {
            // Two runs cannot change the repository's settings at once.
            clone = Lock.getting(Clone.recordsLock(context), () -> {}, () -> {
                Clone named = new RemoteSetting(local, tools)
                        .ensure(
                                fresh
                                        ? chosen.madeFrom(
                                                tools.in(local.top()).ask("symbolic-ref", "--quiet", Head.NAME))
                                        : chosen);
                named.write(context);
                return named;
            });
        }
        Optional<String> key = request.key() == DeployKeyAccess.NONE
                ? Optional.empty()
                : new DeployKey(clone, project.origin().orElseThrow(), tools)
                        .setUp(request.key() == DeployKeyAccess.WRITE);
        var refresh = new Refresh(clone, tools, request.progress());
        if (!fresh) {
            tools.reporter().step("fetching into " + clone.folder(context.vault()));
            refresh.from(project);
            if (project instanceof Project.Local local) {
                refresh.catchUp(local, request.update(), running);
            }
        }
        List<String> names = await(changes);
        if (!names.isEmpty() && !request.withChanges()) {
            // A task that is under way has no use for them.
            tools.reporter()
                    .say(
                            fresh || request.task().isEmpty() ? 0 : 1,
                            names.size() + (names.size() == 1 ? " file has" : " files have")
                                    + " uncommitted changes, which stay behind. `"
                                    + (request.task().isEmpty() ? "sv-clone " : "")
                                    + "--with-changes` brings them along.");
        } else if (!names.isEmpty() && !fresh && project instanceof Project.Local local) {
            refresh.bringChanges(local, names);
        }
        return new Result(clone.folder(context.vault()), start(clone.folder(context.vault())), key);
    }

    private void create(Clone clone) throws IOException {
        Path folder = clone.folder(context.vault());
        tools.reporter().say(request.progress() ? 0 : 1, "cloning into " + folder);
        try (var staging = new StagingFolder(context)) {
            new FirstClone(tools, request.withChanges(), request.progress())
                    .make(project, request.task(), staging.place(clone.name()), folder);
            CloneMarker.write(staging.place(clone.name()), clone.id());
            staging.publish(clone.name(), folder);
        } catch (Failure | IOException e) {
            // A mistyped URL must not keep the name from the right one.
            if (clone.remote().isEmpty() && clone.keyFor().isEmpty()) {
                Files.deleteIfExists(clone.file(context));
            }
            throw e;
        }
    }

    /** The folder that matches the one that the user named, if the clone has it. */
    private Path start(Path top) {
        Path start = top;
        for (Path name : project instanceof Project.Local local ? local.below() : Path.of("")) {
            if (!Files.isDirectory(start, NOFOLLOW_LINKS) || !Files.isDirectory(start.resolve(name), NOFOLLOW_LINKS)) {
                break;
            }
            start = start.resolve(name);
        }
        return start;
    }

    private List<String> uncommitted() {
        try {
            return project instanceof Project.Local local && !local.bare()
                    ? Changes.names(local.top(), tools)
                    : List.of();
        } catch (IOException e) {
            throw Failure.of(e);
        }
    }

    private static List<String> await(CompletableFuture<List<String>> changes) {
        try {
            return changes.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof Failure failure ? failure : e;
        }
    }
}
