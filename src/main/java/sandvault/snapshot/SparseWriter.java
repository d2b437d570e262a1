package sandvault.snapshot;

import java.io.IOException;
import java.util.Arrays;
import sandvault.os.Handle;

/** Fills a new file, and leaves a hole wherever a whole block is zeros. */
final class SparseWriter implements Hasher.Sink {
    private static final int BLOCK = 4096;
    private static final byte[] ZEROS = new byte[BLOCK];

    private final Handle file;
    private long position;
    private long written;

    SparseWriter(Handle file) {
        this.file = file;
    }

    @Override
    public void accept(byte[] bytes, int length) throws IOException {
        int start = 0;
        for (int at = 0; at + BLOCK <= length; at += BLOCK) {
            if (Arrays.equals(bytes, at, at + BLOCK, ZEROS, 0, BLOCK)) {
                write(bytes, start, at);
                start = at + BLOCK;
            }
        }
        write(bytes, start, length);
        position += length;
    }

    /** Adds the hole at the end, if there is one. */
    void finish() throws IOException {
        if (written < position) {
            file.setSize(position);
        }
    }

    private void write(byte[] bytes, int from, int to) throws IOException {
        if (from < to) {
            file.write(bytes, from, to, position + from);
            written = position + to;
        }
    }
}
