package sandvault.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Optional;
import sandvault.config.Agent;
import sandvault.config.AgentSummary;
import sandvault.config.Presets;
import sandvault.launch.AgentNetwork;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Json;
import sandvault.os.Table;
import sandvault.os.Text;
import sandvault.policy.Destination;
import sandvault.policy.Network;

/** {@code sv why --host NAME}. It looks no name up. */
record WhyHostCommand(Invocation invocation, Viewpoint viewpoint) {
    private record Answer(boolean reaches, String rule, String source, String reason, String change) {}

    int run() throws IOException {
        if (!invocation.line().allWords().isEmpty()) {
            throw new Failure("`sv why` takes a path or --host, not both.");
        }
        String given = invocation.line().value(Option.HOST).orElseThrow();
        Destination destination = Destination.parse(
                        given.replaceFirst("^https?://([^/?#]*).*", "$1"), given.startsWith("http://") ? 80 : 443)
                .orElseThrow(() -> new Failure(
                        "--host needs a name or an IP address, with an optional :PORT, not \"" + given + "\"."));
        Network network = viewpoint.policy(Optional.empty()).network();
        // Clients take every name below localhost for the loopback.
        Answer answer = answer(
                network,
                destination.host().endsWith(".localhost")
                        ? new Destination("localhost", destination.port())
                        : destination);
        String access = answer.reaches() ? "reach" : "none";
        String source = viewpoint.shown(answer.source());
        String layer = network.isRestricted()
                ? invocation.context().platform().confinement().name()
                        + (network.mode() == Network.Mode.ALLOW_LIST ? " and the proxy" : "")
                : "none";
        invocation.report(
                () -> {
                    var table = new Table("access", access);
                    table.add("host", destination.authority());
                    table.add("rule", answer.rule() + " (" + source + ")");
                    table.add("reason", answer.reason());
                    table.add("layer", layer);
                    table.add("change", answer.change());
                    return table.toString();
                },
                () -> Json.object(
                        "host",
                        destination.host(),
                        "port",
                        destination.port(),
                        "access",
                        access,
                        "rule",
                        answer.rule(),
                        "reason",
                        answer.reason(),
                        "source",
                        source,
                        "layer",
                        layer,
                        "change",
                        answer.change()));
        return 0;
    }

    private Answer answer(Network network, Destination destination) throws IOException {
        if (!network.isRestricted()) {
            return new Answer(
                    true,
                    "reach *",
                    network.source(),
                    "the network is open",
                    "Restrict it with --allow or --offline, or under [network] in the settings.");
        }
        Optional<Network.Grant> grant = network.grantFor(destination);
        if (grant.isEmpty() && network.isLearning() && !destination.isLoopback()) {
            return new Answer(
                    true,
                    "reach *",
                    "--learn",
                    "any public host, unless this is or leads to a local or private address",
                    "Leave out --learn.");
        }
        if (grant.isEmpty()) {
            return new Answer(
                    false,
                    "mode " + network.mode(),
                    network.source(),
                    (network.mode() == Network.Mode.OFFLINE
                                    ? "the session is offline"
                                    : "it is not on the allow-list" + agentsThatGet(destination))
                            + (destination.isLoopback()
                                    ? " (this is about the host's port, not a server in the session)"
                                    : ""),
                    remedy(destination)
                            + new Presets(Image.running())
                                    .toOffer(destination, network)
                                    .map(name -> " The preset " + name + " has it too.")
                                    .orElse(""));
        }
        String rule = "reach " + grant.get().pattern();
        if (destination.isLoopback()
                && !destination.isAddress()
                && !network.reached().contains(destination.port())) {
            return new Answer(
                    false,
                    rule,
                    grant.get().source(),
                    "the name leads to a local address, which is not listed itself",
                    remedy(destination));
        }
        return new Answer(
                true,
                rule,
                grant.get().source(),
                grant.get().reason()
                        + (destination.isAddress() || destination.isLoopback()
                                ? ""
                                : ", unless the name leads to a local address"),
                "Remove that entry.");
    }

    private String agentsThatGet(Destination destination) throws IOException {
        var commands = new ArrayList<String>();
        for (Agent agent : viewpoint.agents()) {
            if (AgentNetwork.of(invocation.context().settings(), Optional.of(AgentSummary.of(agent)))
                    .grantFor(destination)
                    .isPresent()) {
                commands.add("`sv " + agent.name() + "`");
            }
        }
        return commands.isEmpty() ? "" : ", except in " + String.join(" and ", commands);
    }

    private static String remedy(Destination destination) {
        return destination.isLoopback() && destination.port() >= Network.LOWEST_PORT
                ? "Use `sv allow --reach " + destination.port() + "`, or for one session --reach " + destination.port()
                        + "."
                : "Use `sv allow " + Text.shellWord(destination.entry()) + "`, or for one session --allow "
                        + destination.entry() + ".";
    }
}
