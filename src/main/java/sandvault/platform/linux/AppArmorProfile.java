package sandvault.platform.linux;

import java.nio.file.Files;
import java.nio.file.Path;
import sandvault.vault.Vault;

/**
 * Lets one vault's sessions have user namespaces where AppArmor restricts them. The profile is attached to a script that
 * only the account can run, and bubblewrap inherits it from there. For every other user of bubblewrap nothing changes.
 */
public record AppArmorProfile(Vault vault) {
    public static final Path PROFILES = Path.of("/etc/apparmor.d");

    public Path launcher() {
        return LinuxLayout.RECORDS.resolve("apparmor").resolve(vault.account().text());
    }

    boolean isInstalled() {
        return Files.exists(launcher()) && Files.exists(file());
    }

    public Path file() {
        return PROFILES.resolve(vault.account().text());
    }
}
