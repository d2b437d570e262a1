package sandvault.session;

import sandvault.vault.SessionDescription;
import sandvault.vault.SessionDirectory;

/**
 * A session whose directory names a live holder.
 *
 * @param holder the process that all others of the session descend from
 */
public record RunningSession(SessionDescription description, ProcessHandle holder) {
    public String shortId() {
        return SessionDirectory.shortId(description.id());
    }
}
