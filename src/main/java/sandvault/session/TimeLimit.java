package sandvault.session;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Ends a session when its time is up: with TERM to its program, and by force if that is not enough. */
public final class TimeLimit {
    /** As the program timeout has it. */
    static final int STATUS = 124;

    private static final Duration GRACE = Duration.ofSeconds(10);

    private final Optional<Duration> limit;
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean reached;

    public TimeLimit(Optional<Duration> limit) {
        this.limit = limit;
    }

    static TimeLimit none() {
        return new TimeLimit(Optional.empty());
    }

    public boolean wasReached() {
        return reached;
    }

    void start(ControlChannel channel) {
        if (limit.isPresent()) {
            Thread.ofPlatform().daemon().start(() -> enforce(limit.get(), channel));
        }
    }

    void stop() {
        ended.countDown();
    }

    private void enforce(Duration time, ControlChannel channel) {
        try {
            if (!endsWithin(time)) {
                reached = true;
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
