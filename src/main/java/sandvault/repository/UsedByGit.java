package sandvault.repository;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import sandvault.os.Route;
import sandvault.vault.Host;

/** The paths of a working tree that its settings and hooks make git run or read, such as the folder of core.hooksPath. */
public record UsedByGit(List<String> prefixes) {
    public static final String KIND = "your git runs or reads it";

    public static UsedByGit in(Path top, Host host) throws IOException {
        var paths = new ArrayList<Path>();
        for (GitInput input : new GitInputs(host).of(Repository.at(top.resolve(".git")))) {
            Route route = Route.of(input.path());
            paths.addAll(route.symlinks());
            if (route.end().equals(top) && input.use() == GitInput.Use.HOOKS) {
                Hooks.NAMES.forEach(name -> paths.add(top.resolve(name)));
            } else if (input.use() != GitInput.Use.SUBMODULE && input.use() != GitInput.Use.WORKTREE) {
                paths.add(route.end());
            }
        }
        return new UsedByGit(paths.stream()
                .filter(path -> path.startsWith(top) && !path.equals(top) && !path.startsWith(top.resolve(".git")))
                .map(path -> asFolder(top.relativize(path).toString()))
                .distinct()
                .toList());
    }

    /**
     * Whether git uses a path, which is relative to the top folder. A parent of a used path counts, because a symlink
     * there could supply the rest.
     */
    public boolean covers(String path) {
        String folder = asFolder(path);
        return prefixes.stream().anyMatch(used -> folder.startsWith(used) || used.startsWith(folder));
    }

    /**
     * Adds a slash, so that one path starts with another only if it lies in it, and ignores letter case as a Mac's disk
     * does.
     */
    public static String asFolder(String path) {
        return (path.endsWith("/") ? path : path + "/").toLowerCase(Locale.ROOT);
    }
}
