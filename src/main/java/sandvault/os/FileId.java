package sandvault.os;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Distinguishes a file or folder from a later one at the same path. Linux's file systems reuse inode numbers, so the
 * birth time counts too. On macOS any writer can set that time, and APFS never reuses a number.
 *
 * @param born in nanoseconds since 1970, or 0 where it is unknown or does not count
 */
public record FileId(long inode, long born) {
    /** An id that no file has. */
    public static final FileId NONE = new FileId(-1, -1);

    private static final String ATTRIBUTES = "unix:ino,creationTime,lastModifiedTime";

    private static final boolean REUSES_INODES = System.getProperty("os.name").equals("Linux");

    public static FileId of(Path path) throws IOException {
        Map<String, Object> found = Files.readAttributes(path, ATTRIBUTES, NOFOLLOW_LINKS);
        long born = nanos(found, "creationTime");
        // Where the file system keeps no birth time, Java gives the time of the last modification.
        boolean counts = REUSES_INODES
                && (born != nanos(found, "lastModifiedTime") || CLibrary.load().keepsBirthTime(path));
        return new FileId(inode(found), counts ? born : 0);
    }

    /**
     * Returns the id of a path that a sandbox can change. Fails if a parent is a symlink, which could lead to any
     * folder.
     */
    public static FileId ofUntrusted(Path path) throws IOException {
        FileId id = of(path);
        try (Handle above = Handle.passTo(Disk.parent(path), false)) {
            if (above.status(Handle.name(String.valueOf(path.getFileName())))
                    .filter(status -> status.inode() == id.inode)
                    .isEmpty()) {
                throw new NoSuchFileException(path.toString());
            }
        }
        return id;
    }

    /** Parses the result of {@link #toString}. */
    public static FileId parse(String text) {
        int colon = text.indexOf(':');
        return new FileId(
                Long.parseLong(text.substring(0, Math.max(0, colon))), Long.parseLong(text.substring(colon + 1)));
    }

    /** Whether no later file can have this id, so that it identifies the file at any path. */
    public boolean isUnique() {
        return born != 0 || !REUSES_INODES;
    }

    /** Whether the path names this file. The result is false if the path is inaccessible. */
    public boolean isAt(Path path) {
        return matches(path, NOFOLLOW_LINKS);
    }

    /** Follows a symlink at the end of the path. */
    public boolean isTargetOf(Path symlink) {
        return matches(symlink);
    }

    @Override
    public String toString() {
        return inode + ":" + born;
    }

    private boolean matches(Path path, LinkOption... options) {
        try {
            Map<String, Object> found = Files.readAttributes(path, ATTRIBUTES, options);
            return inode(found) == inode && (born == 0 || nanos(found, "creationTime") == born);
        } catch (IOException goneOrInaccessible) {
            return false;
        }
    }

    private static long inode(Map<String, Object> attributes) {
        return (long) attributes.getOrDefault("ino", 0L);
    }

    private static long nanos(Map<String, Object> attributes, String name) {
        return ((FileTime) attributes.getOrDefault(name, FileTime.fromMillis(0))).to(TimeUnit.NANOSECONDS);
    }
}
