package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import sandvault.github.Denial;
import sandvault.policy.Destination;

/** Sends the gateway's requests to GitHub with the token, and keeps the token out of the replies. */
record GitHubUpstream(URI url, Credential token, ConnectionFilter filter, Dialer dialer) {
    /** Only these headers of the client's go on. Others could change a request's meaning, as X-HTTP-Method-Override does. */
    private static final List<String> PASSED = List.of(
            "Accept",
            "Content-Type",
            "User-Agent",
            "Git-Protocol",
            "If-None-Match",
            "If-Modified-Since",
            "Time-Zone",
            "X-GitHub-Api-Version",
            "GraphQL-Features");

    private static final int MAX_WHOLE_REPLY = 2 << 20;

    /** GitHub itself ends an API request after 10 s. */
    private static final Duration WHOLE_REPLY_LIMIT = Duration.ofSeconds(30);

    /** A git server that is at work sends something every few seconds. */
    private static final Duration SILENCE_LIMIT = Duration.ofMinutes(2);

    enum Login {
        /** For a repository that is not listed. The allow-list decides. */
        ANONYMOUS,
        /** For an address that the server has signed. */
        SIGNED,
        GIT,
        API
    }

    /**
     * One request to send.
     *
     * @param server of which only the scheme, host and port count
     * @param headers set over those of the client
     */
    record Call(String method, URI server, String target, Login login, Map<String, String> headers) {
        /** For a target below the path of that address. */
        static Call below(URI base, String method, String target, Login login) {
            return new Call(method, base, base.getRawPath() + target, login, Map.of());
        }

        Call with(String header, String value) {
            var more = new HashMap<>(headers);
            more.put(header, value);
            return new Call(method, server, target, login, more);
        }

        boolean hasToken() {
            return login == Login.GIT || login == Login.API;
        }
    }

    /**
     * A reply that was read whole.
     *
     * @param text is still to be redacted, since a server may repeat the token in a place that the gateway has to read
     */
    record Reply(int status, String text, Redactor redactor) {
        void sendTo(Exchange exchange, String contentType, String shown) throws IOException {
            exchange.answer(status, contentType, redactor.redacted(shown).getBytes(UTF_8));
        }
    }

    interface Edit {
        void applyTo(HttpResponse response) throws IOException;
    }

    /** Sends the client's body, and streams the reply to it. */
    void pass(Exchange exchange, Call call, Edit edit) throws IOException {
        RequestBody body = exchange.body();
        if (body.announcedLength().orElse(Long.MAX_VALUE) <= Exchange.MAX_BODY) {
            body.keepAll(Exchange.MAX_BODY);
        }
        body.askToContinue();
        if (!pass(exchange, call, edit, true)) {
            var _ = pass(exchange, call, edit, false);
        }
    }

    /** Sends a body of the gateway's own, and returns the reply. */
    Reply ask(Exchange exchange, Call call, String body) throws IOException {
        return ask(exchange, call, body.getBytes(UTF_8), true);
    }

    private boolean pass(Exchange exchange, Call call, Edit edit, boolean isFirst) throws IOException {
        String secret = call.hasToken() ? secret() : "";
        HttpRequest onward = onward(exchange, call, secret);
        exchange.body().frame(onward);
        try (Connection server = connect(call, onward);
                var _ = filter.closingUnless(server, ConnectionFilter::isOnline);
                var _ = server.closingWhenSilent(exchange.client().connection(), SILENCE_LIMIT)) {
            var trip = new RoundTrip(
                    exchange.client(),
                    server,
                    onward,
                    exchange.body(),
                    call.login() == Login.API ? redactor(secret).withCloneToken() : redactor(secret));
            return (call.login() == Login.API ? trip : trip.inBulk()).run(response -> {
                if (hasExpired(response, call, secret, isFirst, exchange.body().isKept())) {
                    return false;
                }
                response.headers().remove("Set-Cookie");
                edit.applyTo(response);
                return true;
            });
        }
    }

    private Reply ask(Exchange exchange, Call call, byte[] body, boolean isFirst) throws IOException {
        String secret = secret();
        HttpRequest onward = onward(exchange, call, secret);
        HttpUtil.setContentLength(onward, body.length);
        try (Connection connection = connect(call, onward);
                var _ = filter.closingUnless(connection, ConnectionFilter::isOnline)) {
            Future<?> deadline = Connection.closeAfter(connection::close, WHOLE_REPLY_LIMIT);
            try {
                HttpStream server = HttpStream.toServer(connection, onward.method());
                server.send(onward);
                server.send(new DefaultLastHttpContent(Unpooled.wrappedBuffer(body)));
                HttpResponse response = server.finalResponse();
                if (!hasExpired(response, call, secret, isFirst, true)) {
                    Redactor.refuseCompressed(response);
                    return new Reply(response.status().code(), server.readText(MAX_WHOLE_REPLY), redactor(secret));
                }
            } finally {
                deadline.cancel(false);
            }
        }
        return ask(exchange, call, body, false);
    }

    /** Returns whether to repeat the request with a new token. No 401 is passed on, as git and gh would ask the agent to log in. */
    private boolean hasExpired(HttpResponse response, Call call, String secret, boolean isFirst, boolean canRepeat)
            throws Denial {
        if (!call.hasToken() || !response.status().equals(HttpResponseStatus.UNAUTHORIZED)) {
            return false;
        }
        if (!isFirst || !token.renew(secret)) {
            throw new Denial(
                    call.server().getHost() + " rejects the user's token. Ask the user to renew it on the host");
        }
        if (!canRepeat) {
            throw new Denial("the token expired during this request, and has been renewed. Try again");
        }
        return true;
    }

    private String secret() throws Denial {
        try {
            return token.value();
        } catch (Refusal missing) {
            throw new Denial(String.valueOf(missing.getMessage()));
        }
    }

    private Connection connect(Call call, HttpRequest onward) throws IOException {
        Destination destination = Destination.of(call.server())
                .orElseThrow(() -> new Refusal(502, "the server named an invalid address"));
        Dialer.Route route = switch (call.login()) {
            case ANONYMOUS -> filter.admitInAnyMode(destination);
            case SIGNED -> filter.routeNamedBy(Destination.of(url).orElseThrow(), destination);
            case GIT, API -> filter.routeToUpstream(destination);
        };
        return call.server().getScheme().equals("https") ? dialer.tunnel(route, true) : dialer.plain(route, onward);
    }

    private static HttpRequest onward(Exchange exchange, Call call, String secret) {
        var onward = new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.valueOf(call.method()), call.target());
        HttpHeaders headers = onward.headers().set("User-Agent", "SandVault");
        for (String name : PASSED) {
            if (exchange.request().headers().contains(name)) {
                headers.set(name, exchange.request().headers().get(name));
            }
        }
        call.headers().forEach(headers::set);
        // A compressed reply could not be searched for the token.
        headers.set("Host", call.server().getRawAuthority())
                .set("Connection", "close")
                .set("Accept-Encoding", "identity");
        headers.remove("Content-Length").remove("Transfer-Encoding");
        if (call.hasToken()) {
            headers.set(
                    "Authorization",
                    call.login() == Login.GIT ? "Basic " + asPassword(secret) : "Bearer " + Secret.withoutName(secret));
        }
        return onward;
    }

    /** GitHub and most others ignore the user's name. For a server that does not, the secret can be NAME:TOKEN. */
    private static String asPassword(String secret) {
        return Base64.getEncoder()
                .encodeToString((secret.contains(":") ? secret : "x-access-token:" + secret).getBytes(UTF_8));
    }

    private static Redactor redactor(String secret) {
        return Secret.isWorthHiding(Secret.withoutName(secret))
                ? new Redactor(Secret.withoutName(secret), asPassword(secret))
                : new Redactor();
    }
}
