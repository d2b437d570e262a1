package sandvault.network;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;
import sandvault.config.ApiKey;
import sandvault.config.GitHubSettings;
import sandvault.config.Presets;
import sandvault.config.Subscription;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Randomness;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.plan.Environment;
import sandvault.plan.Launch;
import sandvault.plan.SessionVariables;
import sandvault.policy.Allowance;
import sandvault.policy.Destination;
import sandvault.policy.Network;
import sandvault.session.RunningSessions;
import sandvault.session.Service;
import sandvault.session.VaultContext;
import sandvault.vault.SessionDirectory;

/** Serves the proxy and ports that a session's network allows, and gives it placeholders for its API keys. */
public final class NetworkAccess implements Service {

    private static final int MAX_NAMED = 10;

    private final Presets presets = new Presets(Image.running());
    private final VaultContext context;
    private final LiveAllowList list;
    private final Network network;
    private final Credentials credentials;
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
        this.credentials = ConnectionFilter.isOnline(network) ? credentials : Credentials.NONE;
        this.withBrowser = withBrowser;
        this.traffic = traffic;
        this.reporter = reporter;
    }

    @Override
    public Launch start(Launch base) throws IOException {
        Launch launch = base;
        var services = new ArrayList<Gateway.Service>();
        for (ApiKey key : credentials.keys()) {
            var credential = new Credential(
                    key.subscription().map(Subscription::placeholderPrefix).orElse(""),
                    Secret.source(key, context),
                    System::nanoTime);
            launch = withholding(launch, Secret.title(key), fetch(credential, credentials.needs(key)));
            services.add(new Gateway.Service(key, credential));
        }
        if (network.isRestricted() && new RunningSessions(context).anyIsWiderThan(network)) {
            reporter.notice(
                    "a running session of this vault has a wider network, and the two can reach each other through their home. Use --vault NAME to keep them apart.");
        }
        listeners = new Listeners(context.platform().system()::raiseFileLimit);
        Dialer dialer = Dialer.of(context, network);
        var gateway = new Gateway(
                services,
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
        Optional<Allowance.GitHub> allowed = launch.policy().gitHub();
        if (allowed.isPresent()) {
            GitHubSettings settings = context.settings().github().orElseThrow();
            var token = new Credential(Secret.source(settings, context));
            launch = credentials.fetchesAtStart()
                    ? withholding(launch, Secret.GITHUB_TOKEN, fetch(token, false))
                    : launch;
            github = Optional.of(new GitHubGateway(
                    settings, allowed.get(), new GitHubUpstream(token, gateway.filter(), dialer), traffic.writes()));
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
                serveNamespace(NetworkFeature.relayFolder(launch.places()), all, gateway);
            }
            int port = NetworkFeature.proxyPort(network);
            return withGitHub(withPlaceholders(launch, gateway.services(), port), all, port);
        }
        return ConnectionFilter.isOnline(network) ? serveLoopback(launch, all, gateway) : launch;
    }

    @Override
    public void close() throws IOException {
        if (listeners != null) {
            listeners.close();
        }
        list.fault()
                .ifPresent(fault -> reporter.notice(
                        "the session kept its old allow-list, as the settings have an error: " + fault));
        sayWhatWasRefused();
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

    /** Returns an empty string for a missing secret that the session can start without. */
    private String fetch(Credential credential, boolean isNeeded) throws IOException {
        try {
            return credential.fetchAtStart();
        } catch (Failure missing) {
            if (isNeeded) {
                throw new Failure(missing.text() + " The agent needs it, so nothing ran.");
            }
            reporter.notice(missing.text() + " The session starts, and requests that need it fail.");
            return "";
        }
    }

    private Launch withholding(Launch launch, String title, String secret) {
        if (!Secret.isWorthHiding(secret)) {
            return launch;
        }
        Secret.refuseInSettings(title, secret, context.settings());
        List<String> names = launch.environment().namesHolding(secret);
        names.forEach(name -> reporter.notice(name + " holds " + title + ", so it stays outside the sandbox"));
        return launch.with(launch.environment().without(names));
    }

    private void serveNamespace(Path folder, Listeners all, Gateway gateway) throws IOException {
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
            sockets.outward(NetworkFeature.proxyPort(network), new Proxy(gateway, github, sockets, Optional.empty()));
        }
    }

    /** Serves the proxy on a system where all users share the loopback. */
    private Launch serveLoopback(Launch base, Listeners all, Gateway gateway) throws IOException {
        // In an open network nobody gets the token, so only the API keys are served.
        String token = Randomness.token();
        OwnLoopback own = OwnLoopback.onPorts(network.numbers(Network.Use.PUBLISH));
        int port = listen(all, new Proxy(gateway, github, own, Optional.of(ProxyVariables.credentials(token))));
        Launch launch = withPlaceholders(base.withOwnPort(port), gateway.services(), port);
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

    private Launch withPlaceholders(Launch base, List<Gateway.Service> services, int port) {
        Launch launch = base;
        var names = new ArrayList<String>();
        for (Gateway.Service service : services) {
            launch = launch.withKeptVariable(service.key().keyVariable(), service.credential().placeholder)
                    .withKeptVariable(
                            service.key().urlVariable(),
                            "http://127.0.0.1:" + port + "/" + service.key().name());
            names.add(service.key().label());
        }
        for (ApiKey key : credentials.keys()) {
            if (key.subscription().equals(Optional.of(Subscription.CLAUDE)) && credentials.mayBeUsed(key)) {
                launch = withBaseUrlOfClaude(launch, key);
            }
        }
        return names.isEmpty() ? launch : launch.withKeptVariable(SessionVariables.API_KEYS, String.join(" ", names));
    }

    /** For a Claude Code that starts past its launcher, as the Agent SDK's does. An API key for other programs keeps its own base URL. */
    private static Launch withBaseUrlOfClaude(Launch launch, ApiKey key) {
        Environment environment = launch.environment();
        return Collections.disjoint(
                        environment.variables().keySet(),
                        List.of("ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"))
                ? launch.withKeptVariable("ANTHROPIC_BASE_URL", environment.get(key.urlVariable()))
                : launch;
    }
}
