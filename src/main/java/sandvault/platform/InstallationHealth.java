package sandvault.platform;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import sandvault.os.Image;
import sandvault.os.Reporter;
import sandvault.vault.Host;
import sandvault.vault.Installation;
import sandvault.vault.Vault;

/** What a launch checks of the installation, and what it repairs without a password. */
public interface InstallationHealth {

    /** Refuses a host user who cannot have a sandbox here. */
    default void checkHost(Host host) {}

    /** What is wrong with an installation that only a full build repairs. */
    Optional<String> repairReason(Vault vault, Installation installation) throws IOException;

    /** Restores the mounts that a reboot removed, without a password. */
    void remountAfterReboot(Vault vault, Image copy, Reporter reporter) throws IOException;

    /** Gives the account access to what the host user installed under a strict umask. */
    default void fixPermissions(List<String> programs, Reporter reporter) throws IOException {}
}
