package sandvault.os;

import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Work that runs on another processor while its caller goes on. */
public final class Background<T> {
    private final FutureTask<T> task;
    private final Thread thread;

    private Background(FutureTask<T> task) {
        this.task = task;
        this.thread = Thread.ofPlatform().daemon().start(task);
    }

    public static <T> Background<T> start(Lock.Query<T> work) {
        return new Background<>(new FutureTask<>(work::run));
    }

    public void awaitEnd() {
        Programs.join(thread);
    }

    /** Returns the result, or throws what the work threw. */
    public T await() throws IOException {
        try {
            return task.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("interrupted");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException cause) {
                throw cause;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getCause());
        }
    }
}
