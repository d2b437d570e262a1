package sandvault.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.session.VaultContext;

/** Answers a fetch from the remote of a clone that was deleted, so that {@code git fetch --all} goes on working. */
public record DeletedClone(VaultContext context, Reporter reporter) {
    /**
     * Returns false, and does nothing, unless that is the case. The words are those that follow the folder in the serving
     * command. The answer lists the branches as they were last fetched, so that git neither asks for anything nor prunes them.
     */
    public boolean answer(Path folder, List<String> words, InputStream fromGit, OutputStream toGit) throws IOException {
        Optional<Clone> deleted = Clone.around(folder, context)
                .filter(clone -> !clone.isThere(context.vault())
                        && clone.isServedBy(String.join(" ", words))
                        && !clone.remote().isEmpty());
        if (deleted.isEmpty()) {
            return false;
        }
        var tools = new HostTools(context, reporter, HostTools.USUAL_SETTINGS);
        // git starts the serving command in the repository that fetches.
        Project.Local project = Project.local(context.host().workingFolder(), tools);
        // gitprotocol-pack(5): the first line has the capabilities after a NUL.
        String capabilities = "\0object-format=" + tools.git(project.top(), "rev-parse", "--show-object-format");
        for (var branch : FetchedBranches.in(
                        project, Refs.REMOTES + deleted.get().remote() + "/", tools)
                .tips()
                .entrySet()) {
            byte[] line =
                    (branch.getValue() + " " + Refs.BRANCHES + branch.getKey() + capabilities + "\n").getBytes(UTF_8);
            toGit.write("%04x".formatted(line.length + 4).getBytes(UTF_8));
            toGit.write(line);
            capabilities = "";
        }
        toGit.write("0000".getBytes(UTF_8));
        toGit.flush();
        reporter.notice("there is no clone at " + folder + " any more. `"
                + context.vault()
                        .explicitCommand(
                                "tasks remove " + Text.shellWord(deleted.get().label())) + "` removes its remote, and `"
                + context.vault()
                        .explicitCommand(Clone.wordsToMake(deleted.get().task())) + "` makes a new one.");
        // git hangs up with four bytes, which must find a reader.
        var _ = fromGit.readNBytes(4);
        return true;
    }
}
