package sandvault.session;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.plan.SessionPlaces;
import sandvault.policy.Policy;
import sandvault.vault.SessionDirectory;
import sandvault.vault.Vault;

/**
 * What {@link BaseLaunch} has to know of the machine. It is read once, before any planning.
 *
 * @param policy the vault's, before any feature has added to it
 * @param hiddenRepository the repository of a linked worktree at the start, if the session cannot see it
 */
public record SessionFacts(
        SessionPlaces places,
        Policy policy,
        CallerEnvironment caller,
        boolean startIsVisible,
        Optional<Path> hiddenRepository) {
    public static SessionFacts gather(VaultContext context, SessionRequest request, String id) throws IOException {
        Vault vault = context.vault();
        Policy policy = context.policy(request.confined());
        var places = new SessionPlaces(
                id,
                SessionDirectory.of(vault, id).path(),
                context.platform().confinement().temporaryFolder(vault, policy, id));
        CallerEnvironment caller = CallerEnvironment.read(
                context,
                request.command(),
                path -> vault.holds(path) || (policy.shows(path) && policy.shows(Disk.real(path))));
        return new SessionFacts(
                places,
                policy,
                caller,
                policy.shows(request.start().path()),
                request.start().hiddenRepository(policy));
    }
}
