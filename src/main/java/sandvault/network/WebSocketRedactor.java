package sandvault.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * Redacts an API key from the messages that a WebSocket's server sends, as RFC 6455 frames them. A message may be
 * fragmented differently afterwards, since text that may be the start of the API key has to wait for the next piece.
 */
final class WebSocketRedactor {
    private static final int FINAL = 0x80;
    private static final int RESERVED = 0x70;
    private static final int OPCODE = 0x0f;
    private static final int CONTROL = 0x08;
    private static final int CONTINUATION = 0;
    private static final int MAX_SHORT_LENGTH = 125;
    private static final int TWO_BYTE_LENGTH = 126;
    private static final int EIGHT_BYTE_LENGTH = 127;
    private static final int PIECE = 32 << 10;

    interface Output {
        void write(byte[] frame) throws IOException;
    }

    private final DataInputStream input;
    private final Redactor redactor;

    WebSocketRedactor(InputStream input, Redactor redactor) {
        this.input = new DataInputStream(input);
        this.redactor = redactor;
    }

    /** Copies frames until the input ends between two of them. */
    void copyTo(Output output) throws IOException {
        for (int first; (first = input.read()) >= 0; ) {
            long left = length();
            boolean control = (first & CONTROL) != 0;
            if ((first & RESERVED) != 0 || left < 0 || (control && left > MAX_SHORT_LENGTH)) {
                throw new IOException("the server sent a frame that cannot be searched for the API key");
            }
            int opcode = first & OPCODE;
            do {
                byte[] piece = new byte[(int) Math.min(left, PIECE)];
                input.readFully(piece);
                left -= piece.length;
                boolean last = left == 0 && (first & FINAL) != 0;
                String text = new String(piece, ISO_8859_1);
                // A control frame can come between two fragments of a message.
                output.write(frame(
                        opcode | (last ? FINAL : 0), control ? redactor.redacted(text) : redactor.next(text, last)));
                opcode = CONTINUATION;
            } while (left > 0);
        }
    }

    /** Reads the payload's length. It is negative for a masked frame, which only a client may send. */
    private long length() throws IOException {
        int length = input.readByte();
        return switch (length) {
            case TWO_BYTE_LENGTH -> input.readUnsignedShort();
            case EIGHT_BYTE_LENGTH -> input.readLong();
            default -> length;
        };
    }

    /** A piece plus the start of an API key always fits a length of two bytes. */
    private static byte[] frame(int first, String payload) {
        boolean isShort = payload.length() <= MAX_SHORT_LENGTH;
        ByteBuffer frame =
                ByteBuffer.allocate((isShort ? 2 : 4) + payload.length()).put((byte) first);
        if (isShort) {
            frame.put((byte) payload.length());
        } else {
            frame.put((byte) TWO_BYTE_LENGTH).putShort((short) payload.length());
        }
        return frame.put(payload.getBytes(ISO_8859_1)).array();
    }
}
