package sandvault.network;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;
import sandvault.config.GitHubSettings;
import sandvault.config.Presets;
import sandvault.os.Image;
import sandvault.os.Randomness;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.plan.Launch;
import sandvault.policy.Destination;
import sandvault.policy.Network;
import sandvault.session.RunningSessions;
import sandvault.session.Service;
import sandvault.session.VaultContext;
import sandvault.vault.SessionDirectory;

/** Serves the proxy and ports that a session's network allows, and the gateways for its API keys and for GitHub. */
public final class NetworkAccess implements Service {

    private static final int MAX_NAMED = 10;

    private final Presets presets = new Presets(Image.running());
    private final VaultContext context;
    private final LiveAllowList list;
    private final Network network;
    private final SessionSecrets secrets;
    private final boolean withBrowser;
    private final Traffic traffic;
    private final Reporter reporter;
    private @Nullable Listeners listeners;

    private Optional<GitHubGateway> github = Optional.empty();

    private volatile @Nullable OpenedPorts ports;

    public NetworkAccess(
            VaultContext context,
            LiveAllowList list,
            Credentials credentials,
            boolean withBrowser,
            Traffic traffic,
            Reporter reporter) {
        this.context = context;
        this.list = list;
        this.network = list.first();
        this.secrets = new SessionSecrets(
                context, ConnectionFilter.isOnline(network) ? credentials : Credentials.NONE, reporter);
        this.withBrowser = withBrowser;
        this.traffic = traffic;
        this.reporter = reporter;
    }

    @Override
    public Launch start(Launch base) throws IOException {
        Launch launch = secrets.fetchFor(base);
        if (network.isRestricted() && new RunningSessions(context).anyIsWiderThan(network)) {
            reporter.notice(
                    "a running session of this vault has a wider network, and the two can reach each other through their home. Use --vault NAME to keep them apart.");
        }
        listeners = new Listeners(context.platform().system()::raiseFileLimit);
        Dialer dialer = Dialer.of(context, network);
        var gateway = new Gateway(
                secrets.services(),
                new ConnectionFilter(
                        list,
                        presets,
                        dialer,
                        traffic,
                        new AllowAdvice(
                                list.isFixed()
                                        ? Optional.empty()
                                        : Optional.of(launch.places().id()))),
                dialer);
        if (secrets.gitHubToken().isPresent()) {
            GitHubSettings settings = context.settings().github().orElseThrow();
            github = Optional.of(new GitHubGateway(
                    settings,
                    launch.policy().gitHub().orElseThrow(),
                    new GitHubUpstream(settings.url(), secrets.gitHubToken().get(), gateway.filter(), dialer),
                    traffic.writes()));
        }
        Launch served = serve(launch, listeners, gateway);
        if (network.mode() == Network.Mode.ALLOW_LIST && !list.isFixed()) {
            AllowChannel.listen(new SessionDirectory(launch.places().directory()), listeners, this::refresh);
        }
        return served;
    }

    private Launch serve(Launch launch, Listeners all, Gateway gateway) throws IOException {
        if (network.isRestricted() && context.platform().confinement().hasNetworkNamespaces()) {
            if (NetworkFeature.needsRelay(network)) {
                serveNamespace(
                        NetworkFeature.relayFolder(launch.places()),
                        all,
                        gateway,
                        launch.policy().containers().isPresent());
            }
            int port = NetworkFeature.proxyPort(network);
            return withGitHub(secrets.withPlaceholders(launch, port), all, port);
        }
        return ConnectionFilter.isOnline(network) ? serveLoopback(launch, all, gateway) : launch;
    }

    @Override
    public void close() throws IOException {
        traffic.writes().close();
        if (listeners != null) {
            listeners.close();
        }
        secrets.close();
        list.fault()
                .ifPresent(fault -> reporter.notice(
                        "the session kept its old allow-list, as the settings have an error: " + fault));
        sayWhatWasRefused();
        if (github.isPresent()) {
            github.get().sayWhatWasNotListed(reporter);
        }
    }

    private void sayWhatWasRefused() {
        Network now = traffic.refused().isEmpty() ? network : list.current();
        List<String> refused = traffic.refused().stream()
                .filter(entry -> !isAllowedSince(entry, now))
                .toList();
        if (refused.isEmpty()) {
            return;
        }
        boolean namesLoopback = refused.stream()
                .anyMatch(entry -> OwnLoopback.Target.of(entry, 80).isPresent());
        reporter.notice("the allow-list refused " + Text.some(refused, MAX_NAMED)
                + ". `sv allow HOST` lets one in from now on, and `--allow HOST` for one session."
                + offeredPresets(refused)
                + (namesLoopback
                        ? " The loopback was refused only where no server of the session was listening."
                        : ""));
    }

    private boolean isAllowedSince(String entry, Network now) {
        return Destination.parse(AllowAdvice.entryFor(entry), 443)
                .filter(destination -> now.grantFor(destination).isPresent()
                        && network.grantFor(destination).isEmpty())
                .isPresent();
    }

    private String offeredPresets(List<String> refused) {
        List<String> names = refused.stream()
                .flatMap(entry -> Destination.parse(entry, 443).stream())
                .flatMap(destination -> presets.toOffer(destination, network).stream())
                .distinct()
                .toList();
        return names.isEmpty() ? "" : " As presets: `sv allow " + String.join(" ", names) + "`.";
    }

    /** Reads the allow-list again for {@code sv allow}, and returns the problems. */
    private List<String> refresh() throws IOException {
        Network now = list.reread();
        Optional<String> fault = list.fault();
        if (fault.isPresent()) {
            return List.of("it keeps its old allow-list, as the settings have an error: " + fault.get());
        }
        if (ports != null) {
            return ports.follow(now);
        }
        // Seatbelt's profile names the ports, and cannot be changed.
        return now.reached().equals(network.reached())
                        && now.numbers(Network.Use.PUBLISH).equals(network.numbers(Network.Use.PUBLISH))
                ? List.of()
                : List.of("on this system a change of ports takes effect only in new sessions");
    }

    private void serveNamespace(Path folder, Listeners all, Gateway gateway, boolean hasContainers) throws IOException {
        var sockets = new RelaySockets(folder, all);
        var opened = new OpenedPorts(sockets, gateway.filter(), NetworkFeature.proxyPort(network));
        opened.openAtStart(network, reporter);
        ports = opened;
        SortedSet<Integer> published = network.numbers(Network.Use.PUBLISH);

        if (ConnectionFilter.isOnline(network)) {
            for (int port : network.numbers(Network.Use.SIGN_IN)) {
                if (!published.contains(port) && !network.reached().contains(port)) {
                    sockets.publishWhileListening(port);
                }
            }
            OwnLoopback own = hasContainers ? sockets.withNamesForContainers() : sockets;
            sockets.outward(NetworkFeature.proxyPort(network), new Proxy(gateway, github, own, Optional.empty()));
        }
    }

    /** Serves the proxy on a system where all users share the loopback. */
    private Launch serveLoopback(Launch base, Listeners all, Gateway gateway) throws IOException {
        // In an open network nobody gets the token, so only the API keys are served.
        String token = Randomness.token();
        OwnLoopback own = OwnLoopback.onPorts(network.numbers(Network.Use.PUBLISH));
        int port = listen(all, new Proxy(gateway, github, own, Optional.of(ProxyVariables.credentials(token))));
        Launch launch = secrets.withPlaceholders(base.withOwnPort(port), port);
        if (network.isRestricted()) {
            launch = launch.with(
                    new ProxyVariables(port, Optional.of(token)).addTo(launch.environment(), context.copy()));
        }
        launch = withGitHub(launch, all, port);
        if (!network.isRestricted() || !withBrowser) {
            return launch;
        }
        // A browser cannot be given the token. Whoever can use this port can also control the browser through its
        // debugging port.
        int open = listen(all, new Proxy(gateway, Optional.empty(), own, Optional.empty()));
        return launch.withOwnPort(open)
                .withKeptVariable(ProxyVariables.FOR_BROWSER, new ProxyVariables(open, Optional.empty()).address());
    }

    private Launch withGitHub(Launch launch, Listeners all, int port) throws IOException {
        return github.isPresent() ? github.get().open(launch, all, port) : launch;
    }

    private static int listen(Listeners all, Proxy proxy) throws IOException {
        return all.onLoopback(0, proxy).socket().getLocalPort();
    }
}
