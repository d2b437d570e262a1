package sandvault.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameEncoder;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Netty writes the server's frames and reads the client's. */
class WebSocketRedactorTest {
    private static final String KEY = "sk-secret";

    @Property(seed = "21", tries = 200)
    void aKeyIsHiddenHoweverAMessageIsFragmented(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        String message = "x".repeat(random.nextBoolean() ? random.nextInt(200) : 32_760 * random.nextInt(4)) + KEY
                + "sk-" + KEY + "sk";
        var server = new EmbeddedChannel(new WebSocket13FrameEncoder(false));
        int cut = message.length() - random.nextInt(24);
        server.writeOutbound(
                new TextWebSocketFrame(false, 0, message.substring(0, cut)),
                new PingWebSocketFrame(Unpooled.copiedBuffer(KEY, ISO_8859_1)),
                new ContinuationWebSocketFrame(true, 0, message.substring(cut)));
        var sent = new ByteArrayOutputStream();
        for (ByteBuf bytes; (bytes = server.readOutbound()) != null; bytes.release()) {
            sent.writeBytes(ByteBufUtil.getBytes(bytes));
        }
        var client = new EmbeddedChannel(
                new WebSocket13FrameDecoder(false, false, 1 << 20), new WebSocketFrameAggregator(1 << 20));

        new WebSocketRedactor(new ByteArrayInputStream(sent.toByteArray()), new Redactor(KEY))
                .copyTo(frame -> client.writeInbound(Unpooled.wrappedBuffer(frame)));

        assertThat(client.<PingWebSocketFrame>readInbound().content().toString(ISO_8859_1))
                .isEqualTo("*********");
        assertThat(client.<TextWebSocketFrame>readInbound().text()).isEqualTo(message.replace(KEY, "*********"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"c10161", "81810000000061", "817f8000000000000000", "897e0100", "810561"})
    void aFrameThatIsCompressedMaskedOversizedOrCutShortEndsTheConnection(String hex) {
        var frames =
                new WebSocketRedactor(new ByteArrayInputStream(HexFormat.of().parseHex(hex)), new Redactor(KEY));
        var passed = new ArrayList<byte[]>();

        assertThatThrownBy(() -> frames.copyTo(passed::add)).isInstanceOf(IOException.class);
        assertThat(passed).isEmpty();
    }
}
