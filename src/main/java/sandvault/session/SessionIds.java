package sandvault.session;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.UUID;
import sandvault.os.Randomness;

public final class SessionIds {
    /** For a plan that is only shown, or that must name no session. */
    public static final String NONE = new UUID(0, 0).toString();

    private SessionIds() {}

    /** A random UUID. */
    public static String create() throws IOException {
        var bytes = ByteBuffer.wrap(Randomness.bytes(16));
        long version4 = (bytes.getLong() & ~0xf000L) | 0x4000L;
        return new UUID(version4, (bytes.getLong() >>> 2) | Long.MIN_VALUE).toString();
    }
}
