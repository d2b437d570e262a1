package sandvault.platform.macos;

import java.nio.file.Path;
import java.util.Optional;
import sandvault.platform.ContainerSupport;
import sandvault.vault.Vault;

final class MacContainers implements ContainerSupport {
    private static final String REASON = "on macOS, where they need a Linux VM that the sandbox could not confine. "
            + "Run the container in your own Docker, and open its port to a restricted session with --reach PORT.";

    @Override
    public Optional<String> obstacle(Vault vault) {
        return Optional.of(REASON);
    }

    @Override
    public Optional<String> missing(Vault vault) {
        return Optional.empty();
    }

    @Override
    public boolean wasSetUp(Vault vault) {
        return false;
    }

    @Override
    public Path socket() {
        throw new IllegalStateException("a session on macOS has no container engine");
    }
}
