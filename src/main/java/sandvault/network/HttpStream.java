package sandvault.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestEncoder;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes HTTP messages on a connection, through Netty's codecs. The connection blocks, so a slow reader slows
 * the writer down.
 */
final class HttpStream {
    private static final Duration HEAD_LIMIT = Duration.ofSeconds(5);
    private static final int MAX_REPLY_HEAD = 64 << 10;

    private static final int LARGE_PIECE = 128 << 10;

    private final Connection connection;
    private final EmbeddedChannel codec;
    private final ByteBuf output = Unpooled.buffer(0);
    private byte[] buffer = {};
    private boolean ended;

    private HttpStream(Connection connection, ChannelHandler... handlers) {
        this.connection = connection;
        codec = new EmbeddedChannel(handlers);
        codec.config().setAllocator(new UnpooledByteBufAllocator(false, true));
    }

    static HttpStream toClient(Connection connection) {
        return new HttpStream(connection, new HttpServerCodec(limits(Head.MAX_BYTES)));
    }

    /** Returns a stream for one request with that method. */
    static HttpStream toServer(Connection connection, HttpMethod method) {
        var encoder = new HttpRequestEncoder() {
            // The target has a character for each byte that the client sent, which Netty would encode as UTF-8.
            @Override
            protected void encodeInitialLine(ByteBuf line, HttpRequest request) {
                line.writeCharSequence(
                        request.method() + " " + request.uri() + " " + request.protocolVersion() + "\r\n", ISO_8859_1);
            }
        };
        var decoder = new HttpResponseDecoder(limits(MAX_REPLY_HEAD)) {
            @Override
            protected boolean isContentAlwaysEmpty(HttpMessage reply) {
                return method.equals(HttpMethod.HEAD) || super.isContentAlwaysEmpty(reply);
            }
        };
        return new HttpStream(connection, encoder, decoder);
    }

    Connection connection() {
        return connection;
    }

    /** Reads nothing past the head. */
    HttpRequest request() throws IOException {
        Future<?> deadline = connection.stopReadingAfter(HEAD_LIMIT);
        try {
            feed(Head.read(connection.input(), Head.MAX_BYTES)
                    .orElseThrow(
                            () -> new Refusal(408, "no whole request came within " + HEAD_LIMIT.toSeconds() + " s")));
        } finally {
            deadline.cancel(false);
        }
        if (decoded() instanceof HttpRequest request && request.decoderResult().isSuccess()) {
            return request;
        }
        throw new Refusal(400, "this is not a valid HTTP request");
    }

    /** Reads nothing past the head either, because what follows may not be HTTP. */
    HttpResponse response() throws Refusal {
        try {
            feed(Head.read(connection.input(), MAX_REPLY_HEAD).orElseThrow(EOFException::new));
            return (HttpResponse) next();
        } catch (IOException e) {
            throw new Refusal(502, "the server gave no valid answer");
        }
    }

    /** Reads in large pieces, which only a few connections at a time can afford. */
    void readInBulk() {
        buffer = new byte[LARGE_PIECE];
    }

    /** Reads past any informational replies. */
    HttpResponse finalResponse() throws IOException {
        HttpResponse response = response();
        while (response.status().codeClass() == HttpStatusClass.INFORMATIONAL) {
            var _ = readText(0);
            response = response();
        }
        return response;
    }

    /** Reads the body of a reply whose head has been read. */
    String readText(int maxBytes) throws IOException {
        var text = new ByteArrayOutputStream();
        HttpContent part;
        do {
            part = nextOfReply();
            text.writeBytes(ByteBufUtil.getBytes(part.content()));
            part.release();
            if (text.size() > maxBytes) {
                throw new Refusal(502, "the server's answer is longer than " + maxBytes + " bytes, which is the limit");
            }
        } while (!(part instanceof LastHttpContent));
        return text.toString(UTF_8);
    }

    HttpObject next() throws IOException {
        buffer = buffer.length > 0 ? buffer : new byte[8 << 10];
        while (true) {
            HttpObject part = decoded();
            if (part != null && part.decoderResult().isSuccess()) {
                return part;
            }
            if (part != null || ended) {
                throw new EOFException("the message is malformed or cut short");
            }
            int count = connection.input().read(buffer);
            if (count < 0) {
                end();
            } else {
                feed(Arrays.copyOf(buffer, count));
            }
        }
    }

    /** Only one thread at a time may send. */
    void send(HttpObject part) throws IOException {
        encode(part);
        connection.write(output.array(), output.readableBytes());
        output.clear();
    }

    private HttpContent nextOfReply() throws Refusal {
        try {
            return (HttpContent) next();
        } catch (IOException cutShort) {
            throw new Refusal(502, "the server's answer was cut short");
        }
    }

    private synchronized void feed(byte[] bytes) {
        codec.writeInbound(Unpooled.wrappedBuffer(bytes));
    }

    /** Signals the end of input, which ends a reply that has no length. */
    private synchronized void end() {
        ended = true;
        codec.pipeline().fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
    }

    private synchronized @Nullable HttpObject decoded() {
        return codec.readInbound();
    }

    private synchronized void encode(HttpObject part) {
        codec.writeOutbound(part);
        for (ByteBuf piece; (piece = codec.readOutbound()) != null; piece.release()) {
            output.writeBytes(piece);
        }
    }

    private static HttpDecoderConfig limits(int bytes) {
        return new HttpDecoderConfig()
                .setMaxInitialLineLength(bytes)
                .setMaxHeaderSize(bytes)
                .setMaxChunkSize(LARGE_PIECE);
    }
}
