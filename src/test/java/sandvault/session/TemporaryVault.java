package sandvault.session;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import sandvault.config.Settings;
import sandvault.platform.Platform;
import sandvault.platform.detect.Platforms;
import sandvault.vault.Host;
import sandvault.vault.Vault;
import sandvault.vault.VaultName;

/** A vault of this system whose session directories lie in a folder of the test's. */
final class TemporaryVault {
    private TemporaryVault() {}

    static VaultContext in(Path folder) throws IOException {
        Platform platform = Platforms.current();
        Vault usual = platform.layout().vault("u", VaultName.DEFAULT);
        var vault = new Vault(
                "u",
                usual.name(),
                usual.account(),
                usual.home(),
                usual.workspace(),
                folder.resolve("record"),
                usual.copies(),
                folder);
        Files.createDirectories(vault.sessions());
        return new VaultContext(
                platform, new Host("u", folder, folder, Map.of(), 022), vault, vault.copy("BUILD"), Settings.NONE);
    }
}
