package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sandvault.os.Failure;
import sandvault.os.Json;

/** The two tokens of a sign-in to ChatGPT. This is not a record, because a record's toString would show them. */
final class ChatGptLogin {
    static final String ACCOUNT_HEADER = "ChatGPT-Account-Id";

    final String accessToken;
    final String refreshToken;

    ChatGptLogin(String accessToken, String refreshToken) {
        this.accessToken = accessToken;
        this.refreshToken = refreshToken;
    }

    /** Reads the file that {@code codex login} writes. */
    static ChatGptLogin ofAuthFile(String text) throws IOException {
        Map<String, Object> file = Json.read(text).orElseThrow(() -> new Failure("stdin is not valid JSON."));
        if (!(file.get("tokens") instanceof Map<?, ?> tokens)) {
            throw new Failure("this auth.json holds no sign-in to ChatGPT."
                    + (file.get("OPENAI_API_KEY") instanceof String ? " Its API key is for `sv key set openai`." : ""));
        }
        var login = new ChatGptLogin(
                token(tokens.get("access_token"), "the access_token in auth.json"),
                token(tokens.get("refresh_token"), "the refresh_token in auth.json"));
        Optional<String> account = accountOf(login.accessToken);
        if (account.isEmpty() || (tokens.get("account_id") instanceof String chosen && !chosen.equals(account.get()))) {
            throw new Failure("the access_token in auth.json does not name the file's ChatGPT account. Sign in again.");
        }
        return login;
    }

    /** Reads the answer to a refresh, which need not replace the refresh token. */
    ChatGptLogin refreshedBy(String answer) throws IOException {
        Map<String, Object> tokens = Json.read(answer).orElse(Map.of());
        return new ChatGptLogin(
                token(tokens.get("access_token"), "the new access token"),
                token(
                        tokens.get("refresh_token") instanceof String next ? next : refreshToken,
                        "the new refresh token"));
    }

    /** Returns the account that an access token names. The token is a JWT, and only the service checks its signature. */
    static Optional<String> accountOf(String accessToken) {
        String[] parts = accessToken.split("\\.", -1);
        try {
            String claims =
                    parts.length == 3 ? new String(Base64.getUrlDecoder().decode(parts[1]), UTF_8) : "";
            return Json.read(claims).orElse(Map.of()).get("https://api.openai.com/auth") instanceof Map<?, ?> auth
                            && auth.get("chatgpt_account_id") instanceof String id
                            && id.matches("[\\w-]+")
                    ? Optional.of(id)
                    : Optional.empty();
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }

    List<String> lines() {
        return List.of(accessToken, refreshToken);
    }

    private static String token(@Nullable Object value, String source) throws IOException {
        return Secret.read(
                new ByteArrayInputStream((value instanceof String text ? text : "").getBytes(UTF_8)), source);
    }
}
