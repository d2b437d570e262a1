package sandvault.network;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.handler.codec.http.HttpRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import sandvault.policy.Destination;
import sandvault.policy.Network;
import sandvault.session.VaultContext;

/** Opens the supervisor's connections: directly, or through the company's proxy. */
record Dialer(Resolver resolver, Optional<CompanyProxy> forHttp, Optional<CompanyProxy> forTunnels, Tls tls) {
    static final List<InetAddress> LOOPBACK = List.of(InetAddress.ofLiteral("127.0.0.1"), InetAddress.ofLiteral("::1"));

    private static final int CONNECT_MILLIS = 10_000;

    /** An address that is not the last gets less time, as a broken route is often silent. */
    private static final int TRIAL_MILLIS = 3000;

    /**
     * A destination with its resolved addresses.
     *
     * @param addresses the addresses that were checked. No other is connected to
     */
    record Route(Destination destination, List<InetAddress> addresses) {}

    static Dialer of(VaultContext context, Network network) {
        var variables = new HashMap<String, String>();
        if (ConnectionFilter.isOnline(network)) {
            variables.putAll(context.host().variables());
            variables.putAll(context.settings().set());
        }
        return new Dialer(
                Resolver.SYSTEM,
                CompanyProxy.of("http", variables),
                CompanyProxy.of("https", variables),
                new Tls(context.host(), context.vault()));
    }

    /** A port of the host's loopback, in the spelling that an allow-list takes. */
    static Destination loopbackPort(int port) {
        return Destination.of(LOOPBACK.getFirst(), port);
    }

    Route route(Destination destination) {
        if (destination.isAddress()) {
            return new Route(destination, List.of(InetAddress.ofLiteral(destination.host())));
        }
        return new Route(destination, destination.isLoopback() ? LOOPBACK : resolver.addresses(destination.host()));
    }

    /** Opens a byte stream to the destination. If {@code secure} is set, the supervisor wraps it in TLS. */
    Connection tunnel(Route route, boolean secure) throws IOException {
        Destination destination = route.destination();
        Optional<CompanyProxy> proxy = forTunnels.filter(company -> company.isFor(destination));
        Socket below = connect(proxy.isPresent() ? route(proxy.get().address()) : route);
        try {
            Socket socket = proxy.isPresent() ? askForTunnel(proxy.get(), below, destination) : below;
            return Connection.of(secure ? tls.over(socket, destination) : socket, below);
        } catch (IOException e) {
            below.close();
            throw e instanceof Refusal refusal ? refusal : unreachable(destination, e);
        }
    }

    /** Opens a connection for a plain HTTP request, and rewrites the request if it goes through a company's proxy. */
    Connection plain(Route route, HttpRequest request) throws IOException {
        Optional<CompanyProxy> proxy = forHttp.filter(company -> company.isFor(route.destination()));
        if (proxy.isEmpty()) {
            return Connection.of(connect(route));
        }
        request.setUri("http://" + request.headers().get("Host") + request.uri());
        proxy.get().credentials().ifPresent(login -> request.headers().set("Proxy-Authorization", login));
        Socket below = connect(route(proxy.get().address()));
        try {
            return Connection.of(secured(proxy.get(), below), below);
        } catch (IOException e) {
            below.close();
            throw unreachable(proxy.get().address(), e);
        }
    }

    static Socket connect(Route route) throws IOException {
        IOException problem = new UnknownHostException("the name is not known");
        for (InetAddress address : route.addresses()) {
            var socket = new Socket(java.net.Proxy.NO_PROXY);
            try {
                socket.setTcpNoDelay(true);
                socket.connect(
                        new InetSocketAddress(address, route.destination().port()),
                        address.equals(route.addresses().getLast()) ? CONNECT_MILLIS : TRIAL_MILLIS);
                return socket;
            } catch (IOException e) {
                socket.close();
                problem = problem instanceof UnknownHostException ? e : problem;
            }
        }
        throw unreachable(route.destination(), problem);
    }

    private Socket secured(CompanyProxy proxy, Socket below) throws IOException {
        return proxy.usesTls() ? tls.over(below, proxy.address()) : below;
    }

    private Socket askForTunnel(CompanyProxy proxy, Socket below, Destination destination) throws IOException {
        Socket socket = secured(proxy, below);
        String request = "CONNECT " + destination.authority() + " HTTP/1.1\r\nHost: " + destination.authority() + "\r\n"
                + proxy.credentials()
                        .map(login -> "Proxy-Authorization: " + login + "\r\n")
                        .orElse("") + "\r\n";
        socket.getOutputStream().write(request.getBytes(US_ASCII));
        socket.setSoTimeout(3 * CONNECT_MILLIS);

        String head =
                new String(Head.read(socket.getInputStream(), Head.MAX_BYTES).orElse(new byte[0]), US_ASCII);
        socket.setSoTimeout(0);
        if (!head.matches("(?s)HTTP/1\\.[01] 2\\d\\d\\b.*")) {
            throw new Refusal(
                    502,
                    "the company's proxy gave no tunnel to " + destination.authority() + " ("
                            + head.lines().findFirst().orElse("no answer") + ")");
        }
        return socket;
    }

    private static Refusal unreachable(Destination destination, IOException cause) {
        return new Refusal(502, "cannot reach " + destination.authority() + ": " + cause.getMessage());
    }
}
