package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;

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
        String problem = ("SandVault: " + getMessage()).replaceAll("[^ -~]", "?");
        String body = (problem + ". " + advice).strip() + "\n";
        // The status line carries the problem, because most clients show only that line when a tunnel is refused.
        String head = "HTTP/1.1 " + status + " " + problem + "\r\n"
                + (status == 407 ? "Proxy-Authenticate: Basic realm=\"SandVault\"\r\n" : "")
                + "Content-Type: text/plain\r\nConnection: close\r\nContent-Length: " + body.getBytes(UTF_8).length
                + "\r\n\r\n";
        client.write((head + body).getBytes(UTF_8));
        client.linger();
    }
}
