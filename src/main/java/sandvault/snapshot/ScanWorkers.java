package sandvault.snapshot;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import sandvault.os.Failure;

/** Shares the folders of one scan among the processors. Each thread has a cursor of its own, as a handle serves one thread. */
final class ScanWorkers {
    private static final int MAX_THREADS = 8;

    interface Job {
        void run(Cursor cursor) throws IOException;
    }

    private final Tree place;
    private final int threads = Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors());
    private final Deque<Job> waiting = new ArrayDeque<>();
    private int running;
    private volatile @Nullable Throwable failure;

    /** The tree says where the project is. */
    ScanWorkers(Tree place) {
        this.place = place;
    }

    /** Runs the job, and returns when it and all that were handed over have ended. */
    void runAll(Job first, Cursor cursor) throws IOException {
        var _ = handOver(first);
        for (int i = 1; i < threads; i++) {
            Thread.ofPlatform().daemon().start(this::help);
        }
        work(cursor);
        if (failure instanceof IOException e) {
            throw e;
        }
        if (failure instanceof RuntimeException e) {
            throw e;
        }
        if (failure instanceof Error e) {
            throw e;
        }
    }

    /** Returns false if enough work is waiting, in which case the caller does the job itself. */
    synchronized boolean handOver(Job job) {
        if (waiting.size() >= 2 * threads) {
            return false;
        }
        waiting.add(job);
        notifyAll();
        return true;
    }

    private void help() {
        try (var cursor = new Cursor(place, false)) {
            work(cursor);
        } catch (IOException unreachable) {
            // The first thread does the work, and meets the same fault.
        }
    }

    private void work(Cursor cursor) {
        for (Job job = next(); job != null; job = next()) {
            try {
                if (failure == null) {
                    job.run(cursor);
                }
            } catch (IOException | RuntimeException | Error e) {
                // Whatever is not passed on would leave a list that lacks a folder and looks whole.
                failure = e;
            } finally {
                finished();
            }
        }
    }

    /** Null when all is done. */
    private synchronized @Nullable Job next() {
        while (waiting.isEmpty() && running > 0) {
            try {
                wait();
            } catch (InterruptedException e) {
                throw new Failure("interrupted");
            }
        }
        running += waiting.isEmpty() ? 0 : 1;
        return waiting.poll();
    }

    private synchronized void finished() {
        running--;
        notifyAll();
    }
}
