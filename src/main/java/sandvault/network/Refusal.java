package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import sandvault.os.Json;

/** An error response that the proxy itself sends. */
final class Refusal extends IOException {
    private final int status;
    private final String advice;

    Refusal(int status, String problem) {
        this(status, problem, "");
    }

    Refusal(int status, String problem, String advice) {
        super(problem);
        this.status = status;
        this.advice = advice;
    }

    void sendTo(Connection client) throws IOException {
        send(client, "text/plain", text() + "\n");
    }

    /** In the form in which gh and Git LFS look for a server's message. */
    void sendAsJsonTo(Connection client) throws IOException {
        send(client, "application/json", Json.line(Json.object("message", text())));
    }

    private String problem() {
        return ("SandVault: " + getMessage()).replaceAll("[^ -~]", "?");
    }

    private String text() {
        return (problem() + ". " + advice).strip();
    }

    private void send(Connection client, String type, String body) throws IOException {
        // The status line carries the problem, because most clients show only that line when a tunnel is refused.
        String head = "HTTP/1.1 " + status + " " + problem() + "\r\n"
                + (status == 407 ? "Proxy-Authenticate: Basic realm=\"SandVault\"\r\n" : "")
                + "Content-Type: " + type + "\r\nConnection: close\r\nContent-Length: " + body.getBytes(UTF_8).length
                + "\r\n\r\n";
        client.write((head + body).getBytes(UTF_8));
        client.linger();
    }
}
