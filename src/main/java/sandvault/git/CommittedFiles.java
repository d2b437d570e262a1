package sandvault.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import sandvault.os.Failure;
import sandvault.session.VaultContext;

/** Asks the user's git which files a repository holds, where anyone who can read its .git finds them. */
public final class CommittedFiles {
    private static final String IN_INDEX = "ls-files -z --";
    /** Reflogs hold the older stashes, and commits that were amended. */
    private static final String IN_COMMITS = "log --all --reflog --full-history --root --no-renames --no-follow "
            + "--no-show-signature --name-only --format= -z --";

    private CommittedFiles() {}

    /** The files at or below those paths that are in the index or in any commit, from the top. */
    public static List<String> among(List<Path> paths, Path top, VaultContext context) throws IOException {
        var tools = new HostTools(context, (_, _) -> {});
        var found = new TreeSet<String>();
        for (String command : List.of(IN_INDEX, IN_COMMITS)) {
            var words = new ArrayList<>(List.of(command.split(" ")));
            paths.forEach(path -> words.add(":(literal)" + top.relativize(path)));
            ProcessBuilder git = tools.builder("git", top, words);
            // The repository may be a stranger's, whose settings could have git fetch a missing object with any
            // program.
            git.environment().put("GIT_ALLOW_PROTOCOL", "none");
            HostTools.Answer answer = HostTools.run(git, "");
            if (!answer.succeeded()) {
                throw new Failure("`git " + words.getFirst() + "` failed: " + answer.complaint());
            }
            found.addAll(answer.items());
        }
        return List.copyOf(found);
    }
}
