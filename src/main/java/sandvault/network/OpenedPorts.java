package sandvault.network;

import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.policy.Destination;
import sandvault.policy.Network;

/** The reached and published ports of a session with a network namespace. They follow {@code sv allow} while it runs. */
final class OpenedPorts {
    private final RelaySockets sockets;
    private final ConnectionFilter filter;
    private final int proxyPort;

    /** A port stays in these once it is withdrawn. The filter refuses its connections then. */
    private final Set<Integer> withSocket = new HashSet<>();

    private final Set<Integer> listeningInside = new HashSet<>();
    private final Map<Integer, Closeable> published = new HashMap<>();

    OpenedPorts(RelaySockets sockets, ConnectionFilter filter, int proxyPort) {
        this.sockets = sockets;
        this.filter = filter;
        this.proxyPort = proxyPort;
    }

    /**
     * Opens the ports before the relay starts, which listens for every socket that it finds. A port that {@code sv allow} has
     * published for a whole project may be another session's by now, so that is no failure.
     */
    synchronized void openAtStart(Network network, Reporter reporter) throws IOException {
        for (int port : network.reached()) {
            makeSocket(port);
            listeningInside.add(port);
        }
        for (Network.Port port : network.ports()) {
            Optional<String> problem = port.use() == Network.Use.PUBLISH ? publish(port.number()) : Optional.empty();
            if (problem.isPresent() && !Allowed.added(port)) {
                throw new Failure(problem.get() + ". Choose another.");
            }
            problem.ifPresent(reporter::notice);
        }
    }

    /** Opens what is new in the network, and closes what is no longer published. Returns the problems. */
    synchronized List<String> follow(Network network) throws IOException {
        var problems = new ArrayList<String>();
        SortedSet<Integer> wanted = network.numbers(Network.Use.PUBLISH);
        for (int port : List.copyOf(published.keySet())) {
            if (!wanted.contains(port)) {
                Objects.requireNonNull(published.remove(port)).close();
            }
        }
        for (int port : network.reached()) {
            if (!listeningInside.contains(port) && !listenInside(port)) {
                problems.add("cannot open port " + port + ", which is in use inside the session");
            }
        }
        for (int port : wanted) {
            publish(port).ifPresent(problems::add);
        }
        return problems;
    }

    private boolean listenInside(int port) throws IOException {
        if (port == proxyPort || published.containsKey(port)) {
            return false;
        }
        makeSocket(port);
        return sockets.listenInside(port) && listeningInside.add(port);
    }

    private void makeSocket(int port) throws IOException {
        if (withSocket.add(port)) {
            sockets.outward(port, inside -> reach(inside, port));
        }
    }

    /** Returns the problem, if there is one. */
    private Optional<String> publish(int port) throws IOException {
        // Anyone on the host could use the session's proxy through its port. A reached port would lead back to itself.
        if (port == proxyPort || listeningInside.contains(port)) {
            return Optional.of("cannot publish port " + port + ", on which sv itself listens inside the session");
        }
        try {
            if (!published.containsKey(port)) {
                published.put(port, sockets.publish(port));
            }
            return Optional.empty();
        } catch (BindException taken) {
            return Optional.of(
                    "cannot publish port " + port + ", which is in use on the host, perhaps by another session");
        }
    }

    private void reach(Connection inside, int port) throws IOException {
        Destination destination = filter.admitPort(port);
        try (Connection server = Connection.of(Dialer.connect(new Dialer.Route(destination, Dialer.LOOPBACK)))) {
            filter.whileAdmitted(server, now -> now.reached().contains(port), () -> Connection.join(inside, server));
        }
    }
}
