package sandvault.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import sandvault.os.Failure;
import sandvault.os.Text;

/**
 * Passes on what a session's upload-pack or receive-pack says, without the control characters that the user's git would
 * print. Each packet keeps its length, and a pack passes unchanged. gitprotocol-pack(5) describes the packets.
 */
final class PacketFilter {
    private static final int HEADER = 4;
    private static final int DATA_BAND = 1;
    private static final int ERROR_BAND = 3;

    /** A git that expects text stops at this prefix, and prints it only as far as the NUL. */
    private static final String PACK_START = "\1PACK\0";

    private PacketFilter() {}

    static void copy(InputStream session, OutputStream git) throws IOException {
        boolean inPack = false;
        for (byte[] header = session.readNBytes(HEADER); header.length > 0; header = session.readNBytes(HEADER)) {
            String digits = new String(header, ISO_8859_1);
            if (!digits.matches("\\p{XDigit}{4}")) {
                throw new Failure("the clone's side answered with something other than git's protocol");
            }
            int length = Integer.parseInt(digits, 16);
            byte[] packet = session.readNBytes(Math.max(0, length - HEADER));
            // The lengths below that of the header mark the end of a section.
            inPack = length >= HEADER && (inPack || startsWith(packet, PACK_START));
            if (!inPack || packet.length == 0 || packet[0] != DATA_BAND) {
                clean(packet);
            }
            git.write(header);
            git.write(packet);
            git.flush();
        }
    }

    /**
     * Replaces control characters: with "?" in a message, and in other packets with "_", which a branch's name may
     * hold.
     */
    private static void clean(byte[] packet) {
        boolean hasBand = packet.length > 0 && packet[0] >= DATA_BAND && packet[0] <= ERROR_BAND;
        boolean message = hasBand && packet[0] != DATA_BAND;
        ByteBuffer bytes = ByteBuffer.wrap(packet).position(hasBand ? 1 : 0);
        CharsetDecoder decoder = UTF_8.newDecoder();
        while (bytes.hasRemaining()) {
            int start = bytes.position();
            CharBuffer character = CharBuffer.allocate(Byte.toUnsignedInt(packet[start]) >= 0xf0 ? 2 : 1);
            decoder.reset().decode(bytes, character, true);
            // Bytes that are not UTF-8 are replaced too, because git would join them with those of the next packet.
            boolean malformed = bytes.position() == start;
            bytes.position(Math.max(bytes.position(), start + 1));
            char c = character.get(0);
            // A NUL comes before the capabilities, and a carriage return ends a line of progress.
            if (malformed || (Text.steersTerminal(c) && c != (message ? '\r' : 0))) {
                Arrays.fill(packet, start, bytes.position(), (byte) (message ? '?' : '_'));
            }
        }
    }

    private static boolean startsWith(byte[] packet, String start) {
        return new String(packet, 0, Math.min(packet.length, start.length()), ISO_8859_1).equals(start);
    }
}
