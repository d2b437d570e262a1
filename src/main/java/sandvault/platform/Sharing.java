package sandvault.platform;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import sandvault.vault.Host;
import sandvault.vault.SessionDescription;
import sandvault.vault.Share;
import sandvault.vault.Vault;

/** The host user's side of sharing files with the account. */
public interface Sharing {

    /** A folder of the user's that no session can reach, from which a rename leads into the workspace. */
    Path stagingFolder(Vault vault, Host host);

    /** A folder of the user's for the private git directories of projects. A session sees only those of its own. */
    Path privateGitFolder(Vault vault);

    /** Makes new files in a folder inherit the same access as files made in the workspace. */
    default void inheritSharing(Path folder, Vault vault) throws IOException {}

    /** Whether sharing a folder again has to withdraw it first. */
    boolean mustWithdraw(Share earlier, Share share);

    /** How many sessions end when the share is withdrawn. It is given those that are running or starting. */
    int sessionsEndedBy(Share share, Vault vault, List<SessionDescription> sessions) throws IOException;
}
