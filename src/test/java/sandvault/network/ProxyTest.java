package sandvault.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The proxy on the loopback, before a server that says what a test tells it to. */
class ProxyTest {
    private static final String ESTABLISHED = "HTTP/1.1 200 Connection established\r\n\r\n";
    private static final String UPGRADE = "Connection: Upgrade\r\nUpgrade: websocket\r\n\r\n";

    @AutoClose
    private final Listeners listeners = new Listeners(() -> {});

    @AutoClose
    private final ServerSocket server = new ServerSocket(0, 2048, InetAddress.ofLiteral("127.0.0.1"));

    private final String listed = "127.0.0.1:" + server.getLocalPort();
    private final int port;

    ProxyTest() throws IOException {
        var dialer = new Dialer(Resolver.SYSTEM, Optional.empty(), Optional.empty(), null);
        var proxy = new Proxy(
                new Gateway(List.of(), ConnectionFilterTest.filter(dialer, List.of(listed)), dialer),
                Optional.empty(),
                (_, _) -> Optional.empty(),
                Optional.empty());
        port = listeners.onLoopback(0, proxy).socket().getLocalPort();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CONNECT 127.0.0.1:1 HTTP/1.1         | 403
            CONNECT 127.0.0.1 HTTP/1.1           | 400
            CONNECT user@LISTED HTTP/1.1         | 400
            GET http://LISTED@a.invalid/ HTTP/1.1 | 400
            GET https://LISTED/ HTTP/1.1         | 400
            TRACE http://LISTED/ HTTP/1.1        | 405
            GET /anthropic HTTP/1.1              | 404
            nonsense                             | 400
            """)
    void aBadRequestGetsItsStatus(String line, int status) throws IOException {
        try (Socket client = send(line.replace("LISTED", listed) + "\r\n\r\n")) {
            assertThat(rest(client)).startsWith("HTTP/1.1 " + status + " SandVault: ");
        }
    }

    @Test
    void oversizedHeadersAreRefusedBeforeTheyEnd() throws IOException {
        try (Socket client = send("GET http://" + listed + "/ HTTP/1.1\r\n" + "A: b\r\n".repeat(3000))) {
            assertThat(rest(client)).startsWith("HTTP/1.1 431");
        }
    }

    @Test
    void aStalledClientIsSentAway() throws IOException {
        try (Socket client = send("GET http://" + listed)) {
            assertThat(rest(client)).startsWith("HTTP/1.1 408");
        }
    }

    @Test
    void pastTheLimitAConnectionIsRefusedAndLaterOnesAreServedAgain() throws IOException {
        var held = new ArrayList<Socket>();
        try {
            while (held.size() < 2 * Listeners.MAX_CONNECTIONS) {
                held.add(send("CONNECT " + listed + " HTTP/1.1\r\n\r\n"));
                held.add(server.accept());
            }
            try (Socket client = send("CONNECT " + listed + " HTTP/1.1\r\n\r\n")) {
                assertThat(rest(client)).startsWith("HTTP/1.1 503").contains("1024");
            }
        } finally {
            for (Socket socket : held) {
                socket.close();
            }
        }
        String reply = "";
        for (int tries = 0; tries < 1000 && !reply.contains(" 403 "); tries++) {
            try (Socket client = send("CONNECT 127.0.0.1:1 HTTP/1.1\r\n\r\n")) {
                reply = rest(client);
            }
        }
        assertThat(reply).startsWith("HTTP/1.1 403");
    }

    @Test
    void aTunnelCarriesEarlyBytesAndAReplyAfterAHalfClose() throws IOException {
        try (Socket client = send("CONNECT " + listed + " HTTP/1.1\r\n\r\n\u0016early\n\n")) {
            try (Socket far = server.accept()) {
                far.setSoTimeout(30_000);
                assertThat(far.getInputStream().read()).isEqualTo(0x16);
                client.shutdownOutput();
                assertThat(rest(far)).isEqualTo("early\n\n");
                far.getOutputStream().write("late".getBytes(UTF_8));
            }
            assertThat(rest(client)).startsWith("HTTP/1.1 200").endsWith("\r\n\r\nlate");
        }
    }

    @Test
    void oneRequestPassesWithTheHostThatWasJudgedAndNoSecond() throws IOException {
        String request = "POST http://" + listed
                + "?q HTTP/1.1\r\nHost: other.invalid\r\nProxy-Authorization: x\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nbody\r\n0\r\n\r\n";
        try (Socket client = send(request + "GET /second HTTP/1.1\r\n\r\n")) {
            client.shutdownOutput();
            try (Socket far = server.accept()) {
                assertThat(rest(far))
                        .startsWith("POST /?q HTTP/1.1")
                        .contains("Host: " + listed, "body")
                        .doesNotContain("other", "Proxy", "second");
                far.getOutputStream()
                        .write("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.0 200 OK\r\n\r\nno length".getBytes(UTF_8));
            }
            assertThat(rest(client))
                    .containsSubsequence("100 Continue", "200 OK", "Connection: close")
                    .endsWith("\r\n\r\n9\r\nno length\r\n0\r\n\r\n");
        }
    }

    @Test
    void theTrailersOfARequestAreLeftOut() throws IOException {
        try (Socket client = send(
                        "POST http://" + listed
                                + "/ HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nbody\r\n0\r\nX-Late: unchecked\r\n\r\n");
                Socket far = server.accept()) {
            client.shutdownOutput();
            assertThat(rest(far)).endsWith("\r\nbody\r\n0\r\n\r\n");
        }
    }

    @Test
    void theReplyToHeadHasNoBodyToWaitFor() throws IOException {
        try (Socket client = send("HEAD http://" + listed + "/ HTTP/1.1\r\n\r\n");
                Socket far = server.accept()) {
            far.getOutputStream().write("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\n".getBytes(UTF_8));

            assertThat(rest(client)).contains("Content-Length: 5").endsWith("\r\n\r\n");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"CONNECT LISTED", "GET http://LISTED/"})
    void connectionsWhoseServerIgnoresTheirEndGiveWayToNewOnes(String line) throws IOException {
        var deaf = new ArrayList<Socket>();
        try (Socket lasting = send("CONNECT " + listed + " HTTP/1.1\r\n\r\n");
                Socket far = server.accept()) {
            server.setSoTimeout(30_000);
            while (deaf.size() < Listeners.MAX_CONNECTIONS + 76) {
                try (Socket client = send(line.replace("LISTED", listed) + " HTTP/1.1\r\n\r\n")) {
                    deaf.add(server.accept());
                    // Closing with input unread would be a reset.
                    client.getInputStream().skipNBytes(line.startsWith("CONNECT") ? ESTABLISHED.length() : 0);
                }
            }

            write(far, "still here");
            far.shutdownOutput();
            assertThat(rest(lasting)).isEqualTo(ESTABLISHED + "still here");
        } finally {
            for (Socket socket : deaf) {
                socket.close();
            }
        }
    }

    @Test
    void theTargetArrivesByteForByte() throws IOException {
        // An é and an Å in UTF-8, a byte that is no UTF-8, and an escape.
        String target = "/\u00c3\u00a9?q=\u00c3\u0085\u00ff%C3";
        try (Socket client = send("GET http://" + listed + target + " HTTP/1.1\r\n\r\n");
                Socket far = server.accept()) {
            client.shutdownOutput();

            assertThat(rest(far)).startsWith("GET " + target + " HTTP/1.1\r\n");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"CONNECT LISTED", "GET http://LISTED/"})
    void aResetByTheServerIsNoCleanEnd(String line) throws IOException {
        try (Socket client = send(line.replace("LISTED", listed) + " HTTP/1.1\r\n\r\n")) {
            try (Socket far = server.accept()) {
                write(far, "HTTP/1.1 200 OK\r\n\r\nhalf");
                awaitText(client, "half");
                far.setSoLinger(true, 0);
            }

            assertThatThrownBy(() -> rest(client)).isInstanceOf(SocketException.class);
        }
    }

    @Test
    void aWebSocketIsCarriedBothWays() throws IOException {
        try (Socket client = send("GET http://" + listed + "/ HTTP/1.1\r\n" + UPGRADE);
                Socket far = server.accept()) {
            assertThat(awaitText(far, "\r\n\r\n")).contains("Upgrade: websocket", "Connection: Upgrade");
            write(far, "HTTP/1.1 101 Switching Protocols\r\n" + UPGRADE + "early");
            assertThat(awaitText(client, "early")).startsWith("HTTP/1.1 101").contains("Upgrade: websocket");

            write(client, "frame");
            client.shutdownOutput();
            assertThat(rest(far)).isEqualTo("frame");
        }
    }

    @Test
    void whereTheServerDeclinesAWebSocketNothingMorePasses() throws IOException {
        try (Socket client =
                        send("GET http://" + listed + "/ HTTP/1.1\r\n" + UPGRADE + "GET /second HTTP/1.1\r\n\r\n");
                Socket far = server.accept()) {
            awaitText(far, "\r\n\r\n");
            write(far, "HTTP/1.1 426 No\r\nContent-Length: 0\r\n\r\n");

            assertThat(rest(client)).startsWith("HTTP/1.1 426");
            assertThat(rest(far)).isEmpty();
        }
    }

    @Test
    void aSwitchThatWasNotAskedForIsRefused() throws IOException {
        try (Socket client =
                        send("GET http://" + listed + "/ HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\n\r\n");
                Socket far = server.accept()) {
            assertThat(awaitText(far, "\r\n\r\n")).doesNotContain("h2c");
            write(far, "HTTP/1.1 101 Switching Protocols\r\n" + UPGRADE);

            assertThat(rest(client)).startsWith("HTTP/1.1 502");
        }
    }

    private static void write(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    }

    /** Returns all that has come up to there. */
    private static String awaitText(Socket socket, String end) throws IOException {
        socket.setSoTimeout(30_000);
        var text = new StringBuilder();
        while (!text.toString().endsWith(end)) {
            int next = socket.getInputStream().read();
            assertThat(next).as("after %s", text).isNotNegative();
            text.append((char) next);
        }
        return text.toString();
    }

    private Socket send(String text) throws IOException {
        var socket = new Socket(server.getInetAddress(), port);
        write(socket, text);
        return socket;
    }

    private static String rest(Socket socket) throws IOException {
        socket.setSoTimeout(30_000);
        return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }
}
