package sandvault.network;

import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import sandvault.github.Denial;
import sandvault.os.Programs;

/**
 * Carries one request to a server, and its reply back as it comes. Nothing more passes, unless the server agrees to a
 * WebSocket, so no second request can be smuggled through.
 */
final class RoundTrip {
    private static final String WEBSOCKET = "websocket";
    private static final String EXTENSIONS = "Sec-WebSocket-Extensions";
    private static final List<String> FOR_ONE_HOP = List.of(
            "Connection",
            "Keep-Alive",
            "Proxy-Connection",
            "Proxy-Authorization",
            "Proxy-Authenticate",
            "TE",
            "Upgrade");

    private final HttpStream client;
    private final HttpStream server;
    private final HttpRequest request;
    private final RequestBody body;
    private final Redactor redactor;
    private volatile boolean isTakenBack;

    /** Whether the connection has become a WebSocket, once that is known. */
    private final CompletableFuture<Boolean> switched = new CompletableFuture<>();

    /** Sees the head of the reply before the client does, and may change it. */
    interface Review {
        /** Returns false to keep the reply from the client, so that the request can be repeated. */
        boolean passes(HttpResponse response) throws IOException;
    }

    /** For a request from {@link #onward} that holds no secret. */
    RoundTrip(HttpStream client, Connection server, HttpRequest request) {
        this(client, server, request, new RequestBody(client, request), new Redactor());
    }

    RoundTrip(HttpStream client, Connection server, HttpRequest request, RequestBody body, Redactor redactor) {
        this.body = body;
        this.client = client;
        this.server = HttpStream.toServer(server, request.method());
        this.request = request;
        this.redactor = redactor;
    }

    /** Returns the request to forward, addressed to that host and no other. */
    static HttpRequest onward(HttpRequest request, String target, String host) {
        var onward = new DefaultHttpRequest(
                request.protocolVersion(),
                request.method(),
                target,
                request.headers().copy());
        forNextHop(onward.headers(), request.method().equals(HttpMethod.GET) && namesWebSocket(request.headers()))
                .set("Host", host);
        return onward;
    }

    RoundTrip inBulk() {
        server.readInBulk();
        client.readInBulk();
        return this;
    }

    void run() throws IOException {
        var _ = run(_ -> true);
    }

    /** Returns whether the client got the reply. */
    boolean run(Review review) throws IOException {
        if (redactor.hidesAnything()) {
            // Compressed messages could not be searched for the API key.
            request.headers().remove(EXTENSIONS);
        }
        if (!namesWebSocket(request.headers())) {
            switched.complete(false);
        }
        server.send(request);
        // The body is sent on another thread, because a server may answer before it has read all of it.
        Thread upload = Thread.startVirtualThread(this::send);
        try {
            receive(review);
        } catch (Refusal | Denial beforeAnyReply) {
            throw beforeAnyReply;
        } catch (IOException cutShort) {
            client.connection().abort();
            throw cutShort;
        } finally {
            switched.complete(false);
            server.connection().close();
        }
        if (isTakenBack) {
            return false;
        }
        client.connection().endOutput();
        Future<?> deadline = client.connection().stopReadingAfter(Duration.ofSeconds(1));
        Programs.join(upload);
        deadline.cancel(false);
        return true;
    }

    private void send() {
        try {
            body.sendTo(server);
        } catch (IOException cutShort) {
            // The half-close tells the server of that. It may have answered already.
            server.connection().endOutput();
        }
        try {
            if (client.connection().awaitInput() && switched.join()) {
                client.connection().copyTo(server.connection());
                return;
            }
            if (isTakenBack) {
                return;
            }
            client.connection().input().transferTo(OutputStream.nullOutputStream());
            // The half-close is passed on, so that a model stops writing for a client that has gone.
            client.connection().passEndTo(server.connection());
        } catch (IOException gone) {
            server.connection().close();
        }
    }

    private void receive(Review review) throws IOException {
        boolean interim = true;
        while (interim) {
            HttpResponse response = server.response();
            if (response.status().equals(HttpResponseStatus.SWITCHING_PROTOCOLS)) {
                receiveWebSocket(response);
                return;
            }
            interim = response.status().codeClass() == HttpStatusClass.INFORMATIONAL;
            if (!interim && !review.passes(response)) {
                isTakenBack = true;
                return;
            }
            if (!interim) {
                switched.complete(false);
                forNextHop(response.headers(), false);
                markEnd(response);
            }
            client.send(redactor.redact(response));
            HttpObject part;
            do {
                part = server.next();
                client.send(redactor.redact(part));
            } while (!(part instanceof LastHttpContent));
        }
    }

    private void receiveWebSocket(HttpResponse response) throws IOException {
        if (switched.isDone()
                || !namesWebSocket(response.headers())
                || (redactor.hidesAnything() && response.headers().contains(EXTENSIONS))) {
            throw new Refusal(502, "the server switched to a protocol that was not asked for");
        }
        forNextHop(response.headers(), true);
        client.send(redactor.redact(response));
        switched.complete(true);
        if (redactor.hidesAnything()) {
            new WebSocketRedactor(server.connection().input(), redactor).copyTo(client.connection()::write);
        } else {
            server.connection().copyTo(client.connection());
        }
    }

    /**
     * Forwards in chunks a reply that has no length. A Unix socket cannot pass on a TCP reset, but a missing last chunk
     * shows that the reply was cut short.
     */
    private void markEnd(HttpResponse response) {
        boolean hasBody = !request.method().equals(HttpMethod.HEAD)
                && !Set.of(204, 205, 304).contains(response.status().code());
        if (hasBody
                && request.protocolVersion().equals(HttpVersion.HTTP_1_1)
                && !HttpUtil.isContentLengthSet(response)
                && !response.headers().contains("Transfer-Encoding")) {
            HttpUtil.setTransferEncodingChunked(response.setProtocolVersion(HttpVersion.HTTP_1_1), true);
        }
    }

    private static boolean namesWebSocket(HttpHeaders headers) {
        return headers.containsValue("Upgrade", WEBSOCKET, true);
    }

    private static HttpHeaders forNextHop(HttpHeaders headers, boolean webSocket) {
        FOR_ONE_HOP.forEach(headers::remove);
        return webSocket
                ? headers.set("Connection", "Upgrade").set("Upgrade", WEBSOCKET)
                : headers.set("Connection", "close");
    }
}
