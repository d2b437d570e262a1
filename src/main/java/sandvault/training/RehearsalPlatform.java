package sandvault.training;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import sandvault.os.Image;
import sandvault.os.Reporter;
import sandvault.platform.AccountEntry;
import sandvault.platform.InstallationHealth;
import sandvault.platform.Platform;
import sandvault.platform.StandardStreams;
import sandvault.vault.Installation;
import sandvault.vault.SessionDirectory;
import sandvault.vault.Vault;
import sandvault.vault.VaultLayout;

/** A platform that has one given vault, needs no root, and reports a start where it would make one. */
final class RehearsalPlatform {
    private RehearsalPlatform() {}

    static Platform of(Platform real, Vault vault) {
        VaultLayout layout = (user, name) -> {
            var _ = real.layout().vault(user, name);
            return vault;
        };
        return new Platform(
                real.name(),
                layout,
                real.confinement(),
                new Entry(real.entry()),
                new Health(real.health()),
                real.diagnostics(),
                real.sharing(),
                real.system(),
                real.processStarts());
    }

    private record Entry(AccountEntry real) implements AccountEntry {
        @Override
        public List<String> command(Vault vault, Image copy, String sessionId) {
            String directory = SessionDirectory.of(vault, sessionId).path().toString();
            return List.of(
                    "sh", "-c", "echo started >\"$0/report\"; echo started claude 1.0 >\"$0/agents/pipe\"", directory);
        }

        @Override
        public StandardStreams standardStreams(boolean confined) throws IOException {
            return real.standardStreams(confined);
        }
    }

    private record Health(InstallationHealth real) implements InstallationHealth {
        @Override
        public Optional<String> repairReason(Vault vault, Installation installation) throws IOException {
            var _ = real.repairReason(vault, installation);
            return Optional.empty();
        }

        @Override
        public void remountAfterReboot(Vault vault, Image copy, Reporter reporter) {
            // The rehearsal has no mounts.
        }
    }
}
