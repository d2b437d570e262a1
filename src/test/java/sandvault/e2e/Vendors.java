package sandvault.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.Base64;
import java.util.List;

/** Stands in for the services behind the subscriptions, under their real names, behind a proxy on the loopback. */
final class Vendors implements AutoCloseable {
    /** Each credential of the stand-ins ends with this. */
    static final String MARK = "real-secret";

    static final String CLAUDE_TOKEN = "sk-ant-oat01-" + MARK;
    static final String API_KEY = "sk-ant-api03-" + MARK;
    static final String COPILOT_TOKEN = "github_pat_" + MARK;

    /** As {@code codex login} writes it. The access token has expired, and the refresh token works once. */
    static final String CHATGPT_LOGIN = """
            {
              "auth_mode": "chatgpt",
              "OPENAI_API_KEY": null,
              "tokens": {
                "id_token": "%1$s",
                "access_token": "%1$s",
                "refresh_token": "refresh-0-real-secret",
                "account_id": "account-1"
              },
              "last_refresh": "2020-01-01T00:00:00Z"
            }
            """.formatted("e30."
            + base64("{\"https://api.openai.com/auth\":{\"chatgpt_account_id\":\"account-1\"}}") + "." + MARK);

    private final Path folder = Scratch.folderIn(Machine.CURRENT.softwareFolder());
    private final Running server;

    Vendors(Namespace network, ModelServer model) {
        Command.sh("""
                new='openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes'
                $new -subj /CN=company -keyout ca-key.pem -out ca.pem
                $new -subj /CN=service -keyout key.pem -out leaf.pem -CA ca.pem -CAkey ca-key.pem -addext basicConstraints=CA:FALSE \\
                    -addext subjectAltName=DNS:api.anthropic.com,DNS:chatgpt.com,DNS:auth.openai.com,DNS:api.github.com,DNS:api.githubcopilot.com
                """).in(folder).output();
        // The script lies apart, as sessions can read the certificate's folder.
        Path script =
                Scratch.write(Scratch.folder().resolve("vendors.js"), "rw-------", Scratch.resource("vendors.js"));
        server = network.enterNetwork(Command.of("node", script, model.url(), CLAUDE_TOKEN, API_KEY, COPILOT_TOKEN)
                        .in(folder)
                        .env("PATH", System.getenv("PATH")))
                .start()
                .awaitOut("\n");
    }

    static String credential(RealAgent agent) {
        return switch (agent) {
            case CLAUDE -> CLAUDE_TOKEN;
            case CODEX -> CHATGPT_LOGIN;
            case COPILOT -> COPILOT_TOKEN;
            default -> throw new IllegalArgumentException(agent + " has no subscription that stays outside");
        };
    }

    Command reachedBy(Command command) {
        return command.env("HTTPS_PROXY", proxy())
                .env("SSL_CERT_FILE", authority())
                .env("NODE_EXTRA_CA_CERTS", authority());
    }

    /** The same, as words before a shell's command. */
    String variables() {
        return "HTTPS_PROXY=" + proxy() + " SSL_CERT_FILE=" + authority() + " NODE_EXTRA_CA_CERTS=" + authority();
    }

    /** For each request so far: the status, the host with the path, and the credential. */
    List<String> seen() {
        return server.out().lines().skip(1).toList();
    }

    @Override
    public void close() {
        server.close();
    }

    private String proxy() {
        return server.out().lines().findFirst().orElseThrow();
    }

    private Path authority() {
        return folder.resolve("ca.pem");
    }

    private static String base64(String text) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
    }
}
