package sandvault.network;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sandvault.config.ApiKey;
import sandvault.config.Subscription;

/**
 * Passes a request for /NAME/PATH to the upstream of the API key NAME, with the real API key in place of the
 * placeholder.
 */
record Gateway(List<Service> services, ConnectionFilter filter, Dialer dialer) {
    /** Matches a ".." path segment in any encoding that a server might accept. */
    private static final Pattern UPWARD = Pattern.compile("(?i)(/|\\\\|%2f|%5c)(\\.|%2e){2}");

    /** A request is kept in memory until its API key has been accepted. One that finds no room here cannot be repeated. */
    private static final Semaphore BYTES_TO_REPEAT = new Semaphore(16 << 20);

    /** With these a server may take a request for one with another path or method. */
    private static final List<String> REROUTING =
            List.of("X-Original-URL", "X-Rewrite-URL", "X-HTTP-Method-Override", "X-HTTP-Method", "X-Method-Override");

    record Service(ApiKey key, Credential credential) {}

    void serve(HttpStream client, HttpRequest request) throws IOException {
        KeyRoute route = KeyRoute.of(services.stream().map(Service::key).toList(), request.method(), request.uri());
        Service service = services.stream()
                .filter(one -> one.key().name().equals(route.key().name()))
                .map(one -> new Service(route.key(), one.credential()))
                .findFirst()
                .orElseThrow();
        if (!takePlaceholder(request.headers(), service)) {
            throw new Refusal(
                    401, "the request lacks this session's " + service.key().keyVariable());
        }
        if (UPWARD.matcher(route.path()).find()
                || Set.of(HttpMethod.TRACE, HttpMethod.CONNECT).contains(request.method())) {
            throw new Refusal(400, "a request with an API key may not use TRACE or CONNECT, or have .. in its path");
        }
        filter.admitUpstream(service.key().destination());
        request.setUri(route.target());
        var body = new RequestBody(client, request);
        int length = (int) Math.min(body.announcedLength().orElse(Integer.MAX_VALUE), Integer.MAX_VALUE);
        boolean keeps = !(service.key().from() instanceof ApiKey.From.Variable) && BYTES_TO_REPEAT.tryAcquire(length);
        try {
            if (keeps) {
                Heap.collectIfGrown();
                body.keepAll(length);
                request.headers().remove("Expect");
            }
            if (!forward(client, request, body, service, true)) {
                var _ = forward(client, request, body, service, false);
            }
        } finally {
            BYTES_TO_REPEAT.release(keeps ? length : 0);
        }
    }

    /** Returns false if the API key had expired, and the request is to be repeated with the new one. */
    private boolean forward(HttpStream client, HttpRequest request, RequestBody body, Service service, boolean isFirst)
            throws IOException {
        ApiKey key = service.key();
        String secret = service.credential().value();
        HttpRequest onward =
                RoundTrip.onward(request, request.uri(), key.upstream().getRawAuthority());
        // A compressed reply could not be searched for the API key.
        onward.headers().set(key.header(), key.prefix() + secret).set("Accept-Encoding", "identity");
        if (key.subscription().isPresent()) {
            REROUTING.forEach(onward.headers()::remove);
        }
        if (key.subscription().equals(Optional.of(Subscription.CODEX))) {
            onward.headers().remove(ChatGptLogin.ACCOUNT_HEADER);
            ChatGptLogin.accountOf(secret).ifPresent(id -> onward.headers().set(ChatGptLogin.ACCOUNT_HEADER, id));
        }
        Redactor redactor = Secret.isWorthHiding(secret) ? new Redactor(secret) : new Redactor();
        Dialer.Route route = dialer.route(key.destination());
        try (Connection server = key.usesTls() ? dialer.tunnel(route, true) : dialer.plain(route, onward);
                var _ = filter.closingUnless(server, ConnectionFilter::isOnline)) {
            return new RoundTrip(client, server, onward, body, redactor)
                    .run(response -> !(isFirst
                            && response.status().equals(HttpResponseStatus.UNAUTHORIZED)
                            && renews(service, secret)
                            && body.isKept()));
        }
    }

    /** Where a subscription's token cannot be renewed, the cause says more than the upstream's answer would. */
    private static boolean renews(Service service, String rejected) throws Refusal {
        boolean renewed = service.credential().renew(rejected);
        if (!renewed && service.key().subscription().isPresent()) {
            service.credential().refuseIfFetchFailed();
            if (service.key().subscription().get() == Subscription.CLAUDE) {
                // Claude Code would advise a login inside the sandbox.
                throw new Refusal(
                        401,
                        "Anthropic rejects the subscription's token. Run `claude setup-token` and `sv key set claude` on the host");
            }
        }
        return renewed;
    }

    /**
     * Removes the placeholder from whichever header the client put it in. The real API key goes only into the service's
     * own header.
     */
    private static boolean takePlaceholder(HttpHeaders headers, Service service) {
        List<String> carriers = headers.entries().stream()
                .filter(header -> Stream.of(
                                "", "Bearer ", "bearer ", service.key().prefix())
                        .anyMatch(
                                prefix -> Proxy.isSecret(header.getValue(), prefix + service.credential().placeholder)))
                .map(Map.Entry::getKey)
                .toList();
        carriers.forEach(headers::remove);
        return !carriers.isEmpty();
    }
}
