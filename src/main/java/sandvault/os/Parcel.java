package sandvault.os;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Streams files into or out of a session through a pipe. A parcel that is cut short delivers no partial file. */
public final class Parcel {
    private static final int CHUNK = 1 << 16;

    public interface Content {
        InputStream open() throws IOException;
    }

    public record Entry(String name, int mode, Content content) {
        public static Entry of(String name, Path file) throws IOException {
            return new Entry(name, Disk.mode(file) & 0777, () -> Files.newInputStream(file));
        }
    }

    /** Receives each file of a parcel, and must read its content to the end. */
    public interface Receiver {
        void accept(String name, int mode, InputStream content) throws IOException;
    }

    private Parcel() {}

    /** Writes each file in chunks, since a log may grow while it is read. */
    public static void write(List<Entry> entries, OutputStream stream) throws IOException {
        var output = new DataOutputStream(new BufferedOutputStream(stream));
        for (Entry entry : entries) {
            output.writeUTF(entry.name());
            output.writeInt(entry.mode());
            try (var input = entry.content().open()) {
                byte[] chunk;
                do {
                    chunk = input.readNBytes(CHUNK);
                    output.writeInt(chunk.length);
                    output.write(chunk);
                } while (chunk.length > 0);
            }
        }
        output.writeUTF("");
        output.flush();
    }

    public static void read(InputStream stream, Receiver receiver) throws IOException {
        var input = new DataInputStream(new BufferedInputStream(stream));
        try {
            for (String name = input.readUTF(); !name.isEmpty(); name = input.readUTF()) {
                receiver.accept(name, input.readInt(), new Chunks(input));
            }
        } catch (EOFException e) {
            throw new Failure("a file could not be read to its end, so the copy stopped there");
        }
    }

    private static final class Chunks extends InputStream {
        private final DataInputStream input;
        private int left;
        private boolean ended;

        Chunks(DataInputStream input) {
            this.input = input;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            if (left == 0 && !ended) {
                left = input.readInt();
                ended = left <= 0;
            }
            if (ended) {
                return -1;
            }
            int count = Math.min(left, length);
            input.readFully(buffer, offset, count);
            left -= count;
            return count;
        }
    }
}
