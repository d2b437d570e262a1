package sandvault.launch;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import sandvault.os.Reporter;
import sandvault.os.Signals;
import sandvault.session.Ending;

/**
 * Holds back the signals that would end the supervisor between the program's end and the last snapshot. People quit an agent
 * by pressing Ctrl-C several times, and one too many must not cost them the warning about what can run on the host.
 */
final class DeferredSignals implements AutoCloseable {
    private static final int INTERRUPTED = 130;
    private static final int TERMINATED = 143;

    private final Reporter reporter;
    private final AtomicReference<@Nullable Ending> deferred = new AtomicReference<>();
    private @Nullable Signals handlers;

    DeferredSignals(Reporter reporter) {
        this.reporter = reporter;
    }

    void begin() {
        handlers = Signals.handle(List.of("HUP", "INT", "TERM"), this::receive);
    }

    /** The ending that a signal has asked for meanwhile, or else the program's. */
    Ending applyTo(Ending programs) {
        Ending asked = deferred.get();
        return asked == null || programs.interrupt() != Ending.Interrupt.NOBODY ? programs : asked;
    }

    @Override
    public void close() {
        if (handlers != null) {
            handlers.close();
        }
    }

    private void receive(String signal) {
        // A terminal that closes sends several, and what is left to do needs no terminal.
        if (signal.equals("HUP")) {
            return;
        }
        Ending asked = signal.equals("INT")
                ? new Ending(INTERRUPTED, Ending.Interrupt.THIS_PROCESS)
                : new Ending(TERMINATED, Ending.Interrupt.NOBODY);
        if (!deferred.compareAndSet(null, asked)) {
            Runtime.getRuntime().halt(asked.status());
        }
        reporter.notice("checking what the session changed. Another Ctrl-C skips that, and any warning about it.");
    }
}
