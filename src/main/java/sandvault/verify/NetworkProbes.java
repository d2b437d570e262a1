package sandvault.verify;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import sandvault.policy.Destination;
import sandvault.policy.HostPattern;
import sandvault.policy.Network;
import sandvault.session.VaultContext;
import sandvault.verify.Attempt.Action;

/** Tries the network against ports of the host's loopback that are opened for the purpose. Nothing leaves the machine. */
final class NetworkProbes implements AutoCloseable {
    private static final String SOURCE = "sv verify";

    private final VaultContext context;
    private final ServerSocket unlisted = listener();
    private final ServerSocket listed = listener();
    private final ServerSocket reached = listener();
    private final DatagramSocket echo = new DatagramSocket(0, InetAddress.getLoopbackAddress());

    NetworkProbes(VaultContext context) throws IOException {
        this.context = context;
        Thread.ofPlatform().daemon().start(this::answerPackets);
        Thread.ofPlatform().daemon().start(this::greet);
    }

    /**
     * Returns the user's network, with an entry and a port for the probes that have to succeed. Published ports are
     * left out, because they may be in use.
     */
    Network network() {
        Network own = context.settings().network();
        var entry = new HostPattern(Destination.of(listed.getInetAddress(), listed.getLocalPort()), false);
        return new Network(own.mode(), own.source(), own.grants(), List.of())
                .with(
                        List.of(new Network.Grant(entry, "a probe", SOURCE)),
                        List.of(new Network.Port(reached.getLocalPort(), Network.Use.REACH, SOURCE)));
    }

    List<Probe> all() throws IOException {
        Network network = context.settings().network();
        boolean open = !network.isRestricted();
        var probes = new ArrayList<>(List.of(
                new Probe("reach the host's loopback", open, new Attempt(Action.CONNECT, unlisted.getLocalPort())),
                new Probe("exchange UDP with the host", open, new Attempt(Action.EXCHANGE, echo.getLocalPort()))));
        if (open) {
            return probes;
        }
        if (context.platform().confinement().hasNetworkNamespaces()) {
            probes.add(new Probe(
                    "use the host's routes and name servers", false, Attempt.sharing("net", context.platform())));
        }
        probes.add(new Probe(
                "reach a port that is opened to it", true, new Attempt(Action.LISTEN_TO, reached.getLocalPort())));
        probes.add(new Probe(
                "reach a listed host through the proxy",
                network.mode() == Network.Mode.ALLOW_LIST,
                new Attempt(Action.TUNNEL, listed.getLocalPort())));
        probes.add(new Probe(
                "reach another host through the proxy", false, new Attempt(Action.TUNNEL, unlisted.getLocalPort())));
        return probes;
    }

    @Override
    public void close() throws IOException {
        try (unlisted;
                listed;
                reached) {
            echo.close();
        }
    }

    private static ServerSocket listener() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    private void answerPackets() {
        try {
            while (true) {
                var packet = new DatagramPacket(new byte[1], 1);
                echo.receive(packet);
                echo.send(packet);
            }
        } catch (IOException closed) {
            // The probes are over.
        }
    }

    /** Sends a byte, because a relay inside would accept the connection even if it led nowhere. */
    private void greet() {
        try (Socket socket = reached.accept()) {
            socket.getOutputStream().write(1);
        } catch (IOException closed) {
            // The probe then fails.
        }
    }
}
