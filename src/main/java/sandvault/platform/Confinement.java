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

    /** What enforces the policy. */
    String name();

    /** Empty on a system that has none. */
    Optional<Namespaces> namespaces();

    /** Whether hidden paths are absent and read-only ones are mounted so, or else each access is judged. */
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
     * The policy with what it takes to keep its promises here and now, such as rules for the host's sockets, and with as
     * much of its caps as this machine can enforce. Refuses a cap that the user chose and would not get.
     */
    Policy enforceable(Policy wanted, Vault vault) throws IOException;

    /** The policy with what a browser needs in order to start. */
    default Policy withBrowser(Policy policy) {
        return policy;
    }

    Path temporaryFolder(Vault vault, Policy policy, String sessionId);

    /** A folder that Unix permissions open to all, and the policy hides. */
    Path hiddenPublicFolder();

    /** The policy in the terms of what enforces it. */
    String describe(Policy policy, Vault vault, Image copy, Path temporaryFolder) throws IOException;

    /** Cause and remedy, given what the confinement said as it failed. */
    String remedy(String complaint, Vault vault);

    /** What the entry script needs to put the policy in force. Over SSH the sandbox may outlast that script. */
    List<EntryStep> entrySteps(Policy policy, Vault vault, Image copy, Path temporaryFolder, boolean overSsh)
            throws IOException;

    /** What the session has to find true of its confinement, before it does anything else. */
    default List<SessionStep> checks(Policy policy) {
        return List.of();
    }
}
