package sandvault.platform;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import sandvault.os.Failure;
import sandvault.vault.Vault;

/** Whether a vault's sessions can run containers. */
public interface ContainerSupport {
    /** Why no build could make them work here, as sentences that give the remedy. */
    Optional<String> obstacle(Vault vault);

    /** What a build has yet to add for them. */
    Optional<String> missing(Vault vault) throws IOException;

    /** Whether a build has ever set them up, so that there may be images. */
    boolean wasSetUp(Vault vault) throws IOException;

    /** Where a session finds its engine's socket. */
    Path socket();

    /**
     * Refuses containers where there is an obstacle.
     *
     * @param source the option or the line of the settings that asks for them
     */
    default void require(Vault vault, String source) {
        Optional<String> obstacle = obstacle(vault);
        if (obstacle.isPresent()) {
            throw new Failure("there are no containers (" + source + ") " + obstacle.get()
                    + (source.startsWith("-") ? "" : " --no-containers overrides the setting."));
        }
    }
}
