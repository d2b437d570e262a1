package sandvault.session;

/**
 * How a session ended. A shell stops a script or a loop only if Ctrl-C both reached it and killed its child.
 *
 * @param outputStalled whether a signal ended the wait for a reader who had stopped reading
 */
public record Ending(int status, Interrupt interrupt, boolean outputStalled) {
    public Ending(int status, Interrupt interrupt) {
        this(status, interrupt, false);
    }

    /** Who has yet to get the INT that ended the program. */
    public enum Interrupt {
        NOBODY,
        THIS_PROCESS,
        /** Ctrl-C was typed on the session's own terminal. */
        THE_CALLERS_JOB
    }
}
