package sandvault.network;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import sandvault.config.Presets;
import sandvault.os.Lock;
import sandvault.os.Programs;
import sandvault.policy.Destination;
import sandvault.policy.LocalAddresses;
import sandvault.policy.Network;

/**
 * Decides where the session's connections may go, and closes those that an edit of the allow-list no longer permits.
 */
final class ConnectionFilter {
    private static final long WATCH_MILLIS = 1000;

    private final LiveAllowList list;
    private final Presets presets;
    private final Dialer dialer;
    private final Traffic traffic;
    private final AllowAdvice advice;
    private final Map<Connection, Predicate<Network>> open = new ConcurrentHashMap<>();
    private final AtomicBoolean watching = new AtomicBoolean();

    ConnectionFilter(LiveAllowList list, Presets presets, Dialer dialer, Traffic traffic, AllowAdvice advice) {
        this.advice = advice;
        this.presets = presets;
        this.list = list;
        this.dialer = dialer;
        this.traffic = traffic;
    }

    /** A name is looked up once, and only if it may be reached, as the look-up itself could carry data out. */
    Dialer.Route admit(Destination destination) throws Refusal {
        Network network = list.current();
        boolean isListed = network.grantFor(destination).isPresent();
        if (!isListed && !network.isLearning()) {
            Optional<String> preset = presets.toOffer(destination, network);
            throw refusal(
                    destination,
                    " is not on the allow-list"
                            + preset.map(name -> " (the preset " + name + " has it)")
                                    .orElse(""),
                    preset.orElse(destination.entry()));
        }
        List<InetAddress> found = dialer.route(destination).addresses();
        List<InetAddress> addresses = found.stream()
                .filter(address -> network.grantFor(Destination.of(address, destination.port()))
                                .isPresent()
                        || needsNoEntry(address, isListed))
                .toList();
        if (addresses.isEmpty() && !found.isEmpty()) {
            throw refusalOfAddress(destination, found.getFirst());
        }
        if (isListed) {
            traffic.noteReached(destination);
        } else {
            traffic.noteLearned(destination);
        }
        return new Dialer.Route(destination, addresses);
    }

    /** A listed name may lead into a private network, and one that only --learn admits may not. */
    private boolean needsNoEntry(InetAddress address, boolean nameIsListed) {
        return nameIsListed
                ? !LocalAddresses.include(address, dialer.resolver()::isOwn)
                : LocalAddresses.isPublic(address, dialer.resolver()::isOwn);
    }

    private Refusal refusalOfAddress(Destination destination, InetAddress address) {
        if (!LocalAddresses.include(address, dialer.resolver()::isOwn)) {
            return refusal(
                    destination,
                    " is not on the allow-list, and --learn admits no private address",
                    destination.entry());
        }
        String local = Destination.of(address, destination.port()).entry();
        return refusal(destination, " leads to the local address " + local + ", which is not listed itself", local);
    }

    /** Whether the user has allowed the host's loopback under this name or address. */
    boolean opensHostsLoopback(Destination destination) {
        Network network = list.current();
        return network.grantFor(destination).isPresent()
                && (destination.isAddress()
                        || network.grantFor(Dialer.loopbackPort(destination.port()))
                                .isPresent());
    }

    /** Returns the refusal for a loopback port on which nothing in the session listens. */
    Refusal refusalOfLoopback(Destination destination) {
        return refusal(
                destination,
                " is not on the allow-list as the host's port, and no server of the session listens there",
                Dialer.loopbackPort(destination.port()).entry());
    }

    /** Admits a loopback port that the session connects to without the proxy. */
    Destination admitPort(int port) throws Refusal {
        var destination = Dialer.loopbackPort(port);
        if (!list.current().reached().contains(port)) {
            throw refusal(destination, " is no longer listed", destination.entry());
        }
        traffic.noteReached(destination);
        return destination;
    }

    boolean admits(Destination destination) {
        Network network = list.current();
        return !network.isRestricted()
                || network.isLearning()
                || network.grantFor(destination).isPresent();
    }

    /** An open network has no list to ask. */
    Dialer.Route admitInAnyMode(Destination destination) throws Refusal {
        return list.current().isRestricted() ? admit(destination) : dialer.route(destination);
    }

    /** For an address that an upstream has named. Only an upstream on this machine may lead to this machine. */
    Dialer.Route routeNamedBy(Destination upstream, Destination destination) throws Refusal {
        Dialer.Route route = routeToUpstream(destination);
        if (isLocal(route) && !isLocal(dialer.route(upstream))) {
            throw new Refusal(502, "the server named the local address " + destination.authority());
        }
        return route;
    }

    private boolean isLocal(Dialer.Route route) {
        return route.addresses().stream()
                .anyMatch(address -> LocalAddresses.include(address, dialer.resolver()::isOwn));
    }

    Dialer.Route routeToUpstream(Destination destination) throws Refusal {
        admitUpstream(destination);
        return dialer.route(destination);
    }

    /** Admits an API key's upstream, which the user configured separately from the allow-list. */
    void admitUpstream(Destination destination) throws Refusal {
        if (!isOnline(list.current())) {
            throw new Refusal(403, "the settings have taken this session offline");
        }
        traffic.noteReached(destination);
    }

    static boolean isOnline(Network network) {
        return network.mode() != Network.Mode.OFFLINE;
    }

    /** Does the work, and closes the connection if the network stops admitting it meanwhile. */
    void whileAdmitted(Connection connection, Predicate<Network> admits, Lock.Work work) throws IOException {
        try (var _ = closingUnless(connection, admits)) {
            work.run();
        }
    }

    /** Watches the connection in that way until the result is closed. */
    Closeable closingUnless(Connection connection, Predicate<Network> admits) {
        open.put(connection, admits);
        startWatching();
        return () -> open.remove(connection);
    }

    private void startWatching() {
        if (watching.compareAndSet(false, true)) {
            Thread.startVirtualThread(this::watch);
        }
    }

    /** Runs only while a connection is open, so that an idle session does not poll. */
    private void watch() {
        for (Network earlier = list.current(); !open.isEmpty(); ) {
            Programs.pause(WATCH_MILLIS);
            Network now = list.current();
            for (var connection : open.entrySet()) {
                // Two checks in a row must fail, because an editor may empty the file for a moment.
                if (!connection.getValue().test(earlier)
                        && !connection.getValue().test(now)) {
                    connection.getKey().close();
                }
            }
            earlier = now;
        }
        watching.set(false);
        if (!open.isEmpty()) {
            startWatching();
        }
    }

    private Refusal refusal(Destination destination, String problem, String entry) {
        traffic.noteRefused(destination);
        return new Refusal(
                403,
                destination.authority()
                        + problem
                        + (isOnline(list.current())
                                ? ". Ask the user to run `" + advice.command(List.of(entry)) + "` on the host"
                                : ""),
                list.fault().isPresent()
                        ? "The settings have an error now, so an older list is in force. `sv doctor` shows it."
                        : "");
    }
}
