package sandvault.network;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** Reads the head of an HTTP message without reading what follows, which in a tunnel is not HTTP. */
final class Head {
    static final int MAX_BYTES = 16 << 10;

    private Head() {}

    /** Reads up to and including the empty line. The result is empty if the input ends before that. */
    static Optional<byte[]> read(InputStream input, int maxBytes) throws IOException {
        var head = new ByteArrayOutputStream();
        boolean atLineStart = false;
        for (int next; (next = input.read()) >= 0; ) {
            head.write(next);
            if (head.size() > maxBytes) {
                throw new Refusal(431, "the headers are longer than " + maxBytes + " bytes");
            }
            if (next == '\n' && atLineStart) {
                return Optional.of(head.toByteArray());
            }
            atLineStart = next == '\n' || (atLineStart && next == '\r');
        }
        return Optional.empty();
    }
}
