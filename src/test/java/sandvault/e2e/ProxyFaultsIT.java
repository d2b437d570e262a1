package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Requests that a proxy easily gets wrong, and servers that misbehave. */
@EndToEnd
@LinuxOnly("it needs network namespaces")
class ProxyFaultsIT extends OnInternet {
    private static final String KEY = "sk-made-up-for-this-test";

    @Test
    void everySpellingOfTheLoopbackReachesTheSessionsServerAndNeverTheHosts() {
        String script = """
                for host in 0.0.0.0 0 127.1 127.0.0.2 2130706433 localhost app.localhost '[::ffff:127.0.0.1]' '[::]'; do
                    for tunnel in '' --proxytunnel; do curl -fsg --noproxy '' $tunnel "http://$host:8000/who" || echo refused; done
                done | sort | uniq -c | tr -d ' '
                """;
        String serve =
                "mkdir -p $1 && cd $1 && echo $2 >who && { python3 -m http.server 8000 >/dev/null 2>&1 & } && until curl -fs localhost:8000/who; do sleep 0.1; done; ";
        try (Running host = internet.near
                .enter(user.outside(serve + "cat; kill $!", user.home().resolve("served"), "host"))
                .start()
                .awaitOut("host")) {
            inside("--allow allowed.test", script).run().assertOut("18refused\n");
            inside(
                            "--allow allowed.test",
                            serve + script + "python3 -c \"$3\"",
                            "/tmp/served",
                            "own",
                            "import urllib.request; print(urllib.request.urlopen('http://0.0.0.0:8000/who').read().decode().strip())")
                    .run()
                    .assertPrints("own", "18own", "own");
            host.finish();
        }
    }

    @Test
    void tunnelsWhoseServerIgnoresTheirEndLeaveRoomForOthers() {
        String program = """
                import os, socket
                for _ in range(1100):
                    with socket.create_connection(("127.0.0.1", int(os.environ["SV_PROXY"]))) as proxy:
                        proxy.sendall(b"CONNECT allowed.test:9 HTTP/1.1\\r\\n\\r\\n")
                        assert b" 200 " in proxy.recv(999)
                """;

        inside(
                        "--allow allowed.test,allowed.test:9",
                        "python3 -c \"$1\" && curl -sS https://allowed.test/hello",
                        program)
                .run()
                .assertPrints("hello");
    }

    @Test
    void aQueryPastAsciiArrivesUnchangedInPlainHttpAndThroughAnApiKey() {
        withKey(
                        "http://allowed.test:7",
                        "for base in http://allowed.test:7 $URL; do curl -s -H \"x-api-key: $KEY\" \"$base/?q=éÅ\"; done")
                .run()
                .assertPrints("GET /?q=éÅ HTTP/1.1", "GET /?q=éÅ HTTP/1.1");
    }

    @Test
    void aResetIsNoCleanEndInPlainHttpOrThroughAnApiKey() {
        withKey(
                        "http://allowed.test",
                        "for base in http://allowed.test $URL; do curl -s -H \"x-api-key: $KEY\" $base/reset; echo $?; done")
                .run()
                .assertPrints("half", 18, "half", 18);
    }

    @Test
    void aWebSocketPassesThroughAnApiKeyWhichItNeverShows() {
        String program = """
                const socket = new WebSocket(process.env.URL.replace('http', 'ws'), { headers: { 'x-api-key': process.env.KEY } });
                socket.onopen = () => socket.send('ping');
                socket.onmessage = ({ data }) => { console.log(data); if (data === 'ping') process.exit(); };
                """;

        withKey("https://allowed.test", RecentNode.programs() + "/node -e \"$1\"", program)
                .run()
                .assertPrints("key " + "*".repeat(KEY.length()), "ping");

        assertThat(internet.seen()).containsExactly("websocket " + KEY);
    }

    @Test
    void aRefusalNamesThePresetThatCompletesTheOneInForce() {
        Result result = inside("--allow @go,@maven", "curl -s http://storage.googleapis.com; curl -s http://github.com")
                .run();

        assertThat(result.out())
                .containsSubsequence("`sv allow @go-downloads --session", "`sv allow @gradle-wrapper --session");
        result.assertOneMessage("`sv allow @go-downloads @gradle-wrapper`");
    }

    /** The tests' Node.js does not warn, so this emits the warning as the undici of Node.js 22 does. */
    @Test
    void nodeKeepsItsOptionsAndAllWarningsButThatAboutTheProxy() {
        user.settings("env.set.NODE_OPTIONS = '--title=mine'");
        String program =
                "process.emitWarning('proxy', { code: 'UNDICI-EHPA' }); process.emitWarning('other'); console.log(process.title)";

        Result result = inside("--allow allowed.test", RecentNode.programs() + "/node -e \"$1\"", program)
                .run()
                .assertOut("mine\n");

        assertThat(result.err()).contains("Warning: other").doesNotContain("UNDICI");
    }

    @ParameterizedTest
    @CsvSource({"'', true", "env.set.ENABLE_TOOL_SEARCH = 'auto', auto"})
    void claudeKeepsItsToolSearchBehindAnApiKey(String setting, String value) {
        Path program = user.writeProgram(user.workspace().resolve(Scratch.name()), "echo $ENABLE_TOOL_SEARCH");
        user.settings(setting + "\nkeys.anthropic.env = 'REAL'\nagents.claude.command = '" + program + "'");

        assertThat(internet.enter(user.sv("--no-snapshot", "claude"))
                        .env("REAL", KEY)
                        .output())
                .isEqualTo(value);
    }

    private Command withKey(String upstream, String script, Object... arguments) {
        user.settings("keys.far = { env = 'REAL', upstream = '" + upstream
                + "', header = 'x-api-key', key_variable = 'KEY', url_variable = 'URL' }");
        return inside("--allow allowed.test,allowed.test:7", script, arguments).env("REAL", KEY);
    }
}
