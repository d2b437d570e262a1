package sandvault.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.List;
import sandvault.repository.BareRepositories;

/**
 * Reads one entry of a {@link TreeFile} where it lies. Its fields are the path, the kind, the mode, the size, the stamp,
 * the content, and since format 3 the index of its store file. A text begins with its length.
 */
final class EntryBytes {
    /** From the end of the path. */
    private static final int MODE = 1;

    private static final int SIZE = MODE + Short.BYTES;
    private static final int STAMP = SIZE + Long.BYTES;
    private static final int CONTENT = STAMP + Long.BYTES;

    /** With an empty path and content. */
    static final int LEAST_BYTES = CONTENT + 3 * Integer.BYTES;

    private static final Entry.Kind[] KINDS = Entry.Kind.values();

    private EntryBytes() {}

    /** Where the next entry begins. */
    static int end(byte[] bytes, int at) {
        return contentEnd(bytes, at) + Integer.BYTES;
    }

    static int contentEnd(byte[] bytes, int at) {
        return textEnd(bytes, textEnd(bytes, at) + CONTENT);
    }

    /** Without that many characters at its start. */
    static String path(byte[] bytes, int at, int skipped) {
        return new String(bytes, at + Integer.BYTES + skipped, intAt(bytes, at) - skipped, ISO_8859_1);
    }

    static Entry entry(byte[] bytes, int at, List<StoreFile> storeFiles) {
        return entry(bytes, at, storeFiles.get(storeFile(bytes, at)));
    }

    static Entry entry(byte[] bytes, int at, StoreFile storedIn) {
        int fields = textEnd(bytes, at);
        return new Entry(
                KINDS[bytes[fields]],
                mode(bytes, fields),
                longAt(bytes, fields + SIZE),
                path(bytes, fields + CONTENT, 0),
                longAt(bytes, fields + STAMP),
                storedIn);
    }

    static int storeFile(byte[] bytes, int at) {
        return intAt(bytes, contentEnd(bytes, at));
    }

    static boolean hasVersion(byte[] bytes, int at, int mode, long size, long stamp) {
        int fields = textEnd(bytes, at);
        return longAt(bytes, fields + STAMP) == stamp
                && longAt(bytes, fields + SIZE) == size
                && mode(bytes, fields) == mode;
    }

    /**
     * Whether it is a regular file that matters to a comparison only if it has changed. That is not so for the project's
     * top, the linked repository, and a name that can make a folder a repository.
     */
    static boolean canBeOmitted(byte[] bytes, int at) {
        int start = at + Integer.BYTES;
        int end = textEnd(bytes, at);
        if (KINDS[bytes[end]] != Entry.Kind.FILE
                || end == start
                || (bytes[start] == '.' && LinkedRepository.holds(path(bytes, at, 0)))) {
            return false;
        }
        int name = nameStart(bytes, at);
        return !BareRepositories.canBeMark(end - name, (char) bytes[name])
                || !BareRepositories.isMark(path(bytes, at, 0));
    }

    static boolean haveSameFolder(byte[] bytes, int one, int other) {
        return Arrays.equals(
                bytes,
                one + Integer.BYTES,
                nameStart(bytes, one),
                bytes,
                other + Integer.BYTES,
                nameStart(bytes, other));
    }

    /** And the same kind and mode. */
    static boolean haveSamePathAndContent(byte[] bytes, int at, byte[] others, int other) {
        int fields = textEnd(bytes, at);
        int otherFields = textEnd(others, other);
        return Arrays.equals(bytes, at, fields + SIZE, others, other, otherFields + SIZE)
                && Arrays.equals(
                        bytes,
                        fields + CONTENT,
                        contentEnd(bytes, at),
                        others,
                        otherFields + CONTENT,
                        contentEnd(others, other));
    }

    private static int nameStart(byte[] bytes, int at) {
        int start = textEnd(bytes, at);
        while (start > at + Integer.BYTES && bytes[start - 1] != '/') {
            start--;
        }
        return start;
    }

    private static int mode(byte[] bytes, int fields) {
        return (bytes[fields + MODE] & 0xff) << 8 | (bytes[fields + MODE + 1] & 0xff);
    }

    private static int textEnd(byte[] bytes, int at) {
        return at + Integer.BYTES + intAt(bytes, at);
    }

    static int intAt(byte[] bytes, int at) {
        return bytes[at] << 24 | (bytes[at + 1] & 0xff) << 16 | (bytes[at + 2] & 0xff) << 8 | (bytes[at + 3] & 0xff);
    }

    private static long longAt(byte[] bytes, int at) {
        return (long) intAt(bytes, at) << 32 | (intAt(bytes, at + Integer.BYTES) & 0xffffffffL);
    }
}
