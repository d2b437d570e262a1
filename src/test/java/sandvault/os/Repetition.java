package sandvault.os;

import java.io.Closeable;
import java.io.IOException;

/** Repeats work on another thread until it is closed, to provoke a race. Closing throws if the work has failed. */
public final class Repetition implements Closeable {
    private final Background<Boolean> thread;
    private volatile boolean closed;

    public Repetition(Lock.Work work) {
        thread = Background.start(() -> {
            while (!closed) {
                work.run();
            }
            return true;
        });
    }

    @Override
    public void close() throws IOException {
        closed = true;
        var _ = thread.await();
    }
}
