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
import sandvault.os.Json;
import sandvault.vault.Installation;
import sandvault.vault.Project;

/** {@code sv pull}, and the serving side of git that it and a plain fetch rely on. */
record PullCommand(Invocation invocation) {

    /** What is to be printed, in both forms. */
    private record Output(List<String> texts, Map<String, @Nullable Object> fields) {}

    int run() throws IOException {
        var choice = new FolderChoice(invocation.line(), invocation.context());
        Optional<Project> project = choice.project()
                .filter(found -> !invocation.line().has(Option.TASK)
                        && found.vault().equals(invocation.context().vault().name()));
        var output = new Output(new ArrayList<>(), new LinkedHashMap<>());
        boolean complete = true;
        if (project.isPresent()) {
            choice.refuseMovedProject();
            complete = fromSessions(project.get(), output);
        }
        complete &= fromClones(project.isPresent(), output);
        invocation.report(
                () -> output.texts().isEmpty()
                        ? "No clone of this repository was fetched.\n"
                        : String.join("\n", output.texts()),
                output::fields);
        return complete ? 0 : 1;
    }

    /** Returns whether all commits have arrived. */
    private boolean fromSessions(Project project, Output output) throws IOException {
        Optional<PrivateGit> git = new ProjectCommits(invocation, project).privateGit();
        PrivateGit.Result result =
                git.isEmpty() ? PrivateGit.Result.NOTHING : git.get().pull();
        List<String> waiting = git.isEmpty() ? List.of() : git.get().stillWaiting();
        output.texts().add(PullReport.text(result.delivered(), waiting, project.path()));
        output.fields()
                .putAll(Json.object(
                        "project",
                        project.path().toString(),
                        "repositories",
                        result.delivered().stream().map(PullReport::object).toList(),
                        "still_waiting",
                        waiting));
        List<String> tasks = invocation.line().has(Option.ALL)
                ? List.of()
                : new Tasks(invocation.context(), invocation.console()).names();
        if (!tasks.isEmpty()) {
            output.texts().add("`sv pull --all` also fetches the tasks: " + String.join(", ", tasks) + "\n");
        }
        return result.complete();
    }

    /** Returns whether every clone could be fetched. */
    private boolean fromClones(boolean inProject, Output output) throws IOException {
        boolean all = invocation.line().has(Option.ALL);
        List<String> tasks = tasks(inProject);
        var clones = new ArrayList<Map<String, @Nullable Object>>();
        for (String task : tasks) {
            try {
                Pull pull = Pull.fetch(task, invocation.context(), invocation.console(), invocation.setup()::ensure);
                output.texts().add(PullReport.text(pull));
                clones.add(PullReport.object(pull));
                clones.getLast().put("task", task);
            } catch (Failure failure) {
                if (!all && !inProject) {
                    throw failure;
                }
                // One broken clone must not keep the user from the others.
                invocation.console().notice(failure.text());
            }
        }
        if (all) {
            output.fields().put("clones", clones);
        } else {
            clones.forEach(output.fields()::putAll);
        }
        return clones.size() == tasks.size();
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
