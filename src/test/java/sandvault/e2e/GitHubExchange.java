package sandvault.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.GZIPOutputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** One request to {@link GitHubServer} and its response. It remembers what passed, for the test to inspect. */
final class GitHubExchange {
    private static final int LARGEST_KEPT_BODY = 256 * 1024;

    enum Credentials {
        NONE,
        VALID,
        INVALID
    }

    private final HttpExchange http;
    private final String token;
    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
    private final AtomicLong bodyLength = new AtomicLong();
    private volatile int status;

    /** The token is the one that is valid when the request arrives. */
    GitHubExchange(HttpExchange http, String token) {
        this.http = http;
        this.token = token;
    }

    String method() {
        return http.getRequestMethod();
    }

    URI target() {
        return http.getRequestURI();
    }

    /** Decoded. */
    String path() {
        return target().getPath();
    }

    Map<String, String> query() {
        var parameters = new LinkedHashMap<String, String>();
        for (String pair : requireNonNullElse(target().getRawQuery(), "").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2) {
                parameters.put(URLDecoder.decode(parts[0], UTF_8), URLDecoder.decode(parts[1], UTF_8));
            }
        }
        return parameters;
    }

    /** Empty if absent. Repeated headers are joined, so that a second Authorization header spoils the first. */
    String header(String name) {
        return http.getRequestHeaders().containsKey(name)
                ? String.join(", ", http.getRequestHeaders().get(name))
                : "";
    }

    /** Without the port. */
    String host() {
        return header("Host").replaceFirst(":\\d+$", "");
    }

    /** Git and LFS take the token only by Basic authentication. */
    Credentials gitCredentials() {
        String authorization = header("Authorization");
        if (authorization.isEmpty()) {
            return Credentials.NONE;
        }
        if (!authorization.matches("(?i)Basic [a-z0-9+/]+=*")) {
            return Credentials.INVALID;
        }
        String login = new String(Base64.getDecoder().decode(authorization.substring("Basic ".length())), UTF_8);
        return login.substring(login.indexOf(':') + 1).equals(token) ? Credentials.VALID : Credentials.INVALID;
    }

    Credentials apiCredentials() {
        String[] words = header("Authorization").split(" ", 2);
        boolean valid = words.length == 2 && words[0].matches("(?i)token|Bearer") && words[1].equals(token);
        return valid ? Credentials.VALID : gitCredentials();
    }

    void copyBodyTo(OutputStream out) throws IOException {
        byte[] buffer = new byte[65536];
        for (int count; (count = http.getRequestBody().read(buffer)) >= 0; ) {
            if (bodyLength.addAndGet(count) <= LARGEST_KEPT_BODY) {
                kept.write(buffer, 0, count);
            }
            out.write(buffer, 0, count);
            out.flush();
        }
    }

    /** The body as a JSON object, which is empty if there is no body. */
    Map<String, Object> json() throws IOException {
        var body = new ByteArrayOutputStream();
        copyBodyTo(body);
        try {
            return body.size() == 0
                    ? Map.of()
                    : JsonMapper.shared().readValue(body.toByteArray(), new TypeReference<Map<String, Object>>() {});
        } catch (JacksonException _) {
            throw new GitHubRefusal(400, "Problems parsing JSON");
        }
    }

    GitHubExchange with(String responseHeader, String value) {
        http.getResponseHeaders().add(responseHeader, value);
        return this;
    }

    /** Starts a response of the given length: 0 means chunked, and -1 means no body. */
    OutputStream start(int code, long length) throws IOException {
        status = code;
        http.sendResponseHeaders(code, length);
        return http.getResponseBody();
    }

    void reply(int code, String type, byte[] body) throws IOException {
        // Closing on an unread request would reset the connection, and the client might miss the response.
        copyBodyTo(OutputStream.nullOutputStream());
        with("Content-Type", type);
        if (body.length == 0 || method().equals("HEAD")) {
            start(code, -1).close();
        } else {
            start(code, body.length).write(body);
        }
    }

    void replyText(int code, String text) throws IOException {
        reply(code, "text/plain; charset=utf-8", text.getBytes(UTF_8));
    }

    /** Compressed if the client accepts that, so a proxy that reads responses has to cope. */
    void replyJson(int code, Object value) throws IOException {
        byte[] body = JsonMapper.shared().writeValueAsBytes(value);
        if (header("Accept-Encoding").contains("gzip")) {
            var compressed = new ByteArrayOutputStream();
            try (var gzip = new GZIPOutputStream(compressed)) {
                gzip.write(body);
            }
            body = compressed.toByteArray();
            with("Content-Encoding", "gzip");
        }
        reply(code, "application/json; charset=utf-8", body);
    }

    /** What has passed so far. */
    GitHubServer.Request snapshot() {
        var headers = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        http.getRequestHeaders().keySet().forEach(name -> headers.put(name, header(name)));
        long length = bodyLength.get();
        String body = length <= LARGEST_KEPT_BODY ? kept.toString(UTF_8) : "";
        return new GitHubServer.Request(host(), method(), target().toString(), headers, body, length, status);
    }
}
