package sandvault.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import sandvault.config.RunsOnHost;
import sandvault.os.Disk;

/** The symlinks of a working tree and its submodules. Untracked ones count, as an ignored .envrc may lead to a tracked file. */
final class WorkingTreeSymlinks {
    /**
     * How deep to search an untracked folder whose content runs on the host, such as .vscode. Other untracked folders
     * may be huge, and are skipped.
     */
    private static final int MAX_DEPTH = 3;

    private WorkingTreeSymlinks() {}

    /** Maps each symlink's path, relative to the top folder, to its target. */
    static Map<String, String> in(Path top, HostTools tools) throws IOException {
        var symlinks = new HashMap<String, String>();
        if (!Files.exists(top.resolve(".git"))) {
            return symlinks;
        }
        for (String path : tools.list(top, "ls-files", "-z", "--cached", "--others", "--directory")) {
            boolean search =
                    path.endsWith("/") && RunsOnHost.kindOf(path, false).isPresent();
            add(top, top.resolve(path), search ? MAX_DEPTH : 0, symlinks);
        }
        for (Submodule submodule : Submodule.allIn(top, tools)) {
            if (submodule.isTrusted(tools)) {
                in(submodule.checkout(), tools)
                        .forEach((path, target) -> symlinks.put(submodule.path() + "/" + path, target));
            }
        }
        return symlinks;
    }

    private static void add(Path top, Path path, int depth, Map<String, String> symlinks) throws IOException {
        if (Files.isSymbolicLink(path)) {
            symlinks.put(
                    top.relativize(path).toString(),
                    Files.readSymbolicLink(path).toString());
        } else if (depth > 0 && Files.isDirectory(path, NOFOLLOW_LINKS) && Files.isReadable(path)) {
            for (Path inner : Disk.list(path)) {
                add(top, inner, depth - 1, symlinks);
            }
        }
    }
}
