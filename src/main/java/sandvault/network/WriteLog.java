package sandvault.network;

import java.io.IOException;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import sandvault.github.Denial;
import sandvault.github.Write;

/** What a session has written to GitHub, and what it was refused. No write goes out before it is on record. */
public final class WriteLog {
    static final int MAX_ALLOWED = 1000;
    static final int MAX_REFUSED = 200;

    interface Check<T> {
        T run() throws IOException;
    }

    private final Runnable onRefusal;

    /** Read without the lock, since the recorder asks for it while it holds its own. */
    private volatile List<String> lines = List.of();

    private BooleanSupplier store = () -> false;
    private int allowed;
    private int refused;

    WriteLog(Runnable onRefusal) {
        this.onRefusal = onRefusal;
    }

    /** The argument writes the {@link #lines} to the session's record, and returns whether that worked. */
    public synchronized void storeWith(BooleanSupplier recorder) {
        store = recorder;
    }

    /** In the form that the session's record stores. */
    public List<String> lines() {
        return lines;
    }

    /** Refuses the requests that are still in progress when the session ends. */
    synchronized void close() {
        store = () -> false;
    }

    /** Call it before the writes go out. It refuses those that it cannot record. */
    synchronized void allow(String repository, List<String> actions) throws Denial {
        if (actions.isEmpty()) {
            return;
        }
        if (allowed + actions.size() > MAX_ALLOWED) {
            throw denial(
                    repository, actions, "this session has made its " + MAX_ALLOWED + " writes, which is the limit");
        }
        List<String> earlier = lines;
        actions.forEach(action -> add(Write.allowed(repository, action)));
        if (!store.getAsBoolean()) {
            lines = earlier;
            throw denial(
                    repository,
                    actions,
                    "the session has ended, or its record cannot be written, and no write goes out unrecorded");
        }
        allowed += actions.size();
    }

    /** Returns the result of a check, and lists the write as refused if the check fails. */
    <T> T orRefused(String repository, String action, Check<T> check) throws IOException {
        try {
            return check.run();
        } catch (Denial | Refusal e) {
            refuse(repository, action, String.valueOf(e.getMessage()));
            throw e;
        }
    }

    synchronized void refuse(String repository, String action, String reason) {
        if (refused <= MAX_REFUSED) {
            add(
                    refused < MAX_REFUSED
                            ? Write.refused(repository, action, reason)
                            : Write.refused(
                                    "", "further requests", "only the first " + MAX_REFUSED + " refusals are listed"));
            refused++;
            onRefusal.run();
        }
    }

    private Denial denial(String repository, List<String> actions, String reason) {
        actions.forEach(action -> refuse(repository, action, reason));
        return new Denial(reason);
    }

    private void add(Write write) {
        lines = Stream.concat(lines.stream(), Stream.of(write.text())).toList();
    }
}
