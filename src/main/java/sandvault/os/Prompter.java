package sandvault.os;

import java.io.IOException;

/** How code below an entry point learns whether a person is there, and asks them. */
public interface Prompter extends Reporter {
    int verbosity();

    /** Whether stdin and stdout are both a terminal. */
    boolean isTerminal();

    boolean readsTerminal() throws IOException;

    /** With no terminal on stdin there is nobody to ask, and the command itself is the consent. */
    boolean confirm(String question) throws IOException;

    /** Whether stdout and stderr are the same pipe, file or terminal. */
    boolean hasOneDestination() throws IOException;

    /** Prints a line from a trusted program unchanged. */
    void passOn(String line);

    /** Discards further messages. It is needed when a write to stderr would block for ever. */
    void mute();
}
