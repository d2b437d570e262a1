package sandvault.os;

import java.io.Closeable;
import java.time.Duration;

/** How code below an entry point speaks to the user. */
public interface Reporter {
    /** Prints the text if the verbosity is at least {@code level}. */
    void say(int level, String text);

    default void notice(String text) {
        say(0, text);
    }

    default void step(String text) {
        say(1, text);
    }

    default void detail(String text) {
        say(2, text);
    }

    /**
     * Shows that work is going on if it takes longer than {@code patience}, until the result is closed. The text may be
     * empty.
     */
    default Closeable progress(String text, Duration patience) {
        return () -> {};
    }
}
