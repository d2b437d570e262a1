package sandvault.os;

import java.util.List;

/**
 * The entries of a folder, in no particular order.
 *
 * @param names as {@link Handle} spells them
 * @param types the C library's {@code d_type} of each name, whose values are the same on Linux and macOS
 */
public record Listing(List<String> names, String types) {
    private static final char FOLDER = 4;
    private static final char FILE = 8;
    private static final char SYMLINK = 10;

    public boolean isFolder(int index) {
        return types.charAt(index) == FOLDER;
    }

    public boolean isFile(int index) {
        return types.charAt(index) == FILE;
    }

    public boolean isSymlink(int index) {
        return types.charAt(index) == SYMLINK;
    }

    /** The type is the upper four bits of the mode. */
    static char typeOf(Handle.Status status) {
        return (char) (status.mode() >> 12);
    }
}
