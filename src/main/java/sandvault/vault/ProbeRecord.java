package sandvault.vault;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import sandvault.os.Disk;

/** The mark that a build has passed its live probes. Root empties it, and the host user, who runs them, fills it. */
public record ProbeRecord(Vault vault) {
    public boolean covers(Installation installation) throws IOException {
        return Files.isReadable(file()) && Files.readString(file()).equals(installation.build());
    }

    public void record(Installation installation) throws IOException {
        Files.writeString(file(), installation.build());
    }

    public void reset(Ids host) throws IOException {
        Disk.folder(Disk.parent(file()), 0, 0, 0755);
        Disk.replace(file(), new byte[0], 0644, candidate -> Disk.chown(candidate, host.uid(), host.gid()));
    }

    public void delete() throws IOException {
        Files.deleteIfExists(file());
        Disk.deleteIfEmpty(Disk.parent(file()));
    }

    private Path file() {
        return vault.record().resolveSibling("proved").resolve(vault.account().text());
    }
}
