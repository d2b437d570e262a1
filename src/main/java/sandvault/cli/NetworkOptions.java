package sandvault.cli;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.config.Agent;
import sandvault.config.AllowList;
import sandvault.config.ApiKey;
import sandvault.config.Settings;
import sandvault.network.LiveList;
import sandvault.network.NetworkAccess;
import sandvault.network.Traffic;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.policy.Destination;
import sandvault.policy.Network;
import sandvault.session.Extension;
import sandvault.session.VaultContext;

/** Lays the options for the network over the settings. */
record NetworkOptions(CommandLine line) {
    private static final List<Option> ALL = List.of(Option.ALLOW, Option.OFFLINE, Option.REACH, Option.PUBLISH);

    VaultContext over(VaultContext context) throws IOException {
        if (Collections.disjoint(line.options().keySet(), ALL)) {
            return context;
        }
        if (context.host().isInsideSession()) {
            throw new Failure("a session cannot change its network. Give such options on the host.");
        }
        Network network = context.settings()
                .network()
                .with(
                        new AllowList(Image.running())
                                .grants(
                                        items(Option.ALLOW),
                                        "listed",
                                        Option.ALLOW.toString(),
                                        problem -> new Failure(Option.ALLOW + " " + problem + ".")),
                        Stream.concat(
                                        ports(Option.REACH, Network.Use.REACH),
                                        ports(Option.PUBLISH, Network.Use.PUBLISH))
                                .toList());
        if (line.has(Option.OFFLINE)) {
            network = network.with(Network.Mode.OFFLINE, Option.OFFLINE.toString());
        } else if (line.has(Option.ALLOW) && network.mode() != Network.Mode.ALLOW_LIST) {
            network = network.with(Network.Mode.ALLOW_LIST, Option.ALLOW.toString());
        }
        for (int port : network.numbers(Network.Use.PUBLISH)) {
            if (network.reached().contains(port)) {
                throw new Failure("port " + port + " cannot be both reached and published.");
            }
        }
        return context.with(context.settings().with(network));
    }

    /** The network of a session that runs the agent, if any. */
    static Network of(Settings settings, Optional<Agent> agent) throws IOException {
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

    /** Empty where the session needs no help to reach what it may. */
    static Optional<Extension> access(Invocation invocation, Optional<Agent> agent, List<ApiKey> keys, Traffic traffic)
            throws IOException {
        VaultContext context = invocation.context();
        if (invocation.isInsideSession() || (!context.settings().network().isRestricted() && keys.isEmpty())) {
            return Optional.empty();
        }
        LiveList.Source source = () -> {
            VaultContext now = new NetworkOptions(invocation.line()).over(SettingsFile.load(context));
            return of(
                    now.settings(),
                    agent.isEmpty() ? agent : now.agents().find(agent.get().name()));
        };
        return Optional.of(new NetworkAccess(
                of(context.settings(), agent),
                SettingsFile.of(context.host()),
                source,
                keys,
                invocation.line().wantsBrowser(),
                traffic,
                invocation.console()));
    }

    private List<String> items(Option option) {
        return line.values(option).stream()
                .flatMap(value -> Stream.of(value.split(",", -1)))
                .map(String::strip)
                .toList();
    }

    private Stream<Network.Port> ports(Option option, Network.Use use) {
        if (items(option).size() > Network.MAX_PORTS) {
            throw new Failure(option + " takes up to " + Network.MAX_PORTS + " ports.");
        }
        return items(option).stream().map(text -> {
            int number = text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
            if (number < Network.LOWEST_PORT || number > Destination.MAX_PORT) {
                throw new Failure(option + " needs a port from " + Network.LOWEST_PORT + " to " + Destination.MAX_PORT
                        + ", not \"" + text + "\".");
            }
            return new Network.Port(number, use, option.toString());
        });
    }
}
