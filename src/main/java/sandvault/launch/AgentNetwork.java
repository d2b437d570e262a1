package sandvault.launch;

import java.io.IOException;
import java.util.Optional;
import sandvault.config.AgentSummary;
import sandvault.config.AllowList;
import sandvault.config.Settings;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.policy.Network;

public final class AgentNetwork {
    private AgentNetwork() {}

    /** The network of a session that runs the agent, if any. */
    public static Network of(Settings settings, Optional<AgentSummary> agent) throws IOException {
        Network network = settings.network();
        if (agent.isEmpty()) {
            return network;
        }
        String source = "sv " + agent.get().name();
        return network.with(
                new AllowList(Image.running())
                        .grants(
                                agent.get().hosts(),
                                "the agent's own",
                                source,
                                problem -> new Failure("agents." + agent.get().name() + ".hosts " + problem + ".")),
                agent.get().signInPorts().stream()
                        .map(port -> new Network.Port(port, Network.Use.SIGN_IN, source))
                        .toList());
    }
}
