package sandvault.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;
import sandvault.config.Agent;
import sandvault.config.AgentSummary;
import sandvault.plan.Feature;
import sandvault.plan.Launch;
import sandvault.plan.SessionStep;
import sandvault.plan.SessionVariables;
import sandvault.policy.Policy;
import sandvault.policy.Restriction;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.session.VaultContext;
import sandvault.vault.Host;

/**
 * Makes each agent a command inside. Built-in ones have a launcher in the image, and those of the settings get one for
 * the session.
 *
 * @param started the agent that the session's arguments are for
 * @param installInside whether copies of the host's are passed over
 */
public record Launchers(VaultContext context, Optional<AgentSummary> started, boolean installInside, boolean mayInstall)
        implements Feature {
    static final String NO_INSTALL = "SV_NO_INSTALL";

    /** Stands for the settings and the policy among the conditions of a launcher's cached plan. */
    static final String DIGEST = "SV_LAUNCH_DIGEST";

    /** Ends the name of a cached plan, so that each project has its own. */
    public static final String PLAN_SUFFIX = "SV_PLAN_SUFFIX";

    private static final String INSTALL_INSIDE = "SV_NATIVE_INSTALL";
    private static final String FOLDER = ".sv-launchers";

    /** It comes after the features that change what an agent is told of the policy. */
    @Override
    public Launch addTo(Launch base) {
        Path folder = base.places().settingsFile().resolveSibling(FOLDER);
        Launch launch = base.withKeptVariable(DIGEST, digest(base.policy()));
        Optional<Path> project = context.vault().scope().project();
        if (project.isPresent()) {
            launch = launch.withKeptVariable(
                    PLAN_SUFFIX,
                    "-" + Integer.toHexString(project.get().toString().hashCode()));
        }
        List<Agent> own = context.settings().agents().values().stream()
                .filter(agent -> !agent.isStock())
                .toList();
        if (!own.isEmpty()) {
            launch = launch.with(new SessionStep.MakeFolder(folder));
        }
        for (Agent agent : own) {
            launch = launch.with(new SessionStep.MakeSymlink(
                    folder.resolve(agent.name()), context.copy().guest("launch")));
        }
        return starting(launch, folder);
    }

    /** For a session within a session, which finds the launchers beside its copy of the settings. */
    public Launch addToNested(Launch launch) {
        return starting(
                launch,
                Path.of(context.host().variable(SessionVariables.SETTINGS)).resolveSibling(FOLDER));
    }

    public static boolean wantsInside(Host host) {
        return host.variable(INSTALL_INSIDE).equals("true");
    }

    private Launch starting(Launch base, Path ownLaunchers) {
        Launch launch = installInside ? base.withVariable(INSTALL_INSIDE, true) : base;
        if (started.isEmpty()) {
            return launch;
        }
        Path folder = started.get().isStock() ? context.copy().guest("launchers") : ownLaunchers;
        var command =
                new ArrayList<>(List.of(folder.resolve(started.get().name()).toString()));
        command.addAll(launch.command());
        return (mayInstall || installInside ? launch : launch.withVariable(NO_INSTALL, true)).withCommand(command);
    }

    private String digest(Policy policy) {
        var rules = new StringBuilder();
        for (Rule rule : policy.rules()) {
            if (rule.source() != Source.SESSION) {
                rules.append(rule.source() + " " + rule.path() + "\0");
            }
        }
        if (policy.gitHub().isPresent()) {
            rules.append(Notes.summaryOf(policy.gitHub().orElseThrow()));
        }
        var sum = new CRC32();
        sum.update(String.join(
                        "\0",
                        context.settings().forSession(),
                        rules,
                        policy.network().mode().name(),
                        Boolean.toString(policy.refuses(Restriction.Feature.MOUNT_NAMESPACES)))
                .getBytes(UTF_8));
        return Long.toHexString(sum.getValue());
    }
}
