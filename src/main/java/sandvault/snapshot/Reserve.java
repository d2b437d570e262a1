package sandvault.snapshot;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.SplittableRandom;
import sandvault.os.Disk;
import sandvault.os.Lock;

/** A file that keeps some of the disk for the lists and records that an undo writes after a session has filled the rest. */
record Reserve(Path store) {
    private static final int PIECE = 256 << 10;

    /** The list after the session, the two of an undo, and room for them to have grown. */
    private static final int LISTS = 4;

    /** Makes it large enough for a project whose list has that size. */
    void keep(long listBytes) throws IOException {
        long missing = PIECE + LISTS * listBytes - file().toFile().length();
        if (missing <= 0) {
            return;
        }
        // A file system that compresses would give zeros no room.
        var random = new SplittableRandom();
        byte[] piece = new byte[PIECE];
        try (var output = Files.newOutputStream(file(), StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            for (; missing > 0; missing -= PIECE) {
                random.nextBytes(piece);
                output.write(piece);
            }
        } catch (IOException e) {
            // An undo works without it, but may not be on record.
            if (!Disk.isFull(e)) {
                throw e;
            }
        }
    }

    /** Returns whether that has freed anything. */
    boolean release() throws IOException {
        return Files.deleteIfExists(file());
    }

    /** Does the work again, with the reserve released, if the disk is full. */
    <T> T spendingOn(Lock.Query<T> work) throws IOException {
        try {
            return work.run();
        } catch (IOException e) {
            if (!Disk.isFull(e) || !release()) {
                throw e;
            }
            return work.run();
        }
    }

    private Path file() {
        return store.resolve("reserve");
    }
}
