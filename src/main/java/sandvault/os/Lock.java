package sandvault.os;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Runs work under a file lock, which the kernel frees when its holder dies. */
public final class Lock {
    public interface Work {
        void run() throws IOException;
    }

    public interface Query<T> {
        T run() throws IOException;
    }

    private Lock() {}

    public static void holding(Path file, Runnable beforeWaiting, Work work) throws IOException {
        var _ = getting(file, beforeWaiting, () -> {
            work.run();
            return true;
        });
    }

    /**
     * Whether another process holds the lock. This process must not hold it, since closing the file would release it.
     */
    public static boolean isHeld(Path file) throws IOException {
        try (var channel = FileChannel.open(file, WRITE)) {
            return channel.tryLock() == null;
        } catch (NoSuchFileException neverTaken) {
            return false;
        }
    }

    public static <T> T getting(Path file, Runnable beforeWaiting, Query<T> query) throws IOException {
        // The file is private, because anyone who can open it can block everyone else.
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
        try (var channel = FileChannel.open(file, Set.of(CREATE, WRITE), ownerOnly)) {
            if (channel.tryLock() == null) {
                beforeWaiting.run();
                channel.lock();
            }
            return query.run();
        }
    }
}
