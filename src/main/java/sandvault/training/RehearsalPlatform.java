package sandvault.training;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.os.Image;
import sandvault.os.Reporter;
import sandvault.platform.AccountEntry;
import sandvault.platform.ContainerSupport;
import sandvault.platform.InstallationHealth;
import sandvault.platform.Platform;
import sandvault.platform.Sharing;
import sandvault.platform.StandardStreams;
import sandvault.vault.Host;
import sandvault.vault.Installation;
import sandvault.vault.SessionDescription;
import sandvault.vault.SessionDirectory;
import sandvault.vault.Share;
import sandvault.vault.Vault;
import sandvault.vault.VaultLayout;

/** A platform that has one given vault, needs no root, and reports a start where it would make one. */
final class RehearsalPlatform {
    /** What the supervisor sees of a session. $0 is the session directory, and $1 the project. */
    private static final String SESSION = """
        echo started >"$0/report"
        if grep -q await-steps "$0/plan"; then head -c 1 "$0/agents/late-steps" >/dev/null; fi
        if [ -e "$1/package.json" ]; then echo changed >>"$1/package.json"; fi
        echo started claude 1.0 >"$0/agents/pipe"
        """;

    private RehearsalPlatform() {}

    static Platform of(Platform real, Vault vault, Path project) {
        VaultLayout layout = (user, name) -> {
            var _ = real.layout().vault(user, name);
            return vault;
        };
        return new Platform(
                real.name(),
                layout,
                real.confinement(),
                new Entry(real.entry(), project),
                new Health(real.health()),
                real.diagnostics(),
                new Folders(real.sharing()),
                real.system(),
                new Containers(real.containers()),
                real.processStarts());
    }

    private record Entry(AccountEntry real, Path project) implements AccountEntry {
        @Override
        public List<String> command(Vault vault, Image copy, String sessionId) {
            String directory = SessionDirectory.of(vault, sessionId).path().toString();
            return List.of("sh", "-c", SESSION, directory, project.toString());
        }

        @Override
        public StandardStreams standardStreams(boolean confined) throws IOException {
            return real.standardStreams(confined);
        }
    }

    private record Folders(Sharing real) implements Sharing {
        @Override
        public Path privateGitFolder(Vault vault) {
            return vault.workspace()
                    .resolveSibling(".private-git-" + vault.workspace().getFileName());
        }

        @Override
        public Path stagingFolder(Vault vault, Host host) {
            return real.stagingFolder(vault, host);
        }

        @Override
        public boolean mustWithdraw(Share earlier, Share share) {
            return real.mustWithdraw(earlier, share);
        }

        @Override
        public int sessionsEndedBy(Share share, Vault vault, List<SessionDescription> sessions) throws IOException {
            return real.sessionsEndedBy(share, vault, sessions);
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

    private record Containers(ContainerSupport real) implements ContainerSupport {
        @Override
        public Optional<String> obstacle(Vault vault) {
            return real.obstacle(vault);
        }

        @Override
        public Optional<String> missing(Vault vault) throws IOException {
            var _ = real.missing(vault);
            return Optional.empty();
        }

        @Override
        public boolean wasSetUp(Vault vault) throws IOException {
            return real.wasSetUp(vault);
        }

        @Override
        public Path socket() {
            return real.socket();
        }
    }
}
