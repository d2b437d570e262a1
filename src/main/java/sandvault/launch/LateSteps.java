package sandvault.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sandvault.agent.AgentChannel;
import sandvault.os.Disk;
import sandvault.plan.PlanFormat;
import sandvault.plan.SessionStep;
import sandvault.session.SupervisedDirectory;

/**
 * The named pipe on which a session gets the steps that depend on its first snapshot. So the sandbox can be set up while that
 * is taken. The session runs nothing of the account's until it has read them to their end.
 */
final class LateSteps implements Closeable {
    static final String PIPE = AgentChannel.FOLDER + "/late-steps";

    private final SupervisedDirectory directory;

    /** Open for reading too, so that what is written stays until the session opens the pipe. */
    private @Nullable RandomAccessFile pipe;

    /** Complete from the start unless steps are to come. */
    private CompletableFuture<List<SessionStep>> known = CompletableFuture.completedFuture(List.of());

    private volatile boolean sent;
    private boolean unread;

    LateSteps(SupervisedDirectory directory) {
        this.directory = directory;
    }

    /** Has a thread wait for the steps and send them. Returns the step that makes the session wait in turn. */
    SessionStep sendWhenKnown(Supplier<List<SessionStep>> steps) throws IOException {
        Path path = directory.pipe(PIPE);
        Disk.chmod(path, 0644);
        var opened = new RandomAccessFile(path.toFile(), "rw");
        pipe = opened;
        known = new CompletableFuture<>();
        Thread.ofPlatform().daemon().start(() -> send(steps, opened));
        return new SessionStep.AwaitSteps(path);
    }

    /** Once the services have started: the steps, or empty while they are not known. */
    Optional<List<SessionStep>> steps() {
        return known.isDone() ? Optional.of(known.join()) : Optional.empty();
    }

    @Override
    public void close() throws IOException {
        if (pipe != null) {
            try (var stream = new FileInputStream(pipe.getFD())) {
                unread = !sent || stream.available() > 0;
            }
        }
    }

    /** Once this is closed: whether the session ended before the last step. It cannot write to the pipe to feign that. */
    boolean wereLeftUnread() {
        return unread;
    }

    private void send(Supplier<List<SessionStep>> steps, RandomAccessFile pipe) {
        List<SessionStep> result = List.of(new SessionStep.Refuse("cannot take a snapshot, so nothing ran."));
        try {
            result = steps.get();
        } finally {
            // Also after an error that nobody expects, as the session would wait for ever.
            sent = true;
            known.complete(result);
            write(PlanFormat.text(result), pipe);
        }
    }

    private static void write(String text, RandomAccessFile pipe) {
        try {
            pipe.write(text.getBytes(UTF_8));
        } catch (IOException closed) {
            // The session has ended.
        }
    }
}
