package sandvault.session;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sandvault.Golden;
import sandvault.agent.Launchers;
import sandvault.browser.Browser;
import sandvault.config.Agents;
import sandvault.config.Settings;
import sandvault.home.UserSetup;
import sandvault.os.Image;
import sandvault.os.Reporter;
import sandvault.platform.Platform;
import sandvault.platform.linux.Linux;
import sandvault.platform.macos.Mac;
import sandvault.ssh.SshSession;
import sandvault.vault.Host;
import sandvault.vault.Vault;
import sandvault.vault.VaultName;

/** Whole plans, for a machine that is the same everywhere. */
class GoldenPlanTest {
    private static final Reporter SILENT = (_, _) -> {};

    @ParameterizedTest
    @CsvSource({"linux, shell", "linux, agent", "linux, ssh", "linux, unconfined", "macos, shell", "macos, agent"})
    void thePlanIsAsRecorded(String system, String kind, @TempDir Path run) throws IOException {
        Platform platform = system.equals("linux") ? new Linux(false) : new Mac();
        Vault usual = platform.vault("u", VaultName.DEFAULT);
        var vault = new Vault(
                "u",
                usual.name(),
                usual.account(),
                usual.home(),
                usual.workspace(),
                usual.record(),
                usual.copies(),
                run);
        Files.createDirectory(vault.plans());
        Path home = vault.home().resolveSibling("u");
        var host = new Host("u", home, home, Map.of("TERM", "xterm", "LANG", "C.UTF-8", "SECRET", "stays"), 022);
        var context = new VaultContext(platform, host, vault, vault.copy("BUILD"), Settings.NONE);
        var agents = new Agents(new Image(Path.of("src/main/resources")), Settings.NONE);
        var extensions = new ArrayList<Extension>(List.of(
                new UserSetup(),
                new Launchers(kind.equals("agent") ? agents.find("claude") : Optional.empty(), false, false)));
        if (kind.equals("agent")) {
            extensions.add(new Browser(Browser.Kind.CHROME, SILENT, false));
        }
        if (kind.equals("ssh")) {
            extensions.add(new SshSession(true));
        }
        var start = new StartFolder(vault.workspace(), false);
        var request = new Request(start, List.of("a word", "--flag"), !kind.equals("unconfined"), 0, true, extensions);

        new Session(context, request, SILENT).leaveStanding();

        String[] words = Files.readString(vault.plans().resolve("standing")).split("\0", -1);
        var text = new StringBuilder();
        for (int i = 1; i + 1 < words.length; i += 2) {
            // These depend on the machine's programs and its settings for ssh.
            if (!List.of("own-copy", "program", "env").contains(words[i])) {
                text.append((words[i] + " " + words[i + 1].replace("\n", "\\n")).strip() + "\n");
            }
        }
        Golden.assertMatches(
                "plan-" + system + "-" + kind,
                text.toString()
                        .replace(words[0], "ID")
                        .replace(words[0].substring(0, 8), "ID")
                        .replace(run.toString(), "/RUN")
                        .replaceAll("(?m)^(variable (SHELL|PATH))=.*", "$1"));
    }
}
