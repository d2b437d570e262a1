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

    /** Shows a line of a trusted program's as it is. */
    void passOn(String line);

    /** For a stderr on which a message would wait for ever. */
    void mute();
}
