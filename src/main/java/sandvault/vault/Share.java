package sandvault.vault;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.FileId;

/**
 * A folder of the user's that a vault sees at its usual path.
 *
 * @param repositories the {@code .git} folders and files that stay read-only, as they were when it was shared
 */
public record Share(Path path, FileId id, Mode mode, Map<Path, FileId> repositories) {
    public enum Mode {
        READ_ONLY,
        WRITABLE,
        WRITABLE_GIT
    }

    private static final int GROUP_OR_OTHERS_ENTER = 011;

    public Share {
        repositories = Collections.unmodifiableMap(new TreeMap<>(repositories));
    }

    public boolean isWritable() {
        return mode != Mode.READ_ONLY;
    }

    /** Whether one bind mount serves both: they are the same folder, shared in the same way. */
    public boolean hasSameMount(Share other) {
        return id.equals(other.id) && mode == other.mode;
    }

    public boolean overlaps(Path other) {
        return path.startsWith(other) || other.startsWith(path);
    }

    /** Whether its sessions could write there. They could not in a repository that is still the one that was shared. */
    boolean couldHaveWritten(Path other) {
        if (!isWritable() || !other.startsWith(path)) {
            return false;
        }
        for (var git : repositories.entrySet()) {
            if (other.startsWith(protectedPart(git.getKey())) && git.getValue().isAt(git.getKey())) {
                return false;
            }
        }
        return true;
    }

    /**
     * Returns the part of a recorded path that stays read-only. For a submodule that was empty when it was recorded and
     * is checked out now, that is only its .git.
     */
    static Path protectedPart(Path recorded) {
        Path git = recorded.resolve(".git");
        return !recorded.endsWith(".git") && Files.exists(git, NOFOLLOW_LINKS) && !Files.isSymbolicLink(git)
                ? git
                : recorded;
    }

    Share with(Mode otherMode, Map<Path, FileId> otherRepositories) {
        return new Share(path, id, otherMode, otherRepositories);
    }

    /** Why this is no longer the folder that was shared. */
    public Optional<String> fault(Ids host) {
        try {
            if (!Disk.real(path).equals(path) || Files.isSymbolicLink(path)) {
                return Optional.of("its path contains a symlink");
            }
            if (!Files.isDirectory(path)) {
                return Optional.of("it is gone");
            }
            if (!id.isAt(path) || Disk.owner(path) != host.uid()) {
                return Optional.of("it was replaced, or has a new owner");
            }
            return host.uid() == 0 && isWritable() && !hasRootOnlyAncestor(path)
                    ? Optional.of("no folder above it keeps other users out")
                    : Optional.empty();
        } catch (IOException e) {
            return Optional.of(Failure.of(e).text());
        }
    }

    /**
     * Whether a folder above the path keeps out all users but root. What a session of root's makes in a share is owned
     * by root on disk, and the session can make it accessible to everyone.
     */
    public static boolean hasRootOnlyAncestor(Path path) throws IOException {
        for (Path above = path.getParent(); above != null; above = above.getParent()) {
            int open = Disk.mode(above) & GROUP_OR_OTHERS_ENTER;
            if (Disk.owner(above) == 0
                    && (open == 0
                            || (open == 010
                                    && Files.getAttribute(above, "unix:gid").equals(0)))) {
                return true;
            }
        }
        return false;
    }
}
