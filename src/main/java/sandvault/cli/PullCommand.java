package sandvault.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sandvault.git.Cloner;
import sandvault.git.Pull;
import sandvault.git.ReusedNames;
import sandvault.os.Failure;
import sandvault.os.Json;
import sandvault.os.Text;
import sandvault.vault.Installation;

/** {@code sv pull}, and the serving side of git that it and a plain fetch rely on. */
record PullCommand(Invocation invocation) {
    private static final int SHORT_ID = 10;

    int run() throws IOException {
        String task =
                invocation.line().value(Option.TASK).map(Cloner::checkedTask).orElse("");
        Pull pull = Pull.fetch(task, invocation.context(), invocation.console(), invocation.setup()::ensure);
        invocation.report(() -> text(pull), () -> object(pull));
        return 0;
    }

    int serve() throws IOException {
        List<String> words = invocation.line().allWords();
        if (words.size() < 2
                || !List.of("upload-pack", "receive-pack").contains(words.getFirst())
                || !words.get(1).startsWith("/")) {
            throw new Failure("this command is for git to run. See `sv pull`.");
        }
        if (Installation.claimant(invocation.context().vault().record()).isEmpty()) {
            throw new Failure("the sandbox that serves this remote is not installed. Run `"
                    + invocation.context().vault().command("build") + "`, or remove the remote.");
        }
        new ReusedNames(invocation.context())
                .refuseEarlierRemote(Path.of(words.get(1)), words.subList(2, words.size()));
        invocation.setup().ensure();
        return Cloner.serve(
                words.getFirst(),
                Path.of(words.get(1)),
                new FileOutputStream(FileDescriptor.out),
                invocation.context(),
                invocation.console());
    }

    private static String text(Pull pull) {
        var text = new StringBuilder(pull.branches().isEmpty() ? "No new commits in " + pull.folder() + "\n" : "");
        for (Pull.Branch branch : pull.branches()) {
            text.append(branch.name() + ": " + Text.count(branch.count(), "new commit") + "\n");
            branch.commits()
                    .forEach(commit ->
                            text.append("  " + commit.id().substring(0, SHORT_ID) + " " + commit.subject() + "\n"));
            text.append(branch.count() > branch.commits().size() ? "  ...\n" : "")
                    .append("\n" + branch.diffstat() + "\n\n");
            if (!branch.runsOnHost().isEmpty()) {
                text.append("Read these before you merge, as they can run on the host:\n");
                branch.runsOnHost()
                        .forEach((path, kind) -> text.append("  " + Text.oneLine(path) + " (" + kind + ")\n"));
                text.append('\n');
            }
            if (!branch.overwrites().isEmpty()) {
                text.append(
                        "A merge would overwrite these files of yours, which are ignored or in a submodule, and git would not ask:\n");
                branch.overwrites().forEach(path -> text.append("  " + Text.oneLine(path) + "\n"));
                text.append('\n');
            }
        }
        text.append(pull.uncommitted()
                        .map(number -> Text.count(number, "uncommitted file") + " in the clone")
                        .orElse("The clone did not say what is uncommitted"))
                .append(".\n");
        if (!pull.branches().isEmpty()) {
            text.append("Nothing was merged. To take it: git merge "
                    + Text.shellWord(pull.branches().getFirst().nameToMerge()) + "\n");
        }
        return text.toString();
    }

    private static Object object(Pull pull) {
        var object = new LinkedHashMap<String, @Nullable Object>(
                Json.object("clone", pull.folder().toString(), "remote", pull.remote()));
        object.put("uncommitted", pull.uncommitted().orElse(null));
        object.put(
                "branches",
                pull.branches().stream()
                        .map(branch -> Json.object(
                                "name",
                                branch.name(),
                                "count",
                                branch.count(),
                                "commits",
                                branch.commits().stream()
                                        .map(commit -> Json.object("id", commit.id(), "subject", commit.subject()))
                                        .toList(),
                                "diffstat",
                                branch.diffstat(),
                                "runs_on_host",
                                branch.runsOnHost(),
                                "overwrites",
                                branch.overwrites(),
                                "merge",
                                branch.nameToMerge()))
                        .toList());
        return object;
    }
}
