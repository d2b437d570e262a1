package sandvault.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.config.AgentSummary;
import sandvault.container.ContainerFeature;
import sandvault.git.GitInSession;
import sandvault.github.GitHubFeature;
import sandvault.home.GitIdentity;
import sandvault.policy.Network;
import sandvault.session.SessionFacts;
import sandvault.session.SessionIds;
import sandvault.session.SessionRequest;
import sandvault.session.VaultContext;
import sandvault.snapshot.ProjectFolder;

/**
 * All that the {@link Planner} knows of the machine. It is read once.
 *
 * @param network with the hosts of the agent, if one is to start
 * @param commandIsAgent whether a shell's command is an agent's program, as in {@code sv shell -- /usr/local/bin/claude}
 * @param oneDestination whether the caller's stdout and stderr lead to the same place
 */
public record Facts(
        VaultContext context,
        SessionRequest request,
        SessionFacts session,
        Network network,
        String gitIdentity,
        GitInSession git,
        Optional<GitHubFeature> github,
        Optional<ContainerFeature> containers,
        boolean commandIsAgent,
        boolean oneDestination) {
    static Facts gather(
            VaultContext context, LaunchOptions options, SessionRequest request, String id, boolean oneDestination)
            throws IOException {

        SessionFacts session = SessionFacts.gather(context, request, id);
        return new Facts(
                context,
                request,
                session,
                AgentNetwork.of(context.settings(), options.agent()),
                GitIdentity.read(context.host()),
                GitInSession.read(context, session.policy(), request.start().path()),
                id.equals(SessionIds.NONE)
                        ? GitHubAccess.here(session.policy(), context)
                        : GitHubAccess.at(request.start().path(), session.policy(), context),
                options.containers().isPresent()
                        ? Optional.of(containers(context, options, request, session))
                        : Optional.empty(),
                options.agent().isEmpty() && namesAgent(context, options.arguments()),
                oneDestination);
    }

    private static ContainerFeature containers(
            VaultContext context, LaunchOptions options, SessionRequest request, SessionFacts session) {
        Path start = session.startIsVisible()
                ? request.start().path()
                : context.vault().workspace();
        return new ContainerFeature(
                context,
                start,
                ProjectFolder.around(start, context.vault()).orElse(start),
                options.agent().map(AgentSummary::name).orElse("shell"));
    }

    private static boolean namesAgent(VaultContext context, List<String> command) throws IOException {
        if (command.isEmpty()) {
            return false;
        }
        String name = command.getFirst().substring(command.getFirst().lastIndexOf('/') + 1);
        return context.settings().agents().containsKey(name)
                || context.agents().builtInNames().contains(name);
    }
}
