package sandvault.os;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs work on a thread when it is asked for, but no more than once in an interval. Requests that come meanwhile lead to one
 * later run. No thread exists while nothing is asked.
 */
public final class Throttle {
    private final Duration delay;
    private final Duration interval;
    private final Runnable work;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private @Nullable Thread thread;
    private boolean isAskedFor;

    /** The first run comes after the delay, so that requests which come together share it. */
    public Throttle(Duration delay, Duration interval, Runnable work) {
        this.delay = delay;
        this.interval = interval;
        this.work = work;
    }

    public synchronized void request() {
        isAskedFor = true;
        if (thread == null && stopped.getCount() > 0) {
            thread = Thread.ofPlatform().daemon().start(this::runWhileAsked);
        }
    }

    /** Waits for a run that has begun, and starts no other. Returns whether a request is left unanswered. */
    public boolean stop() {
        Thread running;
        synchronized (this) {
            stopped.countDown();
            running = thread;
        }
        if (running != null) {
            Programs.join(running);
        }
        synchronized (this) {
            return isAskedFor;
        }
    }

    private void runWhileAsked() {
        try {
            for (Duration pause = delay;
                    !stopped.await(pause.toMillis(), TimeUnit.MILLISECONDS) && takeRequest();
                    pause = interval) {
                try {
                    work.run();
                } catch (RuntimeException e) {
                    // The next request is still to be served, and the terminal is not ours to print on.
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized boolean takeRequest() {
        boolean taken = isAskedFor;
        isAskedFor = false;
        if (!taken) {
            thread = null;
        }
        return taken;
    }
}
