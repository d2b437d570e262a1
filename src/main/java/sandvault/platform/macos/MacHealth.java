package sandvault.platform.macos;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Reporter;
import sandvault.platform.InstallationHealth;
import sandvault.vault.Host;
import sandvault.vault.Installation;
import sandvault.vault.Vault;

final class MacHealth implements InstallationHealth {

    @Override
    public void checkHost(Host host) {
        if (host.isRoot()) {
            throw new Failure("on macOS sv does not run as root. Run it as yourself, without sudo.");
        }
    }

    @Override
    public Optional<String> repairReason(Vault vault, Installation installation) throws IOException {
        if (!Files.isDirectory(vault.workspace(), NOFOLLOW_LINKS)
                || Disk.owner(vault.workspace()) != installation.host().uid()
                || Disk.inode(vault.workspace()) != installation.workspaceInode()) {
            return Optional.of("the workspace " + vault.workspace() + " was removed or replaced");
        }
        for (Path needed : List.of(vault.home(), vault.sessions())) {
            if (!Files.exists(needed)) {
                return Optional.of(needed + " is missing");
            }
        }
        return Optional.empty();
    }

    @Override
    public void remountAfterReboot(Vault vault, Image copy, Reporter reporter) {
        // On macOS a reboot removes nothing that has to be restored.
    }

    @Override
    public void fixPermissions(List<String> programs, Reporter reporter) throws IOException {
        Homebrew.openToOthers(programs, reporter);
    }
}
