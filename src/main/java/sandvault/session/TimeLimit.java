package sandvault.session;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import sandvault.plan.EntryStep;

/** Ends a session when its time is up: with TERM to its program, and by force if that is not enough. */
public final class TimeLimit {
    /** As the program timeout has it. */
    static final int STATUS = 124;

    private static final Duration GRACE = Duration.ofSeconds(10);

    private final Optional<Duration> limit;
    private final CountDownLatch ended = new CountDownLatch(1);
    private long startNanos;
    private boolean reached;

    public TimeLimit(Optional<Duration> limit) {
        this.limit = limit;
    }

    static TimeLimit none() {
        return new TimeLimit(Optional.empty());
    }

    /** Once the session has ended. */
    public boolean wasReached() {
        return reached;
    }

    /** A program that stops itself stops the supervisor too, and may leave others at work. So the entry script keeps the time as well. */
    List<EntryStep> entrySteps() {
        return limit.isEmpty()
                ? List.of()
                : List.of(new EntryStep.EndAfter(limit.get().plus(GRACE).toSeconds() + 2));
    }

    void start(ControlChannel channel) {
        startNanos = System.nanoTime();
        if (limit.isPresent()) {
            Thread.ofPlatform().daemon().start(() -> enforce(limit.get(), channel));
        }
    }

    void stop() {
        ended.countDown();
        reached = limit.isPresent()
                && System.nanoTime() - startNanos >= limit.get().toNanos();
    }

    private void enforce(Duration time, ControlChannel channel) {
        try {
            if (!endsWithin(time)) {
                channel.signal("TERM");
                if (!endsWithin(GRACE)) {
                    var _ = channel.end();
                }
            }
        } catch (IOException | InterruptedException e) {
            // The session's directory is gone, and the session with it.
        }
    }

    private boolean endsWithin(Duration time) throws InterruptedException {
        return ended.await(time.toMillis(), TimeUnit.MILLISECONDS);
    }
}
