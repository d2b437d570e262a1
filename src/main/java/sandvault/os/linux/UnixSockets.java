package sandvault.os.linux;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import sandvault.os.NativeFunctions;

/**
 * Unix domain datagram sockets on Linux, which Java lacks. Connecting one sends nothing, so the other side does not
 * notice.
 */
public final class UnixSockets {
    private static final boolean ARM = System.getProperty("os.arch").equals("aarch64");
    private static final int SOCKET = ARM ? 198 : 41;
    private static final int BIND = ARM ? 200 : 49;
    private static final int CONNECT = ARM ? 203 : 42;
    private static final short AF_UNIX = 1;
    private static final int SOCK_DGRAM_CLOEXEC = 2 | 0x80000;
    private static final int ECONNREFUSED = 111;

    private UnixSockets() {}

    /** Whether the program that bound this socket has closed it. Such a file never answers again. Follows no symlink. */
    public static boolean isDead(Path socket) throws IOException {
        try (var calls = new MountCalls()) {
            return connect("/proc/self/fd/" + calls.pin(socket)) == -ECONNREFUSED;
        } catch (MountCalls.Refused cannotTell) {
            return false;
        }
    }

    public static Closeable bindAbstract(String name) throws IOException {
        int socket = open();
        long result = call(BIND, socket, "\0" + name);
        if (result < 0) {
            NativeFunctions.close(socket);
            throw new IOException("cannot bind an abstract socket: " + NativeFunctions.describe((int) -result));
        }
        return () -> NativeFunctions.close(socket);
    }

    public static boolean reachesAbstract(String name) throws IOException {
        return connect("\0" + name) == 0;
    }

    private static long connect(String address) throws IOException {
        int socket = open();
        long result = call(CONNECT, socket, address);
        NativeFunctions.close(socket);
        return result;
    }

    private static int open() throws IOException {
        int socket = (int) SystemCalls.call(SOCKET, AF_UNIX, SOCK_DGRAM_CLOEXEC);
        if (socket < 0) {
            throw new IOException("cannot make a socket: " + NativeFunctions.describe(-socket));
        }
        return socket;
    }

    private static long call(int number, int socket, String address) {
        byte[] name = address.getBytes(UTF_8);
        try (var arena = Arena.ofConfined()) {
            MemorySegment struct = arena.allocate(Short.BYTES + (long) name.length, Short.BYTES);
            struct.set(JAVA_SHORT, 0, AF_UNIX);
            struct.asByteBuffer().put(Short.BYTES, name);
            return SystemCalls.call(number, socket, struct.address(), struct.byteSize());
        }
    }
}
