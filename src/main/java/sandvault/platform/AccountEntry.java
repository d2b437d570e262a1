package sandvault.platform;

import java.io.IOException;
import java.util.List;
import sandvault.os.Image;
import sandvault.vault.Vault;

/** How the host user starts a program as a vault's account. */
public interface AccountEntry {

    /** The passwordless command that runs the entry script as the account. */
    List<String> command(Vault vault, Image copy, String sessionId);

    StandardStreams standardStreams(boolean confined) throws IOException;
}
