package sandvault.network;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.os.Lock;
import sandvault.policy.Destination;

/**
 * Answers a session's HTTP requests. A request for a URL goes out if the allow-list admits it, and a request for a path
 * goes to the gateway for API keys. Any request with the placeholder for GitHub goes to the gateway for that.
 *
 * @param credentials what Proxy-Authorization has to be, where others can connect too
 */
record Proxy(Gateway gateway, Optional<GitHubGateway> github, OwnLoopback own, Optional<String> credentials)
        implements Listeners.Service {

    private static final Pattern ADDRESS = Pattern.compile("(?is)http://([^/?#]*)([/?][^#]*)?(#.*)?");

    @Override
    public void serve(Connection connection) throws IOException {
        HttpStream client = HttpStream.toClient(connection);
        try {
            HttpRequest request = client.request();
            if (github.isPresent() && github.get().hasPlaceholder(request)) {
                github.get().serveGit(client, request);
            } else if (request.uri().startsWith("/")) {
                gateway.serve(client, request);
            } else if (!isAuthorised(request)) {
                throw new Refusal(407, "this proxy needs the credentials in the session's HTTPS_PROXY");
            } else if (request.method().equals(HttpMethod.CONNECT)) {
                tunnel(connection, request.uri());
            } else {
                forward(client, request);
            }
        } catch (Refusal refusal) {
            refusal.sendTo(connection);
        }
    }

    static boolean isSecret(String given, String secret) {
        return MessageDigest.isEqual(secret.getBytes(UTF_8), given.getBytes(UTF_8));
    }

    private boolean isAuthorised(HttpRequest request) {
        return credentials.isEmpty() || isSecret(request.headers().get("Proxy-Authorization", ""), credentials.get());
    }

    private void tunnel(Connection client, String authority) throws IOException {
        Optional<Connection> inside = connectInside(authority, 0);
        if (inside.isPresent()) {
            try (Connection server = inside.get()) {
                join(client, server);
            }
            return;
        }
        Destination destination = destination(authority, 0);
        try (Connection server = gateway.dialer().tunnel(gateway.filter().admit(destination), false)) {
            whileListed(server, destination, () -> join(client, server));
        }
    }

    private static void join(Connection client, Connection server) throws IOException {
        client.write("HTTP/1.1 200 Connection established\r\n\r\n".getBytes(US_ASCII));
        Connection.join(client, server);
    }

    private void forward(HttpStream client, HttpRequest request) throws IOException {
        Matcher parts = ADDRESS.matcher(request.uri());
        if (!parts.matches()) {
            throw new Refusal(400, "this proxy takes http:// addresses, and CONNECT for all else");
        }
        String path = Objects.requireNonNullElse(parts.group(2), "");
        String target = path.startsWith("/") ? path : "/" + path;
        Optional<Connection> inside = connectInside(parts.group(1), 80);
        if (inside.isPresent()) {
            try (Connection server = inside.get()) {
                new RoundTrip(client, server, RoundTrip.onward(request, target, parts.group(1))).run();
            }
            return;
        }
        Destination destination = destination(parts.group(1), 80);
        HttpRequest onward = RoundTrip.onward(
                request, target, destination.port() == 80 ? destination.entry() : destination.authority());
        Dialer.Route route = gateway.filter().admit(destination);
        if (request.method().equals(HttpMethod.TRACE)) {
            // The reply to TRACE would show the password for the company's proxy.
            throw new Refusal(405, "TRACE is not passed on");
        }
        try (Connection server = gateway.dialer().plain(route, onward)) {
            whileListed(server, destination, () -> new RoundTrip(client, server, onward).run());
        }
    }

    /**
     * Connects to the session's own loopback, or returns empty if the authority does not name it. A loopback address
     * means the host's only where the user has listed it.
     */
    private Optional<Connection> connectInside(String authority, int usualPort) throws IOException {
        Optional<OwnLoopback.Target> named = own.target(authority, usualPort);
        if (named.isEmpty()
                || Destination.parse(authority, usualPort)
                        .filter(gateway.filter()::opensHostsLoopback)
                        .isPresent()) {
            return Optional.empty();
        }
        Destination destination = named.get().destination();
        Optional<Connection> connection = own.connect(named.get().addresses(), destination.port());
        if (connection.isEmpty()) {
            throw gateway.filter().refusalOfLoopback(destination);
        }
        return connection;
    }

    private void whileListed(Connection server, Destination destination, Lock.Work work) throws IOException {
        gateway.filter()
                .whileAdmitted(
                        server,
                        network -> network.isLearning()
                                || network.grantFor(destination).isPresent(),
                        work);
    }

    private static Destination destination(String authority, int usualPort) throws Refusal {
        return Destination.parse(authority, usualPort)
                .filter(destination -> destination.port() > 0)
                .orElseThrow(() -> new Refusal(400, "the request names no valid host and port"));
    }
}
