package sandvault.platform.linux;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import sandvault.os.Disk;
import sandvault.vault.Vault;

/** The device through which containers get their network. Where the host's is closed to users, the vault has a node of its own. */
public record TunDevice(Vault vault) {
    static final Path USUAL = Path.of("/dev/net/tun");
    private static final int OTHERS_READ_AND_WRITE = 06;

    /** It lies in /dev, since /run is usually mounted without devices. */
    public Path own() {
        return Path.of("/dev", vault.account() + ".tun");
    }

    public Path usable() throws IOException {
        return Files.exists(USUAL) && (Disk.mode(USUAL) & OTHERS_READ_AND_WRITE) == OTHERS_READ_AND_WRITE
                ? USUAL
                : own();
    }
}
