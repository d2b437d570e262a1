package sandvault.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The gateway to GitHub with a server, a token command or a session that misbehaves. */
@EndToEnd
class GitHubFaultsIT {
    private static final String TOKEN = "made-up-token-" + Scratch.name();
    private static final String API = """
            set -- $SV_GITHUB; placeholder=$2 socket=$3
            api() { path=$1; shift; curl -s --unix-socket $socket -H "Authorization: token $placeholder" "$@" http://127.0.0.1/repos/acme/app$path; }
            """;

    @AutoClose
    private static HostUser user;

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private final List<String> seen = new CopyOnWriteArrayList<>();
    private HttpServer server;

    @BeforeAll
    static void install() {
        user = HostUser.create().install();
    }

    @BeforeEach
    void startServer() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            seen.add(exchange.getRequestMethod() + " "
                    + exchange.getRequestHeaders().getFirst("Authorization"));
            if (!path.endsWith("/silent")) {
                exchange.sendResponseHeaders(path.endsWith("/expired") ? 401 : 200, 0);
                exchange.getResponseBody().write(TOKEN.getBytes(UTF_8));
                exchange.close();
            }
        });
        server.start();
        settings("command = ['echo', '" + TOKEN + "']");
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    @Test
    void everyWriteThatWentOutIsOnRecordAfterAKill() {
        try (Running session = user.inside(
                        API + "for i in 1 2 3 4 5; do api /issues -d {} >/dev/null; done; echo sent; cat")
                .start()
                .awaitOut("sent")) {
            session.signal("KILL").finish();
        }
        user.awaitNoSession();

        assertThat(seen).hasSize(5);
        assertThat(SessionLog.latest(user).json().get("github")).hasSize(5);
    }

    @Test
    void requestsThatNobodyWaitsForAnyMoreFreeTheGateway() {
        user.inside(
                        API
                                + "for i in $(seq 16); do api /contents/silent -m 3 & done; wait; api /contents/a -m 40 -o /dev/null -w '%{http_code}\\n'")
                .run()
                .assertPrints(200);

        assertThat(seen).hasSize(17);
    }

    @Test
    void aTokenWithAUserNameIsHiddenWithoutIt() {
        settings("env = 'SOURCE'\n[env]\npass = ['COPY']");

        user.inside(API + "api /contents/a; echo \" ran $COPY\"")
                .env("SOURCE", "name:" + TOKEN)
                .env("COPY", TOKEN)
                .run()
                .assertOut("*".repeat(TOKEN.length()) + " ran \n");

        assertThat(seen).containsExactly("GET Bearer " + TOKEN);
    }

    @Test
    void aLaterRunOfTheCommandHasNoTerminalAndEndsWithTheSession() throws IOException {
        Path runs = user.home().resolve("runs");
        user.writeProgram(user.home().resolve("get-token"), """
                if (: </dev/tty) 2>/dev/null; then echo terminal; else echo "none $$"; fi >>~/runs
                [ "$(wc -l <~/runs)" -eq 1 ] || exec sleep 100
                echo made-up-token
                """);
        settings("command = ['~/get-token']");
        Path script = user.write(
                user.workspace().resolve("ask"),
                API
                        + "api /contents/expired -m 3; echo \"status $(api /contents/a -m 20 -o /dev/null -w '%{http_code}')\"");

        try (var terminal = new Terminal(user)) {
            terminal.type("sv shell -- sh " + script).await("status 200").awaitPrompt();
        }

        List<String> lines = Files.readAllLines(runs);
        assertThat(lines).hasSize(2).startsWith("terminal").last().asString().startsWith("none ");
        assertThat(ProcessHandle.of(Long.parseLong(lines.getLast().substring("none ".length()))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HTTP/1.1 103 Early Hints;;HTTP/1.1 200 OK  | acme/other
            HTTP/1.1 200 OK;Content-Encoding: gzip     | compressed its reply unasked
            """)
    void theLookupBeforeAMutationReadsOnlyAFinalAndPlainReply(String head, String refusal) throws IOException {
        String mutation = "{\"query\":\"mutation{closeIssue(input:{issueId:\\\"1\\\"}){clientMutationId}}\"}";
        String node = "{\"data\":{\"node\":{\"nameWithOwner\":\"acme/other\"}}}";
        try (var raw = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            settings(raw.getLocalPort(), "command = ['echo', '" + TOKEN + "']");
            var _ = threads.submit(() -> {
                try (Socket gateway = raw.accept()) {
                    gateway.getOutputStream()
                            .write((head + ";Content-Length: " + node.length() + ";;" + node)
                                    .replace(";", "\r\n")
                                    .getBytes(UTF_8));
                    return gateway.getInputStream().readAllBytes();
                }
            });

            assertThat(user.inside(
                                    API
                                            + "curl -s --unix-socket $socket -H \"Authorization: token $placeholder\" -d @- http://127.0.0.1/graphql")
                            .stdin(mutation)
                            .output())
                    .contains(refusal);
        }
    }

    private void settings(String more) {
        settings(server.getAddress().getPort(), more);
    }

    private static void settings(int port, String more) {
        user.settings("[github]\nurl = 'http://127.0.0.1:%d'\norigin = 'acme/app'\n%s".formatted(port, more));
    }
}
