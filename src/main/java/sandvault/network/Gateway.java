package sandvault.network;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sandvault.config.ApiKey;
import sandvault.os.Randomness;

/**
 * Passes a request for /NAME/PATH to the upstream of the API key NAME, with the real API key in place of the
 * placeholder.
 */
record Gateway(List<Service> services, ConnectionFilter filter, Dialer dialer) {
    private static final Pattern TARGET = Pattern.compile("(?s)/([^/?]*)(([^?]*).*)");

    /** Matches a ".." path segment in any encoding that a server might accept. */
    private static final Pattern UPWARD = Pattern.compile("(?i)(/|\\\\|%2f|%5c)(\\.|%2e){2}");

    /** This is not a record, because a record's toString would show the API key. */
    static final class Service {
        final ApiKey key;
        final String placeholder;
        private final String secret;

        Service(ApiKey key, String secret) throws IOException {
            this.key = key;
            this.secret = secret;
            // Claude Code keeps the last 20 characters of an API key in its home, which other sessions read, so those
            // are not secret.
            this.placeholder = "sk-sv-" + Randomness.token() + "-sandvault-placeholder";
        }
    }

    void serve(HttpStream client, HttpRequest request) throws IOException {
        Matcher parts = TARGET.matcher(request.uri());
        String name = parts.matches() ? parts.group(1) : "";
        Service service = services.stream()
                .filter(one -> one.key.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Refusal(404, "this session has no API key of that name"));
        ApiKey key = service.key;
        String target = URI.create(key.upstream().toASCIIString()).getRawPath() + parts.group(2);
        HttpRequest onward = RoundTrip.onward(
                request,
                target.startsWith("/") ? target : "/" + target,
                key.upstream().getRawAuthority());
        if (!takePlaceholder(onward.headers(), service)) {
            throw new Refusal(401, "the request lacks this session's " + key.keyVariable());
        }
        if (UPWARD.matcher(parts.group(3)).find()
                || Set.of(HttpMethod.TRACE, HttpMethod.CONNECT).contains(request.method())) {
            throw new Refusal(400, "a request with an API key may not use TRACE or CONNECT, or have .. in its path");
        }
        // A compressed reply could not be searched for the API key.
        onward.headers().set(key.header(), key.prefix() + service.secret).set("Accept-Encoding", "identity");
        filter.admitUpstream(key.destination());
        Dialer.Route route = dialer.route(key.destination());
        try (Connection server = key.usesTls() ? dialer.tunnel(route, true) : dialer.plain(route, onward)) {
            filter.whileAdmitted(
                    server,
                    ConnectionFilter::isOnline,
                    () -> new RoundTrip(
                                    client,
                                    server,
                                    onward,
                                    new Redactor(Secret.isWorthHiding(service.secret) ? service.secret : ""))
                            .run());
        }
    }

    /**
     * Removes the placeholder from whichever header the client put it in. The real API key goes only into the service's
     * own header.
     */
    private static boolean takePlaceholder(HttpHeaders headers, Service service) {
        List<String> carriers = headers.entries().stream()
                .filter(header -> Stream.of("", "Bearer ", service.key.prefix())
                        .anyMatch(prefix -> Proxy.isSecret(header.getValue(), prefix + service.placeholder)))
                .map(Map.Entry::getKey)
                .toList();
        carriers.forEach(headers::remove);
        return !carriers.isEmpty();
    }
}
