package sandvault.root.common;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import sandvault.os.Image;
import sandvault.vault.Ids;
import sandvault.vault.Installation;
import sandvault.vault.ProcessStarts;
import sandvault.vault.Share;
import sandvault.vault.Vault;
import sandvault.vault.VaultLayout;

/** Root's side of a platform. Every step can be interrupted and run again. */
public interface Provisioner {
    VaultLayout layout();

    ProcessStarts processStarts();

    /** The lock file that is held for every change, by all users' installations. */
    Path lock();

    /** The folder of the records. */
    Path records();

    /** Whether the vault's user or group name is in use by something that SandVault did not make for this user. */
    boolean nameIsTaken(Vault vault) throws IOException;

    /** A new account gets ids from {@code lowestId} on, where the system does not choose them. */
    Installation install(Vault vault, Ids host, Image copy, int lowestId) throws IOException;

    /** Adds what containers need to an installation. The caller has refused them on a system that has none. */
    default void allowContainers(Vault vault, Installation installation) throws IOException {}

    /** Restores the mounts and folders that a reboot removed. Anyone with the vault's sudo rule can ask for this. */
    void restore(Vault vault, Installation installation) throws IOException;

    void share(Vault vault, Installation installation, Share share) throws IOException;

    /** Whether sharing a folder again has to withdraw it first. */
    boolean mustWithdraw(Share earlier, Share share);

    /** Withdraws a share, and ends the sessions that have it. */
    void unshare(Vault vault, Ids host, Share share, List<Share> staying) throws IOException;

    /** Removes the vault, but keeps the files in the workspace. */
    void uninstall(Vault vault, Ids host) throws IOException;

    /** Whether the account has processes that no session directory accounts for, as after an upgrade from a release without those. */
    boolean hasUnlistedSessions(Vault vault) throws IOException;

    /** Removes shared folders that the last uninstall left empty. */
    default void tidy() throws IOException {}
}
