package sandvault.cli;

import java.io.IOException;
import sandvault.os.Failure;
import sandvault.session.VaultContext;

/** What the commands do on one side of the sandbox. */
sealed interface Commands permits HostCommands, SessionCommands {
    /** Without the settings. */
    VaultContext context(CommandLine line) throws IOException;

    VaultContext withSettings(VaultContext context) throws IOException;

    int run(CommandLine line) throws IOException;

    /** Lets an agent of the settings keep a name that has become a command's. */
    default CommandLine withAgentsFirst(CommandLine line) throws IOException {
        if (!Grammar.command(line).has(Declaration.Trait.YIELDS_TO_AGENT)) {
            return line;
        }
        try {
            return withSettings(context(line))
                            .agents()
                            .summary(line.words().getFirst())
                            .isPresent()
                    ? line.namingAgent()
                    : line;
        } catch (Failure brokenSettings) {
            return line;
        }
    }
}
