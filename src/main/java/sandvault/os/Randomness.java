package sandvault.os;

import java.io.FileInputStream;
import java.io.IOException;
import java.util.HexFormat;

/** Supplies random bytes without SecureRandom, whose security providers take too long to load for a launch. */
public final class Randomness {
    private Randomness() {}

    public static byte[] bytes(int count) throws IOException {
        try (var random = new FileInputStream("/dev/urandom")) {
            return random.readNBytes(count);
        }
    }

    /** 128 bits, as hexadecimal digits. */
    public static String token() throws IOException {
        return HexFormat.of().formatHex(bytes(16));
    }
}
