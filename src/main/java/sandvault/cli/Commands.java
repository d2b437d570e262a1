package sandvault.cli;

import java.io.IOException;
import sandvault.session.VaultContext;

/** What the commands do on one side of the sandbox. */
sealed interface Commands permits HostCommands, SessionCommands {
    /** Without the settings. */
    VaultContext context(CommandLine line) throws IOException;

    VaultContext withSettings(VaultContext context) throws IOException;

    int run(CommandLine line) throws IOException;
}
