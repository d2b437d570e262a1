package sandvault.os;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Signal handlers that stay installed until this object is closed. Where several are open, the latest gets the signal. */
public final class Signals implements AutoCloseable {
    public interface Handler {
        void accept(String name) throws IOException;
    }

    /** The oldest first. */
    private static final List<Signals> OPEN = new ArrayList<>();

    private final Map<Signal, SignalHandler> earlier = new HashMap<>();

    private Signals() {}

    /** Each signal is handled on a thread of its own. One that the caller ignores, as under nohup, stays ignored. */
    public static synchronized Signals handle(List<String> names, Handler handler) {
        var signals = new Signals();
        for (String name : names) {
            var signal = new Signal(name);
            signals.earlier.put(signal, Signal.handle(signal, _ -> {
                try {
                    handler.accept(name);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }));
        }
        OPEN.add(signals);
        return signals;
    }

    /** Runs the signal's present handler, if it has one, on this thread. The JVM's own for HUP, INT and TERM exits. */
    public static void deliver(String name) {
        var signal = new Signal(name);
        SignalHandler current = Signal.handle(signal, _ -> {});
        Signal.handle(signal, current);
        if (!current.equals(SignalHandler.SIG_DFL) && !current.equals(SignalHandler.SIG_IGN)) {
            current.handle(signal);
        }
    }

    /** Sends INT to this process, or to its whole group, after restoring the signal's default action. */
    public static void dieOfInterrupt(boolean wholeGroup) throws IOException {
        Signal.handle(new Signal("INT"), SignalHandler.SIG_DFL);
        Programs.run("sh", "-c", wholeGroup ? "kill -INT 0" : "kill -INT $PPID");
    }

    @Override
    public void close() {
        withdraw(this);
    }

    private static synchronized void withdraw(Signals closed) {
        int position = OPEN.indexOf(closed);
        OPEN.remove(position);
        for (var entry : closed.earlier.entrySet()) {
            restore(entry.getKey(), entry.getValue(), OPEN.subList(position, OPEN.size()));
        }
    }

    /** If a later handler is installed, it stays, and this one is restored when that is closed. */
    private static void restore(Signal signal, SignalHandler handler, List<Signals> later) {
        for (Signals signals : later) {
            if (signals.earlier.replace(signal, handler) != null) {
                return;
            }
        }
        Signal.handle(signal, handler);
    }
}
