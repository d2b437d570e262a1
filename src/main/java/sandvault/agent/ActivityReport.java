package sandvault.agent;

import java.util.Locale;
import java.util.Optional;

/** A line on the pipe of the {@link AgentChannel} that tells what the program is doing. A session can send any of them. */
public enum ActivityReport {
    /** From an agent's hook: it has a prompt to work on. */
    WORKING,
    /** From an agent's hook: its turn has ended, or it has a question. */
    WAITING,
    /** From an agent's hook: it has started, and has had no prompt yet. */
    READY,
    /** From tmux: the program has rung the bell, and nobody is attached. */
    BELL,
    /** From tmux: the user has pressed Enter since. */
    ANSWERED;

    static Optional<ActivityReport> parse(String line) {
        for (ActivityReport report : values()) {
            if (report.name().toLowerCase(Locale.ROOT).equals(line)) {
                return Optional.of(report);
            }
        }
        return Optional.empty();
    }
}
