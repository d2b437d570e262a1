package sandvault.session;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.plan.Feature;
import sandvault.plan.SessionPlaces;
import sandvault.policy.Policy;
import sandvault.vault.SessionDirectory;
import sandvault.vault.Vault;

/**
 * What {@link BaseLaunch} has to know of the machine. It is read once, before any planning.
 *
 * @param policy the vault's, before any feature has added to it
 * @param hiddenRepository the repository of a linked worktree at the start, if the session cannot see it
 * @param tools what the user's toolchains need
 */
public record SessionFacts(
        SessionPlaces places,
        Policy policy,
        CallerEnvironment caller,
        boolean startIsVisible,
        Optional<Path> hiddenRepository,
        List<Feature> tools) {
    public static SessionFacts gather(VaultContext context, SessionRequest request, String id) throws IOException {
        Vault vault = context.vault();
        VaultPolicy source = VaultPolicy.of(context);
        Policy policy = source.read(request.confined(), request.containers());
        if (vault.scope().project().isPresent()) {
            policy = new HostSymlinks(vault).onTheWayTo(request.start().typed(), policy);
        }
        return under(policy, source.features(policy), context, request, id);
    }

    static SessionFacts under(
            Policy policy, List<Feature> tools, VaultContext context, SessionRequest request, String id)
            throws IOException {
        Vault vault = context.vault();
        var places = new SessionPlaces(
                id,
                SessionDirectory.of(vault, id).path(),
                context.platform().confinement().temporaryFolder(vault, policy, id));
        CallerEnvironment caller =
                CallerEnvironment.read(context, request.command(), new VisiblePaths(vault, policy)::nameInside);
        return new SessionFacts(
                places,
                policy,
                caller,
                policy.shows(request.start().path()),
                request.start().hiddenRepository(policy),
                tools);
    }
}
