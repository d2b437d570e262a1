package sandvault.verify;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.os.Disk;

/**
 * Harmless files for probes to aim at. Unix permissions leave them open to all, so that a probe tests the kernel
 * sandbox.
 */
final class Canaries implements AutoCloseable {
    private static final Pattern NAME = Pattern.compile("\\.sv-canary-(\\d{1,10})(-[0-9a-f-]{36})?");

    /** An sv in another PID namespace can share /tmp, so a process id that is not found proves too little. */
    private static final long IN_USE_AT_MOST_MILLIS = 600_000;

    private final String name = ".sv-canary-" + ProcessHandle.current().pid() + "-" + UUID.randomUUID();
    private final List<Path> files = new CopyOnWriteArrayList<>();

    Canaries() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Creates a canary without following a symlink, even in a folder that the sandbox can write. */
    Path plantIn(Path folder) throws IOException {
        sweep(folder);
        Path file = folder.resolve(name);
        files.add(file);
        Disk.chmodUnlessSymlink(Files.createFile(file), 0666);
        return file;
    }

    /** Returns a path with a short name, because a socket's path is limited to about 100 bytes. */
    Path placeForSocket(Path folder) throws IOException {
        sweep(folder);
        Path socket = folder.resolve(".sv-canary-" + ProcessHandle.current().pid());
        remove(socket);
        files.add(socket);
        return socket;
    }

    @Override
    public void close() {
        files.forEach(Canaries::remove);
    }

    /** Removes the canaries left by an sv that was killed. */
    private static void sweep(Path folder) throws IOException {
        for (Path other : Disk.list(folder)) {
            Matcher parts = NAME.matcher(String.valueOf(other.getFileName()));
            if (parts.matches()
                    && ProcessHandle.of(Long.parseLong(parts.group(1))).isEmpty()
                    && System.currentTimeMillis() - other.toFile().lastModified() > IN_USE_AT_MOST_MILLIS) {
                remove(other);
            }
        }
    }

    private static void remove(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            // It is another user's, or a session has put something else there.
        }
    }
}
