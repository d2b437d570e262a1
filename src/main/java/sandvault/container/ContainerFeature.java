package sandvault.container;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sandvault.os.Digests;
import sandvault.os.Text;
import sandvault.plan.Feature;
import sandvault.plan.Launch;
import sandvault.plan.ServiceSpec;
import sandvault.plan.SessionStep;
import sandvault.plan.SessionVariables;
import sandvault.policy.ContainerRules;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.session.VaultContext;

/**
 * Gives a session whose policy allows containers its engine.
 *
 * @param start the folder in which the session starts
 * @param project the repository or folder around it, whose sessions share their volumes
 * @param command an agent's name, or shell
 */
public record ContainerFeature(VaultContext context, Path start, Path project, String command) implements Feature {
    @Override
    public Launch addTo(Launch base) {
        // Root's sessions may set no extended attributes, in which the overlay driver notes what a layer has deleted.
        String driver = context.host().isRoot() ? "vfs" : "overlay";
        Launch launch = withEngine(
                        base,
                        new SessionStep.OfferContainers(ImageStore.folder(context.vault()), nameOf(project), driver),
                        context)
                .with(new ServiceSpec.ContainerOwnership());
        for (Rule rule : launch.policy().rules()) {
            if (ContainerRules.isReadOnlyForContainers(rule)
                    && (start.startsWith(rule.path())
                            || context.vault().scope().additionAt(rule.path()).isPresent())) {
                launch = launch.withNotice(whyReadOnly(rule, launch.policy()));
            }
        }
        return launch;
    }

    /**
     * Has a session of SandVault's own run its command in a container with every right that Podman can give. Its engine has a
     * store of its own, since what a session has left in the vault's could make Podman run anything.
     */
    public static Feature inPrivilegedContainer(VaultContext context) {
        return launch -> {
            var command = new ArrayList<>(
                    List.of(context.copy().guest("containers/run-privileged").toString()));
            command.addAll(launch.command());
            Path store = launch.places().temporaryFolder().resolve("containers");
            return withEngine(launch, new SessionStep.OfferContainers(store, "probes", "vfs"), context)
                    .withCommand(command);
        };
    }

    private static Launch withEngine(Launch launch, SessionStep.OfferContainers step, VaultContext context) {
        String address = "unix://" + context.platform().containers().socket();
        return launch.with(step)
                .withVariable(
                        "PATH",
                        context.copy().guest("containers/bin") + ":"
                                + launch.environment().get("PATH"))
                .withKeptVariable(SessionVariables.CONTAINERS, 1)
                .withKeptVariable("DOCKER_HOST", address)
                .withKeptVariable("CONTAINER_HOST", address)
                // Podman has no BuildKit.
                .withKeptVariable("DOCKER_BUILDKIT", 0)
                // The session's end does the work of this container, whose image an allow-list might refuse.
                .withKeptVariable("TESTCONTAINERS_RYUK_DISABLED", true);
    }

    /** Podman puts the name into mount options and socket paths, so it is short and plain. */
    static String nameOf(Path project) {
        return Digests.shortOf(project.toString());
    }

    private String whyReadOnly(Rule tree, Policy policy) {
        Rule cause = ContainerRules.causeOf(tree, policy);
        String problem = Text.oneLine(tree.path()) + " is read-only in this session, as a container could move "
                + Text.oneLine(tree.path().relativize(cause.path())) + " aside";
        if (cause.source() == Source.HOST_SOCKET) {
            return problem + ", which is " + cause.reason()
                    + ". A restricted network has to keep that hidden. Wait for the session that uses it, or open the network. "
                    + "Or, on the host, remove the socket or open the folder with `chmod u+rwx`.";
        }
        if (cause.source() == Source.SECRET) {
            problem += ", which is hidden (" + cause.reason() + ")";
        }
        String without = "--no-containers starts a session that can write there.";
        if (!start.startsWith(tree.path()) || !cause.source().protectsGit()) {
            return problem + ". " + without;
        }
        String option = tree.origin().startsWith("-") ? " " + tree.origin() : "";
        return problem + ". `" + context.vault().command(command + option + " --task NAME")
                + "` works in a clone of it instead, and " + without;
    }
}
