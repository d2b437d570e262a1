package sandvault.github;

import java.io.IOException;

/** A request that the rules refuse, or that cannot be parsed. The message is for the session, and has no final full stop. */
public final class Denial extends IOException {
    public Denial(String reason) {
        super(reason);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
