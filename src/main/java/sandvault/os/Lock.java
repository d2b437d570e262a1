package sandvault.os;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/** Runs work under a file lock, which keeps out other processes and threads. The kernel frees it when its holder dies. */
public final class Lock {
    public interface Work {
        void run() throws IOException;
    }

    public interface Query<T> {
        T run() throws IOException;
    }

    /**
     * A file lock belongs to the whole process, and closing any descriptor of the file releases it. So only the thread
     * that holds the file's mutex opens the file.
     */
    private static final Map<Path, ReentrantLock> MUTEXES = new ConcurrentHashMap<>();

    private Lock() {}

    public static void holding(Path file, Runnable beforeWaiting, Work work) throws IOException {
        var _ = getting(file, beforeWaiting, () -> {
            work.run();
            return true;
        });
    }

    /** Whether any process or thread holds the lock. */
    public static boolean isHeld(Path file) throws IOException {
        ReentrantLock mutex = mutexOf(file);
        if (mutex.isHeldByCurrentThread() || !mutex.tryLock()) {
            return true;
        }
        try (var channel = FileChannel.open(file, WRITE)) {
            return channel.tryLock() == null;
        } catch (NoSuchFileException neverTaken) {
            return false;
        } finally {
            mutex.unlock();
        }
    }

    public static <T> T getting(Path file, Runnable beforeWaiting, Query<T> query) throws IOException {
        // The file is private, because anyone who can open it can block everyone else.
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
        ReentrantLock mutex = mutexOf(file);
        boolean hasWaited = !mutex.tryLock();
        if (hasWaited) {
            beforeWaiting.run();
            mutex.lock();
        }
        try (var channel = FileChannel.open(file, Set.of(CREATE, WRITE), ownerOnly)) {
            if (channel.tryLock() == null) {
                if (!hasWaited) {
                    beforeWaiting.run();
                }
                channel.lock();
            }
            return query.run();
        } finally {
            mutex.unlock();
        }
    }

    private static ReentrantLock mutexOf(Path file) {
        var fresh = new ReentrantLock();
        return Objects.requireNonNullElse(MUTEXES.putIfAbsent(file, fresh), fresh);
    }
}
