package sandvault.vault;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.FileId;

/**
 * A folder of the user's that root has opened to a vault's account. Sessions see it at its usual path.
 *
 * @param repositories the {@code .git} folders and files that stay read-only, as they were when it was shared
 */
public record Share(Path path, FileId id, Mode mode, Map<Path, FileId> repositories, ShareKind kind) {
    public enum Mode {
        READ_ONLY,
        WRITABLE,
        WRITABLE_GIT
    }

    private static final int GROUP_OR_OTHERS_ENTER = 011;

    public Share {
        repositories = Collections.unmodifiableMap(new TreeMap<>(repositories));
    }

    public Share(Path path, FileId id, Mode mode, Map<Path, FileId> repositories) {
        this(path, id, mode, repositories, ShareKind.PLAIN);
    }

    public boolean isRestrictedProject() {
        return kind instanceof ShareKind.Project project && project.restricted();
    }

    public boolean isProject() {
        return kind instanceof ShareKind.Project;
    }

    /** The project whose repository this is, if any. Several projects can have an entry for one repository. */
    public Optional<Path> owner() {
        return kind instanceof ShareKind.RepositoryOf repository ? Optional.of(repository.project()) : Optional.empty();
    }

    /** Whether one takes the place of the other in a vault's record. */
    public boolean isSameEntry(Share other) {
        return path.equals(other.path) && owner().equals(other.owner());
    }

    /** Whether the two cannot both be on record, in one vault or in two. */
    public boolean conflictsWith(Share other, boolean inOneVault) {
        boolean readOnly = !isWritable() && !other.isWritable();
        if (!overlaps(other.path) || !inOneVault) {
            return overlaps(other.path) && !readOnly;
        }
        boolean forTools = kind instanceof ShareKind.Toolchain || other.kind instanceof ShareKind.Toolchain;
        return !isSameEntry(other) && owner().isEmpty() && other.owner().isEmpty() && !(readOnly && forTools);
    }

    /** The word for it in messages. */
    public String noun() {
        if (kind instanceof ShareKind.Toolchain) {
            return "toolchain";
        }
        return isProject() ? "project" : owner().isPresent() ? "repository" : "share";
    }

    /** Which of the folder's entries sessions see, as the end of a sentence. Empty if they see all. */
    public String limitation() {
        return kind instanceof ShareKind.Toolchain toolchain ? toolchain.limitation() : "";
    }

    /** The same folder after a move, with the repositories that moved with it. */
    public Share movedTo(Path place) {
        var moved = new HashMap<Path, FileId>();
        repositories.forEach((git, gitId) -> moved.put(place.resolve(path.relativize(git)), gitId));
        return new Share(place, id, mode, moved, kind);
    }

    public boolean isWritable() {
        return mode != Mode.READ_ONLY;
    }

    /** Whether one bind mount serves both: they are the same folder, shared in the same way with the same sessions. */
    public boolean hasSameMount(Share other) {
        return id.equals(other.id) && mode == other.mode && isProject() == other.isProject();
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
        return new Share(path, id, otherMode, otherRepositories, kind);
    }

    public Share as(ShareKind otherKind) {
        return new Share(path, id, mode, repositories, otherKind);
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
            if (!id.isAt(path)) {
                return Optional.of("it was replaced");
            }
            if (Disk.owner(path) != host.uid()) {
                return Optional.of("it has a new owner (if that is a container's user, wait for its session to end)");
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
