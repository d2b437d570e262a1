package sandvault.network;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import sandvault.os.Failure;
import sandvault.os.Randomness;
import sandvault.plan.SessionVariables;

/**
 * A secret that stays on the host, with the placeholder that one session has for it. This is not a record, because a
 * record's toString would show the secret.
 */
final class Credential {
    /** A session can have an upstream reject requests at will, and each fetch may run a command of the user's. */
    static final int MAX_FETCHES_A_MINUTE = 5;

    interface Source {
        /**
         * Throws a {@link Failure} that names the cause if there is no secret.
         *
         * @param mayUseTerminal whether the terminal is still sv's
         */
        String fetch(boolean mayUseTerminal) throws IOException;

        /** Ends a fetch that is in progress, if nothing is lost by that. */
        default void cancel() {}
    }

    final String placeholder;
    private final Source source;
    private final LongSupplier nanoTime;
    private final ArrayDeque<Long> recentFetches = new ArrayDeque<>();
    // These are read without the lock, so that a slow fetch holds up only the requests that need its result.
    private volatile String secret = "";
    private volatile String problem = "";
    private final AtomicInteger finishedFetches = new AtomicInteger();
    private volatile boolean isClosed;

    Credential(Source source) throws IOException {
        this(source, System::nanoTime);
    }

    Credential(Source source, LongSupplier nanoTime) throws IOException {
        this("", source, nanoTime);
    }

    Credential(String placeholderPrefix, Source source, LongSupplier nanoTime) throws IOException {
        this.source = source;
        this.nanoTime = nanoTime;
        // Claude Code keeps the last 20 characters of an API key in its home, which other sessions read, so those are
        // not secret.
        this.placeholder = placeholderPrefix + "sk-sv-" + Randomness.token() + SessionVariables.PLACEHOLDER_ENDING;
    }

    synchronized String fetchAtStart() throws IOException {
        secret = source.fetch(true);
        return secret;
    }

    /** Tries the source again if the session started without the secret. */
    String value() throws Refusal {
        if (secret.isEmpty()) {
            fetchAgain("", finishedFetches.get());
        }
        if (secret.isEmpty()) {
            throw refusal();
        }
        return secret;
    }

    /** Returns whether there is now another secret than the one that the upstream has rejected. */
    boolean renew(String rejected) {
        if (secret.equals(rejected)) {
            fetchAgain(rejected, finishedFetches.get());
        }
        return !secret.equals(rejected);
    }

    /** Tells the session why the last fetch failed, if it did. */
    void refuseIfFetchFailed() throws Refusal {
        if (!problem.isEmpty()) {
            throw refusal();
        }
    }

    /** Ends the user's command, or waits for a refresh whose result has to be stored. */
    void close() {
        isClosed = true;
        source.cancel();
        awaitFetch();
    }

    private synchronized void awaitFetch() {
        // A fetch holds the lock.
    }

    private Refusal refusal() {
        return new Refusal(401, problem.replaceFirst("\\.$", ""));
    }

    /** Those who wait for a fetch share its result. A failure keeps the old secret, as the upstream may have rejected it for a passing reason. */
    private synchronized void fetchAgain(String old, int finishedBefore) {
        if (isClosed || !secret.equals(old) || finishedFetches.get() != finishedBefore) {
            return;
        }
        long now = nanoTime.getAsLong();
        recentFetches.removeIf(time -> now - time >= TimeUnit.MINUTES.toNanos(1));
        if (recentFetches.size() < MAX_FETCHES_A_MINUTE) {
            recentFetches.add(now);
            try {
                secret = source.fetch(false);
                problem = "";
            } catch (Failure | IOException e) {
                problem = Failure.textOf(e);
            }
            finishedFetches.incrementAndGet();
        }
    }
}
