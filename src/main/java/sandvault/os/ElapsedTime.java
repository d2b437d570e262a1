package sandvault.os;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A line at the end of stderr that counts the seconds of slow work. Messages are printed above it. */
final class ElapsedTime implements Closeable {
    private static final String ERASE_LINE = "\r\033[K";

    /** A process has one stderr, so all instances share this flag. */
    private static boolean isShown;

    private final CountDownLatch done = new CountDownLatch(1);

    private ElapsedTime() {}

    /**
     * Once the work has taken longer than {@code patience}, runs {@code announce}, which describes the work and returns
     * whether stderr is a terminal.
     */
    static Closeable showAfter(Duration patience, Lock.Query<Boolean> announce) {
        var elapsed = new ElapsedTime();
        Thread.ofPlatform().daemon().start(() -> elapsed.count(patience, announce));
        return elapsed;
    }

    static synchronized void printAbove(String line) {
        erase();
        System.err.println(line);
    }

    @Override
    public void close() {
        done.countDown();
        erase();
    }

    private void count(Duration patience, Lock.Query<Boolean> announce) {
        try {
            if (done.await(patience.toMillis(), TimeUnit.MILLISECONDS) || !announce.run()) {
                return;
            }
            // Where sudo has the terminal already, a line's end does not bring the cursor back.
            System.err.print('\r');
            for (long seconds = patience.toSeconds() + 1; !done.await(1, TimeUnit.SECONDS); seconds++) {
                show(seconds, done);
            }
        } catch (IOException | InterruptedException e) {
            // The work continues without the counter.
        }
    }

    private static synchronized void show(long seconds, CountDownLatch done) {
        if (done.getCount() > 0) {
            System.err.print(ERASE_LINE + "sv: still working, " + seconds + " s");
            isShown = true;
        }
    }

    private static synchronized void erase() {
        if (isShown) {
            System.err.print(ERASE_LINE);
            isShown = false;
        }
    }
}
