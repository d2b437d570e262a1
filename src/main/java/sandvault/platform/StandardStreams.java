package sandvault.platform;

import java.io.IOException;
import java.util.function.BooleanSupplier;

/** Hands this process's stdin, stdout and stderr to a session. */
public interface StandardStreams {
    Process start(ProcessBuilder builder) throws IOException;

    /**
     * Delivers what is still on its way, once the session has ended. Returns false if it gave up on a reader who has
     * stalled, which it does only when this process has been told to end.
     */
    boolean finish(BooleanSupplier isToldToEnd) throws IOException;
}
