package sandvault.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Programs;
import sandvault.platform.Plan;

/**
 * The three files between a supervisor and the entry script. The plan is locked while its supervisor lives, and the
 * control pipe ends with it. The report tells how far the start got.
 */
final class Exchange implements AutoCloseable {
    private static final String PLAN = ".plan";
    private static final String CONTROL = ".ctl";
    private static final String REPORT = ".report";
    private static final long UNLOCKED_AT_MOST_MILLIS = 60_000;

    /** So many words fit into a pipe that nobody reads. */
    private static final long END_WITHIN_MILLIS = 4000;

    private static final int MAX_REPORT = 8192;

    private final Path folder;
    private final String id;
    private final FileChannel lock;
    private final OutputStream control;

    /** Keeps what is sent until the entry script has opened the pipe. */
    private final RandomAccessFile standIn;

    private final List<String> signals = new ArrayList<>();
    private boolean going;

    Exchange(Path folder, String id, Plan plan) throws IOException {
        this.folder = folder;
        this.id = id;
        lock = FileChannel.open(file(id, PLAN), CREATE_NEW, WRITE);
        lock.lock();
        Disk.chmod(file(id, PLAN), 0640);
        Channels.newOutputStream(lock).write(plan.bytes());
        Disk.chmod(Files.createFile(file(id, REPORT)), 0620);
        Programs.check("mkfifo", "-m", "660", file(id, CONTROL).toString());
        standIn = new RandomAccessFile(file(id, CONTROL).toFile(), "rw");
        control = new FileOutputStream(file(id, CONTROL).toFile());
    }

    /** The entry script waits for this, as its streams are not ready before. */
    synchronized void go() {
        send("go");
        going = true;
        signals.forEach(this::send);
    }

    synchronized void signal(String name) {
        signals.add(name);
        if (going) {
            send(name);
        }
    }

    /** The last of those that ask a program to end. */
    synchronized Optional<String> endingSignal() {
        for (String name : signals.reversed()) {
            if (!name.equals("USR1")) {
                return Optional.of(name);
            }
        }
        return Optional.empty();
    }

    synchronized boolean hasPassedOn(String signal) {
        return signals.contains(signal);
    }

    /**
     * Has the other side end what is left of the session, and waits until it has closed the pipe. The transport may have
     * been killed at any moment, so its exit does not prove that. Returns false if it took too long.
     */
    boolean end() throws IOException {
        // An entry script that is yet to open it then runs nothing.
        Files.deleteIfExists(file(id, CONTROL));
        standIn.close();
        for (long waited = 0; send("end"); waited++) {
            if (waited == END_WITHIN_MILLIS) {
                return false;
            }
            Programs.pause(1);
        }
        return true;
    }

    /** Returns whether anybody has the pipe open for reading. */
    private synchronized boolean send(String word) {
        try {
            control.write((word + "\n").getBytes(UTF_8));
            return true;
        } catch (IOException closed) {
            return false;
        }
    }

    /** To the other side this is the supervisor's death, which ends the session. */
    synchronized void hangUp() throws IOException {
        try (standIn) {
            control.close();
        }
    }

    List<String> report() throws IOException {
        try (var input = Files.newInputStream(file(id, REPORT))) {
            return new String(input.readNBytes(MAX_REPORT), UTF_8).lines().toList();
        }
    }

    /** Removes the files of supervisors that were killed. */
    void sweep() throws IOException {
        List<Path> files = Disk.list(folder);
        SessionFolder.sweep(files);
        for (Path file : files) {
            String name = String.valueOf(file.getFileName());
            // Closing a second descriptor of our own plan would drop its lock.
            if (name.endsWith(PLAN) && !name.startsWith(id) && isStale(file)) {
                String session = name.substring(0, name.length() - PLAN.length());
                SessionFolder.of(folder, session).delete();
                delete(session);
            }
        }
    }

    /** The session's folder stays, as its services are still at work there. */
    @Override
    public void close() throws IOException {
        try (lock) {
            hangUp();
            delete(id);
        }
    }

    static boolean isLivePlan(Path file) {
        return file.toString().endsWith(PLAN) && !isStale(file);
    }

    private static boolean isStale(Path plan) {
        try (var channel = FileChannel.open(plan, WRITE)) {
            // An empty one may be about to be locked.
            long age =
                    System.currentTimeMillis() - Files.getLastModifiedTime(plan).toMillis();
            return (channel.size() > 0 || age > UNLOCKED_AT_MOST_MILLIS) && channel.tryLock() != null;
        } catch (IOException removedMeanwhile) {
            return false;
        }
    }

    private void delete(String session) throws IOException {
        for (String suffix : List.of(CONTROL, REPORT, PLAN)) {
            Files.deleteIfExists(file(session, suffix));
        }
    }

    private Path file(String session, String suffix) {
        return folder.resolve(session + suffix);
    }
}
