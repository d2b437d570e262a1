package sandvault.platform.linux;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.platform.ContainerSupport;
import sandvault.vault.Vault;

final class LinuxContainers implements ContainerSupport {
    @Override
    public Optional<String> obstacle(Vault vault) {
        return new SeccompFiles(vault).hasOnlyStrict()
                ? Optional.of(
                        "in this vault, as they need mount namespaces. Those are closed because the file system of "
                                + vault.home() + " has no immutable flag to protect .forward with.")
                : Optional.empty();
    }

    @Override
    public Optional<String> missing(Vault vault) throws IOException {
        // This comes first, so that the rehearsal of a launch reaches it.
        Optional<String> program = ContainerPackages.firstMissingProgram();
        if (!wasSetUp(vault)) {
            return Optional.of("the sandbox is not set up for containers");
        }
        if (program.isPresent()) {
            return Optional.of("containers need " + program.get() + ", which is not installed");
        }
        // After a reboot the session folder is missing too, and both come back without a password.
        var files = new ArrayList<>(List.of(new SeccompFiles(vault).of(Seccomp.Kind.CONTAINERS)));
        if (Files.isWritable(vault.sessions())) {
            files.add(new TunDevice(vault).usable());
        }
        for (Path file : files) {
            if (!Files.exists(file) && obstacle(vault).isEmpty()) {
                return Optional.of("containers need " + file + ", which is missing");
            }
        }
        return Optional.empty();
    }

    @Override
    public boolean wasSetUp(Vault vault) throws IOException {
        return SubordinateIds.of(vault.account()).isPresent();
    }

    /** guest/containers names it too. Programs that ignore DOCKER_HOST look there, through /var/run. */
    @Override
    public Path socket() {
        return Path.of("/run/docker.sock");
    }
}
