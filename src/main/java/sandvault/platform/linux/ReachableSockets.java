package sandvault.platform.linux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Text;
import sandvault.os.linux.MountTable;
import sandvault.os.linux.UnixSockets;
import sandvault.platform.HostSockets;
import sandvault.policy.Access;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.vault.Vault;

/**
 * The host's sockets that a session could connect to now. Mounting over any other would make bubblewrap fail or leave
 * stray files.
 */
final class ReachableSockets {
    private static final int TYPE = 0170000;
    private static final int SOCKET = 0140000;

    private ReachableSockets() {}

    static Set<Path> under(Policy policy, Vault vault) throws IOException {
        List<Path> views = HostSockets.foldersOf(vault);
        var sockets = new TreeSet<Path>();
        for (Path found : HostSockets.search(views, mountsBelow(views))) {
            if (!policy.shows(found)) {
                continue;
            }
            refuseIfAboveProtectedPath(found, policy);
            try {
                if (canPassTo(found, views)
                        && (Files.isDirectory(found, NOFOLLOW_LINKS) || !UnixSockets.isDead(found))) {
                    sockets.add(found);
                }
            } catch (NoSuchFileException removedMeanwhile) {
                // A socket that is gone accepts no connections.
            }
        }
        // The system's folders are too large to walk, and no session can hide a socket in them.
        for (Path bound : boundPaths()) {
            Rule rule = policy.ruleFor(bound);
            if (rule.source() == Source.TOOLCHAIN
                    ? Files.exists(bound)
                    : rule.access() == Access.READ && rule.source() == Source.BUILT_IN && isOpenToAll(bound)) {
                sockets.add(bound);
            }
        }
        return sockets;
    }

    /**
     * Refuses to hide a folder above a protected path. That path's mount would lie on the covering mount and not on the
     * real folder, which the session could then rename and replace.
     */
    private static void refuseIfAboveProtectedPath(Path unreadable, Policy policy) {
        for (Path path : policy.protectedPaths()) {
            if (path.startsWith(unreadable)) {
                throw new Failure("a restricted network has to search " + unreadable
                        + " for sockets, and cannot hide it, as your git uses " + path
                        + ". Make it readable with `chmod u+rx " + Text.shellWord(unreadable.toString()) + "`.");
            }
        }
    }

    /** Lists the mounts below the folders. An id-mapped mount leaves them out. */
    private static List<Path> mountsBelow(List<Path> views) throws IOException {
        var below = new ArrayList<Path>();
        for (Path point : MountTable.points()) {
            for (Path view : views) {
                if (point.startsWith(view) && !point.equals(view)) {
                    below.add(point);
                }
            }
        }
        return below;
    }

    /**
     * Whether the account can enter every folder above the path. In an id-mapped mount it has the user's own uid and
     * gid, and none of their other groups.
     */
    private static boolean canPassTo(Path path, List<Path> views) throws IOException {
        Map<String, Object> user = Files.readAttributes(Path.of("/proc/self"), "unix:uid,gid");
        for (Path step = path; !views.contains(step); ) {
            step = Disk.parent(step);
            Map<String, Object> folder = Files.readAttributes(step, "unix:uid,gid,mode", NOFOLLOW_LINKS);
            int enter = same(user, folder, "uid") ? 0100 : same(user, folder, "gid") ? 010 : 01;
            if (((int) folder.getOrDefault("mode", 0) & enter) == 0) {
                return false;
            }
        }
        return true;
    }

    private static boolean same(Map<String, Object> one, Map<String, Object> other, String name) {
        return one.getOrDefault(name, -1).equals(other.get(name));
    }

    private static List<Path> boundPaths() throws IOException {
        var paths = new ArrayList<Path>();
        for (String line : new String(Files.readAllBytes(Path.of("/proc/net/unix")), UTF_8).split("\n", -1)) {
            // The last column is the address. An abstract one begins with @.
            int start = line.indexOf(" /");
            if (start >= 0 && line.lastIndexOf('@', start) < 0) {
                paths.add(Disk.real(Path.of(line.substring(start + 1))).normalize());
            }
        }
        return paths;
    }

    private static boolean isOpenToAll(Path socket) {
        try {
            for (Path above = socket.getParent(); above != null; above = above.getParent()) {
                if ((Disk.mode(above) & 01) == 0) {
                    return false;
                }
            }
            return (Disk.mode(socket) & (TYPE | 02)) == (SOCKET | 02);
        } catch (IOException goneOrInaccessible) {
            return false;
        }
    }
}
