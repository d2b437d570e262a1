package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import sandvault.github.Denial;

/** A client's request to the gateway to GitHub, with the means to answer it. */
record Exchange(HttpStream client, HttpRequest request, RequestBody body) {
    /** The longest body that is read whole. GitHub takes 65,536 characters in a comment, and JSON may spend six bytes on each. */
    static final int MAX_BODY = 512 << 10;

    String method() {
        return request.method().name();
    }

    interface Parser<T> {
        T parse(String text) throws Denial;
    }

    /** Reads the whole body. Bodies are parsed one at a time, as that takes many times their size in memory. */
    <T> T parse(Parser<T> parser) throws IOException {
        body.keepAll(MAX_BODY);
        synchronized (Exchange.class) {
            Heap.collectIfGrown();
            return parser.parse(new String(body.input().readAllBytes(), UTF_8));
        }
    }

    void replaceBody(String text) {
        body.replace(text.getBytes(UTF_8));
    }

    void answer(int status, String contentType, byte[] content) throws IOException {
        var response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status), Unpooled.wrappedBuffer(content));
        response.headers()
                .set("Content-Type", contentType)
                .set("Content-Length", content.length)
                .set("Connection", "close");
        client.send(response);
        client.connection().linger();
    }
}
