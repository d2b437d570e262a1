package sandvault.repository;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import sandvault.os.Digests;
import sandvault.vault.Ids;

/** Reads git's index, of version 2, 3 or 4. Pure functions. */
public final class IndexFile {
    public static final int MAX_BYTES = 256 << 20;

    private static final int MAX_PATH = 4096;
    private static final int GITLINK = 0160000;
    private static final int UID = 28;
    private static final int GID = 32;
    private static final int SHA1_BYTES = 20;
    private static final int SHA256_BYTES = 32;

    /** An entry of the index. The path has one character for each byte. A gitlink is the entry of a submodule. */
    public record Entry(String path, boolean isGitlink) {}

    private IndexFile() {}

    /** Whether a file name is that of an index. A split index keeps most of its entries in a second file. */
    public static boolean isNameOfOne(String name) {
        return name.equals("index") || name.startsWith("sharedindex.");
    }

    /** Returns the entries, or empty if the bytes are not a valid index. */
    public static Optional<List<Entry>> entries(byte[] index, boolean onlyGitlinks) {
        Optional<List<Entry>> entries = entries(index, SHA1_BYTES, onlyGitlinks, new BitSet());
        return entries.isPresent() ? entries : entries(index, SHA256_BYTES, onlyGitlinks, new BitSet());
    }

    /**
     * Returns the index as it would be if one user's files were another's. git reads every file again whose owner differs from
     * its entry. An index that is not valid is returned as it is.
     */
    public static byte[] withOwner(byte[] index, Ids from, Ids to) {
        for (MessageDigest checksum : List.of(Digests.sha1(), Digests.sha256())) {
            var starts = new BitSet();
            int idBytes = checksum.getDigestLength();
            if (entries(index, idBytes, true, starts).isPresent()) {
                ByteBuffer changed = ByteBuffer.wrap(index.clone());
                for (int start = starts.nextSetBit(0); start >= 0; start = starts.nextSetBit(start + 1)) {
                    if (changed.getInt(start + UID) == from.uid()) {
                        changed.putInt(start + UID, to.uid());
                    }
                    if (changed.getInt(start + GID) == from.gid()) {
                        changed.putInt(start + GID, to.gid());
                    }
                }
                checksum.update(changed.array(), 0, index.length - idBytes);
                return changed.put(index.length - idBytes, checksum.digest()).array();
            }
        }
        return index;
    }

    /** Also marks where each entry starts. */
    private static Optional<List<Entry>> entries(byte[] index, int idBytes, boolean onlyGitlinks, BitSet starts) {
        ByteBuffer bytes = ByteBuffer.wrap(index);
        var entries = new ArrayList<Entry>();
        byte[] path = new byte[MAX_PATH];
        try {
            int version = bytes.getInt(4);
            if (!new String(index, 0, 4, ISO_8859_1).equals("DIRC") || version < 2 || version > 4) {
                return Optional.empty();
            }
            int length = 0;
            for (int left = bytes.position(8).getInt(); left > 0; left--) {
                int start = bytes.position();
                starts.set(start);
                int flags = bytes.position(start + 40 + idBytes).getChar();
                bytes.position(bytes.position() + ((flags & 0x4000) == 0 ? 0 : 2));
                // Version 4 says how much of the last path to drop, and then gives the new end.
                length = version == 4 ? length - number(bytes) : 0;
                int end = bytes.position();
                while (index[end] != 0) {
                    path[length++] = index[end++];
                }
                if (Math.min(length, 0xfff) != (flags & 0xfff)) {
                    return Optional.empty();
                }
                bytes.position(version == 4 ? end + 1 : start + ((end - start + 8) & ~7));
                boolean gitlink = bytes.getInt(start + 24) == GITLINK;
                if (gitlink || !onlyGitlinks) {
                    entries.add(new Entry(new String(path, 0, length, ISO_8859_1), gitlink));
                }
            }
            return Optional.of(entries);
        } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    /** Reads a variable-length integer. Each byte holds seven bits, and each further byte adds one before the shift. */
    private static int number(ByteBuffer bytes) {
        int next = bytes.get();
        int value = next & 0x7f;
        while (next < 0) {
            next = bytes.get();
            value = ((value + 1) << 7) | (next & 0x7f);
        }
        return value;
    }
}
