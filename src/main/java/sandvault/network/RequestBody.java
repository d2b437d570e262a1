package sandvault.network;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;
import java.io.InputStream;
import java.util.OptionalLong;
import java.util.Set;

/** The body of a client's request. What the supervisor reads of it is kept, so that it can still be sent on, or sent twice. */
final class RequestBody {

    private final HttpStream client;
    private final long length;
    private KeptBytes kept = new KeptBytes();
    private boolean awaitsContinue;
    private volatile boolean hasEnded;
    private volatile boolean hasStreamed;

    RequestBody(HttpStream client, HttpRequest request) {
        this.client = client;
        this.length = HttpUtil.isTransferEncodingChunked(request) ? -1 : HttpUtil.getContentLength(request, 0L);
        this.awaitsContinue = HttpUtil.is100ContinueExpected(request);
    }

    /** The length that the client has announced, which is empty for a chunked body. */
    OptionalLong announcedLength() {
        return length < 0 ? OptionalLong.empty() : OptionalLong.of(length);
    }

    /** Whether the whole body is in memory, so that the request can be repeated. */
    boolean isKept() {
        return hasEnded && !hasStreamed;
    }

    /** Reads from the start. The caller has to limit how much. */
    InputStream input() {
        return new InputStream() {
            private int position;

            @Override
            public int read() throws IOException {
                return hasMore() ? kept.from(position++).readUnsignedByte() : -1;
            }

            @Override
            public int read(byte[] bytes, int offset, int most) throws IOException {
                if (most == 0 || !hasMore()) {
                    return most == 0 ? 0 : -1;
                }
                ByteBuf piece = kept.from(position);
                int count = Math.min(most, piece.readableBytes());
                piece.readBytes(bytes, offset, count);
                position += count;
                return count;
            }

            private boolean hasMore() throws IOException {
                while (position == kept.size() && !hasEnded) {
                    keepNext();
                }
                return position < kept.size();
            }
        };
    }

    void keepAll(int maxBytes) throws IOException {
        while (!hasEnded && Math.max(length, kept.size()) <= maxBytes) {
            keepNext();
        }
        if (Math.max(length, kept.size()) > maxBytes) {
            throw new Refusal(413, "the request is longer than " + maxBytes + " bytes, which is the limit");
        }
    }

    /** Puts other bytes in the place of a body that has been read whole. */
    void replace(byte[] bytes) {
        kept = KeptBytes.of(bytes);
    }

    /** Tells the server how the body is framed, in a request that has no such header yet. */
    void frame(HttpRequest onward) {
        if (isKept()) {
            if (kept.size() > 0 || !Set.of(HttpMethod.GET, HttpMethod.HEAD).contains(onward.method())) {
                HttpUtil.setContentLength(onward, kept.size());
            }
        } else if (length < 0) {
            HttpUtil.setTransferEncodingChunked(onward, true);
        } else {
            HttpUtil.setContentLength(onward, length);
        }
    }

    /** For a request whose Expect header does not go on to the server. */
    void askToContinue() throws IOException {
        if (awaitsContinue) {
            awaitsContinue = false;
            client.connection().write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(US_ASCII));
        }
    }

    void sendTo(HttpStream server) throws IOException {
        hasStreamed = !hasEnded;
        for (int sent = 0; sent < kept.size(); ) {
            ByteBuf piece = kept.from(sent);
            sent += piece.readableBytes();
            server.send(new DefaultHttpContent(piece));
        }
        while (!hasEnded) {
            server.send(new DefaultHttpContent(next()));
        }
        // Trailers are left out, as they would be headers that nobody has checked.
        server.send(LastHttpContent.EMPTY_LAST_CONTENT);
    }

    /** Reads the rest, for a client that looks at no reply until it has sent all. */
    void discard() throws IOException {
        hasStreamed = true;
        while (!hasEnded) {
            next().release();
        }
    }

    private void keepNext() throws IOException {
        askToContinue();
        ByteBuf piece = next();
        kept.add(piece);
        piece.release();
    }

    private ByteBuf next() throws IOException {
        var part = (HttpContent) client.next();
        hasEnded = part instanceof LastHttpContent;
        return part.content();
    }
}
