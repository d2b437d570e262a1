package sandvault.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.config.Settings;
import sandvault.platform.Platform;
import sandvault.platform.linux.Linux;
import sandvault.platform.macos.Mac;
import sandvault.policy.Policy;
import sandvault.vault.Host;
import sandvault.vault.Vault;
import sandvault.vault.VaultName;

/** The tables in docs/security.md are the policy. A failure prints the text that belongs there. */
class ManualTest {
    @ParameterizedTest
    @ValueSource(strings = {"Linux", "macOS"})
    void theManualsTableIsThePolicy(String system) throws IOException {
        Platform platform = system.equals("Linux") ? Linux.platform(false) : Mac.platform();
        Vault vault = platform.layout().vault("U", VaultName.DEFAULT);
        Path home = vault.home().resolveSibling("U");
        Policy policy = platform.confinement()
                .policy(vault, new Host("U", home, home, Map.of(), 022), vault.copy("BUILD"), true);

        var table = new StringBuilder("### On " + system + "\n\n| Access | What | Why |\n|---|---|---|\n");
        for (PolicyRow row : PolicyRow.all(policy, Settings.NONE)) {
            if (system.equals("Linux") || row.targets().getFirst().startsWith("/")) {
                table.append("| %s | `%s` | %s |\n"
                        .formatted(row.access(), String.join("`, `", row.targets()), row.reason()));
            }
        }

        assertThat(Files.readString(Path.of("docs/security.md"))).contains(table + "\n");
    }
}
