package sandvault.network;

import java.nio.file.Path;
import java.util.Optional;
import java.util.SortedSet;
import sandvault.os.Image;
import sandvault.plan.Feature;
import sandvault.plan.Launch;
import sandvault.plan.ServiceSpec;
import sandvault.plan.SessionPlaces;
import sandvault.plan.SessionStep;
import sandvault.policy.Access;
import sandvault.policy.Network;
import sandvault.policy.Rule;
import sandvault.policy.Source;

/**
 * Gives a session its network. What depends on a free port or a random token is left to {@link NetworkAccess}.
 *
 * @param hasOwnLoopback whether a restricted session gets a network namespace
 */
public record NetworkFeature(
        Network network, boolean withApiKeys, boolean withBrowser, boolean hasOwnLoopback, Image copy)
        implements Feature {
    /** Where the proxy listens in a namespace, unless the user has asked for that port. */
    private static final int USUAL_PORT = 28_128;

    /** Whether the session needs the supervisor's help to reach what it may. */
    public boolean needsService() {
        return network.isRestricted() || withApiKeys;
    }

    @Override
    public Launch addTo(Launch base) {
        if (!needsService()) {
            return base;
        }
        Launch launch =
                base.with(base.policy().with(network)).with(new ServiceSpec.NetworkAccess(withApiKeys, withBrowser));
        if (!network.isRestricted()) {
            return launch.with(launch.environment().bypassingProxyForLoopback());
        }
        // Seatbelt does not know the IPv6 spelling of 127.0.0.1, which a JVM would connect to.
        return hasOwnLoopback
                ? withRelay(launch)
                : launch.with(launch.environment()
                        .addingOptions(ProxyVariables.JAVA_OPTIONS, "-Djava.net.preferIPv4Stack=true"));
    }

    /** The folder of the supervisor's sockets, for a session with a network namespace. */
    static Path relayFolder(SessionPlaces places) {
        return places.directory().resolve("net");
    }

    static boolean needsRelay(Network network) {
        return ConnectionFilter.isOnline(network) || !network.ports().isEmpty();
    }

    /** Chooses the proxy's port in a network namespace. */
    static int proxyPort(Network network) {
        SortedSet<Integer> taken = network.reached();
        network.ports().forEach(port -> taken.add(port.number()));
        int port = USUAL_PORT;
        while (taken.contains(port)) {
            port++;
        }
        return port;
    }

    private Launch withRelay(Launch base) {
        if (!needsRelay(network)) {
            return base;
        }
        Path folder = relayFolder(base.places());
        Launch launch = base.with(new Rule(
                        folder, Access.READ, "the sockets of the supervisor's proxy and ports", Source.SESSION))
                .with(new SessionStep.StartRelay(folder));
        var proxy = new ProxyVariables(proxyPort(network), Optional.empty());
        return ConnectionFilter.isOnline(network)
                ? launch.with(
                        proxy.addTo(launch.environment(), copy).keeping(ProxyVariables.FOR_BROWSER, proxy.address()))
                : launch;
    }
}
