package sandvault.network;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sandvault.config.ApiKey;
import sandvault.config.Presets;
import sandvault.os.Image;
import sandvault.os.Randomness;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.policy.Destination;
import sandvault.policy.Network;
import sandvault.session.Draft;
import sandvault.session.Extension;
import sandvault.session.LiveSessions;
import sandvault.session.VaultContext;

/** Gives a session the ways out that its network allows, and placeholders for its keys. */
public final class NetworkAccess implements Extension {
    /** Where the proxy listens in a namespace, unless the user has asked for that port. */
    private static final int USUAL_PORT = 28_128;

    private static final int MAX_NAMED = 10;

    private final Presets presets = new Presets(Image.running());
    private final LiveList list;
    private final Network network;
    private final List<ApiKey> keys;
    private final boolean withBrowser;
    private final Traffic traffic;
    private final Reporter reporter;
    private @Nullable Listeners listeners;

    /** The source is read again whenever the file has changed. */
    public NetworkAccess(
            Network network,
            Path file,
            LiveList.Source source,
            List<ApiKey> keys,
            boolean withBrowser,
            Traffic traffic,
            Reporter reporter) {
        this.list = new LiveList(network, file, source);
        this.network = network;
        this.keys = Gate.isOnline(network) ? keys : List.of();
        this.withBrowser = withBrowser;
        this.traffic = traffic;
        this.reporter = reporter;
    }

    @Override
    public void prepare(Draft draft) throws IOException {
        VaultContext context = draft.context();
        draft.replaceNetwork(network);
        var services = new ArrayList<Gateway.Service>();
        for (ApiKey key : keys) {
            String secret = Secret.of(key, context);
            if (Secret.isWorthHiding(secret)) {
                Secret.refuseInSettings(key, secret, context.settings());
                draft.withhold(secret)
                        .forEach(name -> reporter.notice(
                                name + " holds the key " + key.name() + ", so it stays outside the sandbox"));
            }
            services.add(new Gateway.Service(key, secret));
        }
        if (network.isRestricted() && new LiveSessions(context).anyIsWiderThan(network)) {
            reporter.notice(
                    "a running session of this vault has a wider network, and the two can reach each other through their home. Use --vault NAME to keep them apart.");
        }
        listeners = new Listeners(context.platform()::raiseFileLimit);
        Dialer dialer = Dialer.of(context, network);
        var gate = new Gate(list, presets, dialer, traffic);
        var gateway = new Gateway(services, gate, dialer);
        int port = network.isRestricted() && context.platform().hasNetworkNamespaces()
                ? openNamespace(draft, listeners, gateway)
                : openLoopback(draft, listeners, gateway);
        addPlaceholders(draft, services, port);
    }

    @Override
    public void close() throws IOException {
        if (listeners != null) {
            listeners.close();
        }
        list.fault()
                .ifPresent(fault -> reporter.notice(
                        "the session kept its old allow-list, as the settings have an error: " + fault));
        List<String> refused = traffic.refused();
        if (!refused.isEmpty()) {
            reporter.notice("the allow-list refused "
                    + Text.some(refused, MAX_NAMED)
                    + ". `--allow HOST`, or `allow` under [network] in the settings, lets one in."
                    + offeredPresets(refused)
                    + (refused.stream()
                                    .anyMatch(entry ->
                                            OwnLoopback.Target.of(entry, 80).isPresent())
                            ? " The loopback was refused only where no server of the session was listening."
                            : ""));
        }
    }

    private String offeredPresets(List<String> refused) {
        List<String> names = refused.stream()
                .flatMap(entry -> Destination.parse(entry, 443).stream())
                .flatMap(destination -> presets.toOffer(destination, network).stream())
                .distinct()
                .toList();
        return names.isEmpty() ? "" : " As presets: `--allow " + String.join(",", names) + "`.";
    }

    /** Returns the proxy's port. */
    private int openNamespace(Draft draft, Listeners all, Gateway gateway) throws IOException {
        SortedSet<Integer> taken = network.reached();
        network.ports().forEach(port -> taken.add(port.number()));
        int proxyPort = IntStream.iterate(USUAL_PORT, port -> port + 1)
                .filter(port -> !taken.contains(port))
                .findFirst()
                .orElseThrow();
        if (taken.isEmpty() && !Gate.isOnline(network)) {
            return proxyPort;
        }
        var sockets = new RelaySockets(draft, all);
        for (int port : network.reached()) {
            sockets.outward(port, link -> reach(link, port, gateway.gate()));
        }
        SortedSet<Integer> published = network.numbers(Network.Use.PUBLISH);
        for (int port : published) {
            sockets.publish(port);
        }
        if (Gate.isOnline(network)) {
            for (int port : network.numbers(Network.Use.SIGN_IN)) {
                if (!published.contains(port) && !network.reached().contains(port)) {
                    sockets.publishWhileListening(port);
                }
            }
            sockets.outward(proxyPort, new Proxy(gateway, sockets, Optional.empty()));
            var variables = new ProxyVariables(proxyPort, Optional.empty());
            variables.addTo(draft);
            draft.keptVariable("SV_BROWSER_PROXY", variables.address());
        }
        return proxyPort;
    }

    /** Where all users share the loopback. Returns the proxy's port. */
    private int openLoopback(Draft draft, Listeners all, Gateway gateway) throws IOException {
        if (network.isRestricted()) {
            // Seatbelt does not know the IPv6 spelling of 127.0.0.1, which a JVM would dial.
            ProxyVariables.addJavaOptions(draft, "-Djava.net.preferIPv4Stack=true");
        }
        if (!Gate.isOnline(network)) {
            return 0;
        }
        // In an open network nobody gets the token, so only the keys are served.
        String token = Randomness.token();
        OwnLoopback own = OwnLoopback.onPorts(network.numbers(Network.Use.PUBLISH));
        int port = listen(draft, all, new Proxy(gateway, own, Optional.of(ProxyVariables.credentials(token))));
        if (!network.isRestricted()) {
            draft.bypassProxyForLoopback();
            return port;
        }
        new ProxyVariables(port, Optional.of(token)).addTo(draft);
        if (withBrowser) {
            // A browser takes no token. Whoever can use this port can also drive the browser through its own.
            int open = listen(draft, all, new Proxy(gateway, own, Optional.empty()));
            draft.keptVariable("SV_BROWSER_PROXY", new ProxyVariables(open, Optional.empty()).address());
        }
        return port;
    }

    private static int listen(Draft draft, Listeners all, Proxy proxy) throws IOException {
        int port = all.onLoopback(0, proxy).socket().getLocalPort();
        draft.openOwnPort(port);
        return port;
    }

    private static void reach(Connection inside, int port, Gate gate) throws IOException {
        Destination destination = gate.admitPort(port);
        try (Connection server = Connection.of(Dialer.connect(new Dialer.Route(destination, Dialer.LOOPBACK)))) {
            gate.whileAdmitted(server, now -> now.reached().contains(port), () -> Connection.join(inside, server));
        }
    }

    private static void addPlaceholders(Draft draft, List<Gateway.Service> services, int port) {
        for (Gateway.Service service : services) {
            draft.keptVariable(service.key.keyVariable(), service.placeholder);
            draft.keptVariable(service.key.urlVariable(), "http://127.0.0.1:" + port + "/" + service.key.name());
        }
        if (!services.isEmpty()) {
            draft.keptVariable(
                    Draft.KEYS,
                    services.stream().map(service -> service.key.name()).collect(Collectors.joining(" ")));
        }
    }
}
