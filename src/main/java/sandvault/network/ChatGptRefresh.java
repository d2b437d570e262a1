package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Future;
import sandvault.os.Failure;
import sandvault.os.Json;
import sandvault.policy.Destination;
import sandvault.policy.Network;
import sandvault.session.VaultContext;

/** Exchanges a refresh token for a new login, with the request that Codex itself makes. */
record ChatGptRefresh(VaultContext context) {
    private static final String HOST = "auth.openai.com";

    /** Codex's public OAuth client, to which the tokens were issued. */
    private static final String CLIENT = "app_EMoamEEZ73f0CkXaXp7hrann";

    private static final Duration LIMIT = Duration.ofSeconds(30);
    private static final int MAX_ANSWER_BYTES = 64 << 10;

    ChatGptLogin of(ChatGptLogin login) throws IOException {
        byte[] body = Json.line(Json.object(
                        "client_id", CLIENT, "grant_type", "refresh_token", "refresh_token", login.refreshToken))
                .getBytes(UTF_8);
        var request = new DefaultFullHttpRequest(
                HttpVersion.HTTP_1_1, HttpMethod.POST, "/oauth/token", Unpooled.wrappedBuffer(body));
        request.headers()
                .set("Host", HOST)
                .set("User-Agent", "sandvault")
                .set("Content-Type", "application/json")
                .set("Content-Length", body.length)
                .set("Connection", "close");
        Dialer dialer = Dialer.of(context, Network.OPEN);
        try (Connection connection =
                dialer.tunnel(dialer.route(Destination.parse(HOST, 443).orElseThrow()), true)) {
            Future<?> deadline = connection.stopReadingAfter(LIMIT);
            try {
                HttpStream server = HttpStream.toServer(connection, HttpMethod.POST);
                server.send(request);
                requireSuccess(server.response().status().code());
                return login.refreshedBy(server.readText(MAX_ANSWER_BYTES));
            } finally {
                deadline.cancel(false);
            }
        }
    }

    private void requireSuccess(int status) {
        if (status == 400 || status == 401) {
            throw new Failure(HOST + " no longer accepts the login. Sign in again, and run `"
                    + context.vault().command("key set codex") + "` on the host.");
        }
        if (status != 200) {
            throw new Failure(HOST + " answered the refresh with status " + status + ".");
        }
    }
}
