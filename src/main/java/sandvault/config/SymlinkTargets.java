package sandvault.config;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where a project's symlinks lead, for those that {@link RunsOnHost} lists. With {@code .envrc -> tools/env.sh}, a change to
 * the latter runs on the host. All paths are from the project's top.
 */
public record SymlinkTargets(Map<String, String> kinds) {
    private static final int MAX_SYMLINKS = 40;

    /**
     * Follows the symlinks, given as each one's path and target. One that is absolute or leaves the project is not
     * followed.
     */
    public static SymlinkTargets of(Map<String, String> symlinks) {
        var kinds = new HashMap<String, String>();
        for (String symlink : symlinks.keySet()) {
            RunsOnHost.kindOf(symlink, true).ifPresent(kind -> follow(symlink, symlinks, kind, kinds));
        }
        return new SymlinkTargets(kinds);
    }

    /** Returns the kind of a symlink's target, of anything inside it, and of the further symlinks that lead to it. */
    public Optional<String> kindOf(String path) {
        for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
            String kind = kinds.get(path.substring(0, end));
            if (kind != null) {
                return Optional.of(kind);
            }
        }
        return Optional.empty();
    }

    private static void follow(String symlink, Map<String, String> symlinks, String kind, Map<String, String> kinds) {
        var rest = new ArrayDeque<>(List.of(symlink.split("/", -1)));
        var done = new ArrayDeque<String>();
        for (int followed = 0; !rest.isEmpty(); ) {
            String name = rest.removeFirst();
            if (name.equals("..") && done.pollLast() == null) {
                return;
            }
            if (name.matches("\\.{0,2}")) {
                continue;
            }
            done.add(name);
            String path = String.join("/", done);
            String target = symlinks.get(path);
            if (target != null) {
                kinds.putIfAbsent(path, kind);
                if (target.startsWith("/") || ++followed > MAX_SYMLINKS) {
                    return;
                }
                done.removeLast();
                List.of(target.split("/", -1)).reversed().forEach(rest::addFirst);
            }
        }
        kinds.putIfAbsent(String.join("/", done), kind);
    }
}
