package sandvault.network;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;
import sandvault.config.ApiKey;
import sandvault.config.Presets;
import sandvault.os.Image;
import sandvault.os.Randomness;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.plan.Launch;
import sandvault.plan.SessionVariables;
import sandvault.policy.Destination;
import sandvault.policy.Network;
import sandvault.session.RunningSessions;
import sandvault.session.Service;
import sandvault.session.VaultContext;

/** Serves the proxy and ports that a session's network allows, and gives it placeholders for its API keys. */
public final class NetworkAccess implements Service {

    private static final int MAX_NAMED = 10;

    private final Presets presets = new Presets(Image.running());
    private final VaultContext context;
    private final LiveAllowList list;
    private final Network network;
    private final List<ApiKey> keys;
    private final boolean withBrowser;
    private final Traffic traffic;
    private final Reporter reporter;
    private @Nullable Listeners listeners;

    /** The source is read again whenever the settings file has changed. */
    public NetworkAccess(
            VaultContext context,
            Network network,
            LiveAllowList.Source source,
            List<ApiKey> keys,
            boolean withBrowser,
            Traffic traffic,
            Reporter reporter) {
        this.context = context;
        this.list = new LiveAllowList(network, context.host().settingsFile(), source);
        this.network = network;
        this.keys = ConnectionFilter.isOnline(network) ? keys : List.of();
        this.withBrowser = withBrowser;
        this.traffic = traffic;
        this.reporter = reporter;
    }

    @Override
    public Launch start(Launch base) throws IOException {
        Launch launch = base;
        var services = new ArrayList<Gateway.Service>();
        for (ApiKey key : keys) {
            String secret = Secret.of(key, context);
            launch = withholding(launch, key, secret);
            services.add(new Gateway.Service(key, secret));
        }
        if (network.isRestricted() && new RunningSessions(context).anyIsWiderThan(network)) {
            reporter.notice(
                    "a running session of this vault has a wider network, and the two can reach each other through their home. Use --vault NAME to keep them apart.");
        }
        listeners = new Listeners(context.platform().system()::raiseFileLimit);
        Dialer dialer = Dialer.of(context, network);
        var gateway = new Gateway(services, new ConnectionFilter(list, presets, dialer, traffic), dialer);
        if (network.isRestricted() && context.platform().confinement().hasNetworkNamespaces()) {
            if (NetworkFeature.needsRelay(network)) {
                serveNamespace(NetworkFeature.relayFolder(launch.places()), listeners, gateway);
            }
            return withPlaceholders(launch, services, NetworkFeature.proxyPort(network));
        }
        return ConnectionFilter.isOnline(network) ? serveLoopback(launch, listeners, gateway) : launch;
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

    private Launch withholding(Launch launch, ApiKey key, String secret) {
        if (!Secret.isWorthHiding(secret)) {
            return launch;
        }
        Secret.refuseInSettings(key, secret, context.settings());
        List<String> names = launch.environment().namesHolding(secret);
        names.forEach(name ->
                reporter.notice(name + " holds the API key " + key.name() + ", so it stays outside the sandbox"));
        return launch.with(launch.environment().without(names));
    }

    private void serveNamespace(Path folder, Listeners all, Gateway gateway) throws IOException {
        var sockets = new RelaySockets(folder, all);
        for (int port : network.reached()) {
            sockets.outward(port, inside -> reach(inside, port, gateway.filter()));
        }
        SortedSet<Integer> published = network.numbers(Network.Use.PUBLISH);
        for (int port : published) {
            sockets.publish(port);
        }
        if (ConnectionFilter.isOnline(network)) {
            for (int port : network.numbers(Network.Use.SIGN_IN)) {
                if (!published.contains(port) && !network.reached().contains(port)) {
                    sockets.publishWhileListening(port);
                }
            }
            sockets.outward(NetworkFeature.proxyPort(network), new Proxy(gateway, sockets, Optional.empty()));
        }
    }

    /** Serves the proxy on a system where all users share the loopback. */
    private Launch serveLoopback(Launch base, Listeners all, Gateway gateway) throws IOException {
        // In an open network nobody gets the token, so only the API keys are served.
        String token = Randomness.token();
        OwnLoopback own = OwnLoopback.onPorts(network.numbers(Network.Use.PUBLISH));
        int port = listen(all, new Proxy(gateway, own, Optional.of(ProxyVariables.credentials(token))));
        Launch launch = withPlaceholders(base.withOwnPort(port), gateway.services(), port);
        if (!network.isRestricted()) {
            return launch;
        }
        launch = launch.with(new ProxyVariables(port, Optional.of(token)).addTo(launch.environment(), context.copy()));
        if (!withBrowser) {
            return launch;
        }
        // A browser cannot be given the token. Whoever can use this port can also control the browser through its
        // debugging port.
        int open = listen(all, new Proxy(gateway, own, Optional.empty()));
        return launch.withOwnPort(open)
                .withKeptVariable(ProxyVariables.FOR_BROWSER, new ProxyVariables(open, Optional.empty()).address());
    }

    private static int listen(Listeners all, Proxy proxy) throws IOException {
        return all.onLoopback(0, proxy).socket().getLocalPort();
    }

    private static void reach(Connection inside, int port, ConnectionFilter filter) throws IOException {
        Destination destination = filter.admitPort(port);
        try (Connection server = Connection.of(Dialer.connect(new Dialer.Route(destination, Dialer.LOOPBACK)))) {
            filter.whileAdmitted(server, now -> now.reached().contains(port), () -> Connection.join(inside, server));
        }
    }

    private static Launch withPlaceholders(Launch base, List<Gateway.Service> services, int port) {
        Launch launch = base;
        var names = new ArrayList<String>();
        for (Gateway.Service service : services) {
            launch = launch.withKeptVariable(service.key.keyVariable(), service.placeholder)
                    .withKeptVariable(service.key.urlVariable(), "http://127.0.0.1:" + port + "/" + service.key.name());
            names.add(service.key.name());
        }
        return names.isEmpty() ? launch : launch.withKeptVariable(SessionVariables.API_KEYS, String.join(" ", names));
    }
}
