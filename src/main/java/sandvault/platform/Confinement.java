package sandvault.platform;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.os.Image;
import sandvault.plan.EntryStep;
import sandvault.plan.SessionStep;
import sandvault.policy.Policy;
import sandvault.vault.Host;
import sandvault.vault.Vault;

/** How a policy is put in force: by bubblewrap, or by Seatbelt. */
public interface Confinement {

    /** The name of the program that enforces the policy. */
    String name();

    /** Returns the queries about namespaces, or empty on a system that has none. */
    Optional<Namespaces> namespaces();

    /** Whether the policy is enforced by mounts, so that hidden paths are absent. Otherwise each access is checked. */
    default boolean confinesByMounts() {
        return namespaces().isPresent();
    }

    /** Whether a restricted session has a loopback of its own, or else a few ports of the host's. */
    boolean hasNetworkNamespaces();

    default List<RefusedCall> refusedCalls(Host host, Policy policy) {
        return List.of();
    }

    Policy policy(Vault vault, Host host, Image copy, boolean confined) throws IOException;

    /**
     * Adds to the policy what this machine needs to enforce it, such as rules for the host's sockets, and keeps the
     * limits that it can enforce. Refuses a limit that the user set and that cannot be enforced.
     */
    Policy enforceable(Policy wanted, Vault vault) throws IOException;

    /** The policy with what a browser needs in order to start. */
    default Policy withBrowser(Policy policy) {
        return policy;
    }

    Path temporaryFolder(Vault vault, Policy policy, String sessionId);

    /** A folder that Unix permissions open to all, and the policy hides. */
    Path hiddenPublicFolder();

    /** Describes the policy as bubblewrap's arguments or as a Seatbelt profile. */
    String describe(Policy policy, Vault vault, Image copy, Path temporaryFolder) throws IOException;

    /** Returns the cause and the remedy, given the error that the kernel sandbox printed. */
    String remedy(String complaint, Vault vault);

    /** What the entry script needs to put the policy in force. Over SSH the sandbox may outlast that script. */
    List<EntryStep> entrySteps(Policy policy, Vault vault, Image copy, Path temporaryFolder, boolean overSsh)
            throws IOException;

    /** The checks that a session makes of its confinement before it does anything else. */
    default List<SessionStep> checks(Policy policy, Vault vault) throws IOException {
        return List.of();
    }
}
