package sandvault.platform;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sandvault.os.Image;
import sandvault.vault.Host;
import sandvault.vault.Installation;
import sandvault.vault.Share;
import sandvault.vault.Vault;

/** What {@code sv doctor} examines on this system. */
public interface Diagnostics {

    /** For each program that sv relies on here, a command whose first line of output gives the version. */
    Map<String, List<String>> versionCommands();

    List<Finding> examineMachine(Vault vault, Image copy) throws IOException;

    List<Finding> examineInstallation(Vault vault, Image copy, Installation installation) throws IOException;

    /** A warning, if the system may keep sessions from a folder though it is shared. */
    default Optional<Finding> examineShare(Share share, Host host) {
        return Optional.empty();
    }

    /** How to turn the SSH server on. */
    String sshRemedy();
}
