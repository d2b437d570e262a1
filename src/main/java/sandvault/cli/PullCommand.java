package sandvault.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sandvault.git.Cloner;
import sandvault.git.DeletedClone;
import sandvault.git.PrivateGit;
import sandvault.git.PrivateGitSessions;
import sandvault.git.Pull;
import sandvault.git.ReusedNames;
import sandvault.git.Tasks;
import sandvault.os.Failure;
import sandvault.vault.Installation;
import sandvault.vault.Project;

/** {@code sv pull}, and the serving side of git that it and a plain fetch rely on. */
record PullCommand(Invocation invocation) {

    int run() throws IOException {

        CommandLine line = invocation.line();
        Optional<Project> project = line.has(Option.TASK)
                ? Optional.empty()
                : new FolderChoice(line, invocation.context())
                        .project()
                        .filter(found -> found.vault()
                                .equals(invocation.context().vault().name()));
        var texts = new ArrayList<String>();
        var object = new LinkedHashMap<String, @Nullable Object>();
        boolean complete = true;
        if (project.isPresent()) {
            new FolderChoice(line, invocation.context()).refuseMovedProject();
            Optional<PrivateGit> git = new ProjectCommits(invocation, project.get()).privateGit();
            PrivateGit.Result result =
                    git.isEmpty() ? PrivateGit.Result.NOTHING : git.get().pull();
            List<String> waiting = git.isEmpty() ? List.of() : git.get().stillWaiting();
            texts.add(PullReport.text(result.delivered(), waiting, project.get().path()));
            object.put("still_waiting", waiting);
            object.put("project", project.get().path().toString());
            object.put(
                    "repositories",
                    result.delivered().stream().map(PullReport::object).toList());
            complete = result.complete();
        }
        var clones = new ArrayList<Object>();
        for (String task : tasks(project.isPresent())) {
            try {
                Pull pull = Pull.fetch(task, invocation.context(), invocation.console(), invocation.setup()::ensure);
                texts.add(PullReport.text(pull));
                Map<String, @Nullable Object> fields = PullReport.object(pull);
                fields.put("task", task);
                clones.add(fields);
                object.putAll(line.has(Option.ALL) ? Map.of() : fields);
            } catch (Failure failure) {
                if (!line.has(Option.ALL) && project.isEmpty()) {
                    throw failure;
                }
                // One broken clone must not keep the user from the others.
                invocation.console().notice(failure.text());
                complete = false;
            }
        }
        if (line.has(Option.ALL)) {
            object.put("clones", clones);
        } else if (project.isPresent()) {
            List<String> tasks = new Tasks(invocation.context(), invocation.console()).names();
            if (!tasks.isEmpty()) {
                texts.add("`sv pull --all` also fetches the tasks: " + String.join(", ", tasks) + "\n");
            }
        }
        invocation.report(
                () -> texts.isEmpty() ? "No clone of this repository was fetched.\n" : String.join("\n", texts),
                () -> object);
        return complete ? 0 : 1;
    }

    /** The tasks to fetch from. That of the main clone is an empty string, and a project need not have one. */
    private List<String> tasks(boolean inProject) throws IOException {
        if (!invocation.line().has(Option.ALL) && !inProject) {
            return List.of(invocation
                    .line()
                    .value(Option.TASK)
                    .map(Cloner::checkedTask)
                    .orElse(""));
        }
        return new Tasks(invocation.context(), invocation.console())
                .present(!inProject).stream()
                        .filter(task -> task.isEmpty() || invocation.line().has(Option.ALL))
                        .toList();
    }

    int serve() throws IOException {
        List<String> words = invocation.line().allWords();
        if (words.size() > 1 && words.getFirst().equals(PrivateGitSessions.UPLOAD_PACK)) {
            return new PrivateGitSessions(invocation.context(), invocation.console())
                    .serve(words.subList(1, words.size()), new FileOutputStream(FileDescriptor.out));
        }
        if (words.size() < 2
                || !List.of("upload-pack", "receive-pack").contains(words.getFirst())
                || !words.get(1).startsWith("/")) {
            throw new Failure("this command is for git to run. See `sv pull`.");
        }
        if (Installation.claimant(invocation.context().vault().record()).isEmpty()) {
            throw new Failure("the sandbox that serves this remote is not installed. Run `"
                    + invocation.context().vault().command("build") + "`, or remove the remote.");
        }
        var toGit = new FileOutputStream(FileDescriptor.out);
        if (words.getFirst().equals("upload-pack")
                && new DeletedClone(invocation.context(), invocation.console())
                        .answer(Path.of(words.get(1)), words.subList(2, words.size()), System.in, toGit)) {
            return 0;
        }
        new ReusedNames(invocation.context())
                .refuseEarlierRemote(Path.of(words.get(1)), words.subList(2, words.size()));
        invocation.setup().ensure();
        return Cloner.serve(words.getFirst(), Path.of(words.get(1)), toGit, invocation.context(), invocation.console());
    }
}
