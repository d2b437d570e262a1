package sandvault.cli;

import java.io.IOException;
import java.nio.file.Files;
import sandvault.agentsview.Config;
import sandvault.agentsview.Export;
import sandvault.os.Console;
import sandvault.os.Disk;
import sandvault.os.Text;
import sandvault.session.VaultContext;

/** {@code sv agentsview-setup}. Questions and the diff go to stdout, and explanations to stderr. */
record AgentsviewCommand(Invocation invocation) {

    /** The part of its help that depends on the user. */
    static String files(VaultContext context) {
        var export = new Export(context);
        return """

        Files:
          %s
              Your choice. Delete it to be asked again.
          %s
              The settings that you declined. Delete a line to be asked again.
          %s
              agentsview's own settings, which change only with your consent.
        """.formatted(export.stateFile(), export.declinedFile(), Config.file(context.host()));
    }

    int run() throws IOException {
        Console console = invocation.console();
        var export = new Export(invocation.context());
        if (export.choice().isEmpty()) {
            if (!console.readsTerminal() || !isInstalled()) {
                console.notice(
                        isInstalled()
                                ? "this asks a question, so run it in a terminal"
                                : "agentsview is not installed, so there is nothing to set up");
                return 0;
            }
            console.notice(
                    "agentsview can show the sandbox's sessions. Their transcripts, and no login, would be copied to "
                            + export.folder()
                            + " after each session. The agent wrote them, so read them as you would a stranger's.");
            export.choose(console.agrees("Copy the transcripts?"));
        }
        if (!export.choice().orElse(false)) {
            console.notice("the copy is off. Delete " + export.stateFile() + " to be asked again.");
            return 0;
        }
        Config config = Config.propose(export);
        invocation.setup().ensure();
        export.refresh(console);
        if (config.keys().isEmpty() || !console.readsTerminal()) {
            return 0;
        }
        console.print(Text.printable(config.diff()));
        if (console.agrees("Change " + config.file() + " like this?")) {
            config.write();
            console.notice("done. Restart agentsview to see the sessions.");
        } else {
            export.decline(config.keys());
        }
        return 0;
    }

    private boolean isInstalled() throws IOException {
        return Files.exists(Disk.parent(Config.file(invocation.context().host())))
                || invocation.context().userPrograms().find("agentsview").isPresent();
    }
}
