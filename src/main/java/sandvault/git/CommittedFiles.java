package sandvault.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import sandvault.session.VaultContext;

/** Asks the user's git which files a repository holds, where anyone who can read its .git finds them. */
public final class CommittedFiles {
    private CommittedFiles() {}

    /** The files at or below those paths that are in the index or in any commit, a stash or a reflog's too, from the top. */
    public static List<String> among(List<Path> paths, Path top, VaultContext context) throws IOException {
        var tools = new HostTools(context, (_, _) -> {});
        List<String> names =
                paths.stream().map(path -> ":(literal)" + top.relativize(path)).toList();
        var found = new TreeSet<String>();
        for (String command : List.of(
                "ls-files -z --",
                "log --all --reflog --full-history --root --no-renames --no-follow --no-show-signature --name-only --format= -z --")) {
            found.addAll(tools.list(
                    top,
                    Stream.concat(Stream.of(command.split(" ")), names.stream()).toArray(String[]::new)));
        }
        return List.copyOf(found);
    }
}
