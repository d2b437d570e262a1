package sandvault.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.os.Programs;
import sandvault.vault.SessionDirectory;

/**
 * The files of a session directory through which the supervisor and the entry script talk. The control pipe carries signals
 * and ends with the supervisor. The report tells how far the start got.
 */
final class ControlChannel implements AutoCloseable {

    /** So many words fit into a pipe that nobody reads. */
    private static final long END_WITHIN_MILLIS = 4000;

    private static final int MAX_REPORT = 8192;
    private final Path pipe;
    private final Path report;
    private final OutputStream control;

    /** Keeps what is sent until the entry script has opened the pipe. */
    private final RandomAccessFile standIn;

    private final List<String> signals = new ArrayList<>();
    private boolean going;

    ControlChannel(SupervisedDirectory directory, String plan) throws IOException {
        directory.write("plan", plan, 0644);
        directory.write(SessionDirectory.HOLDER, "", 0622);
        report = directory.write(SessionDirectory.REPORT, "", 0622);
        pipe = directory.controlPipe();
        standIn = new RandomAccessFile(pipe.toFile(), "rw");
        control = new FileOutputStream(pipe.toFile());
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
        Files.deleteIfExists(pipe);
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
        try (var input = Files.newInputStream(report)) {
            return new String(input.readNBytes(MAX_REPORT), UTF_8).lines().toList();
        }
    }

    @Override
    public void close() throws IOException {
        hangUp();
    }
}
