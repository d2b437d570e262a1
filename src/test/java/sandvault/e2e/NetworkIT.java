package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EndToEnd
@LinuxOnly("the networks are namespaces")
class NetworkIT extends OnInternet {

    private static final String STATUS =
            "status() { curl -s -o /dev/null -w '%{http_code}%{http_connect}\\n' --noproxy '' \"$@\"; }; ";
    private static final String DIRECT = """
            curl -s --noproxy '*' --max-time 5 $1/hello || echo no tcp
            echo packet | socat -T 1 - UDP:$1:53 2>/dev/null | grep packet || echo no udp
            getent hosts secret.example || echo no name
            """;

    @Test
    void anOpenNetworkIsTheHosts() {
        inside("", DIRECT, Internet.FAR).run().assertPrints("hello", "packet", "no name");

        assertThat(internet.seen()).filteredOn("udp"::equals).hasSizeGreaterThan(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--offline", "--allow " + Internet.FAR})
    void inARestrictedOneNothingGoesDirect(String options) {
        inside(options, DIRECT, Internet.FAR).run().assertPrints("no tcp", "no udp", "no name");

        assertThat(internet.seen()).isEmpty();
    }

    @Test
    void listedHostsAnswerAndTheOthersAreNamedAtTheEnd() {
        Result result = inside(
                        "--allow allowed.test",
                        "curl -s http://allowed.test/hello https://ALLOWED.test./hello; curl -s http://other.test/hello; ! curl -s https://sub.allowed.test/hello http://allowed.test:8080/hello -o /dev/null -o /dev/null -f")
                .run();

        result.assertSuccess().assertOneMessage("refused other.test, sub.allowed.test, allowed.test:8080", "--allow");
        assertThat(result.lines()).hasSize(3).startsWith("hello", "hello");
        assertThat(result.lines().getLast()).contains("other.test:80 is not on the allow-list", "sv allow other.test");
        assertThat(internet.seen())
                .allMatch(line -> line.toLowerCase(Locale.ROOT).startsWith("get allowed.test"));
    }

    @Test
    void optionsAndSettingsAddUp() {
        user.settings("[network]\nallow = ['*.allowed.test', '@npm']");

        inside(
                        "--allow other.test:8080 --allow " + Internet.FAR,
                        STATUS + "for url; do status $url/hello; done; true",
                        "sub.allowed.test",
                        "allowed.test",
                        "other.test:8080",
                        "other.test",
                        Internet.FAR,
                        "https://allowed.test")
                .run()
                .assertSuccess()
                .assertOut("200000\n403000\n200000\n403000\n200000\n000403\n");
    }

    @Test
    void aVaultsOwnModeStands() {
        user.settings("network.allow = ['allowed.test']\n[vaults.default.network]\nmode = 'offline'");

        inside("", "curl -s allowed.test/hello || echo offline $HTTPS_PROXY")
                .env("HTTPS_PROXY", Internet.COMPANY_PROXY)
                .run()
                .assertPrints("offline");
        internet.enter(user.sv("-x", "shell", "--", "true")).run().assertRefused("-x is refused", "config.toml:3");
    }

    @Test
    void aLocalAddressHasToBeListedItself() {
        try (var _ = serveOnHost("0.0.0.0", 8000)) {
            String script =
                    STATUS + "for host in inward.test own.test localhost 127.0.0.1; do status $host:8000/hello; done";
            String names = "--allow inward.test:8000,own.test:8000,localhost:8000";

            inside(names, script).run().assertOut("403000\n".repeat(4)).assertOneMessage("inward.test:8000");
            inside(names + ",127.0.0.1:8000," + Internet.NEAR + ":8000", script + "; curl -s 127.0.0.1:8000/hello")
                    .run()
                    .assertPrints("200000", "200000", "200000", "200000", "hello");
        }
    }

    @ParameterizedTest
    @CsvSource({"--offline, 127.0.0.1", "--allow allowed.test, ::1"})
    void aPortOfTheHostIsReachedOnceItIsOpened(String options, String address) {
        try (var _ = serveOnHost(address, 8000)) {
            String script = "curl -s localhost:8000/hello || echo closed";

            inside(options, script).run().assertPrints("closed");
            inside(options + " --reach 8000", script).run().assertPrints("hello");
            user.settings("network.reach = [8000]");
            inside(options, script).run().assertPrints("hello");
        }
    }

    @ParameterizedTest
    @CsvSource({"--offline, 127.0.0.1", "--allow allowed.test, ::1"})
    void aServerInsideIsSeenOnceItIsPublished(String options, String address) {
        String script =
                "for port in 3000 3001; do python3 -m http.server --bind $1 -d $2 $port >/dev/null 2>&1 & done; "
                        + "until curl -fs localhost:3000 localhost:3001 --fail-early >/dev/null; do sleep 0.1; done; echo ready; cat";
        try (Running session = inside(options + " --publish 3000 --publish 3002", script, address, internet.files)
                .start()
                .awaitOut("ready")) {
            internet.enter(user.outside(
                            "curl -sZ --no-progress-meter '127.0.0.1:3000/hello?[1-3]'; for other in localhost:3001 localhost:3002 $1:3000; do curl -s $other || echo closed; done",
                            Internet.NEAR))
                    .run()
                    .assertPrints("hello", "hello", "hello", "closed", "closed", "closed");
            inside(options + " --publish 3000", "echo ran").run().assertRefused("3000", "in use");
            session.finish().assertSuccess().assertQuiet();
        }
    }

    @Test
    void anEditAppliesToARunningSessionAndABrokenOneKeepsTheList() {
        user.settings("network.allow = ['allowed.test']");
        Path steps = user.folderIn(user.workspace());
        String script = STATUS + """
                curl -sN allowed.test/stream >/dev/null &
                for step in 1 2 3; do
                    until [ -e $1/$step ]; do sleep 0.05; done
                    echo $step $(status allowed.test/hello) $(status other.test/hello)
                done
                wait
                """;
        try (Running session = inside("", script, steps).start()) {
            Await.until("the stream is open", () -> !internet.seen().isEmpty());
            user.write(steps.resolve("1"), "");
            session.awaitOut("1 200000 403000");
            user.settings("network.allow = ['other.test']");
            user.write(steps.resolve("2"), "");
            session.awaitOut("2 403000 200000");
            user.settings("network.allow = ['allowed.test'");
            user.write(steps.resolve("3"), "");

            session.awaitOut("3 403000 200000")
                    .finish()
                    .assertSuccess()
                    .assertErrContains("kept its old allow-list", "config.toml:1");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {Internet.COMPANY_PROXY, Internet.COMPANY_PROXY_IN_TLS})
    void theProxyGoesThroughTheCompanysAndKeepsItsPassword(String proxy) {
        Result result = inside("--allow behind-proxy.test,allowed.test,inward.test", """
                        curl -s http://behind-proxy.test/hello https://behind-proxy.test/hello https://allowed.test/hello
                        curl -fs http://other.test/hello || curl -fs http://inward.test/hello || env | grep -c staff
                        """)
                .env("http_proxy", proxy)
                .env("HTTPS_PROXY", proxy)
                .env("NO_PROXY", ".allowed.test")
                .run();

        result.assertOut("hello\nhello\nhello\n0\n").assertOneMessage("refused other.test, inward.test");
        assertThat(internet.seen())
                .filteredOn(line -> line.startsWith("company"))
                .containsExactly("company http://behind-proxy.test/hello", "company behind-proxy.test:443");
    }

    @Test
    void aRestrictedSessionBesideAWiderOneIsWarned() {
        try (Running wider =
                inside("--allow *.allowed.test", "echo ready; cat").start().awaitOut("ready")) {
            inside("--allow sub.allowed.test", "true").run().assertSuccess().assertOneMessage("wider", "--vault");
            inside("--allow *.test", "true").run().assertSuccess().assertQuiet();
            wider.finish();
        }
        try (Running open = inside("", "echo ready; cat").start().awaitOut("ready")) {
            inside("--offline", "true").run().assertSuccess().assertOneMessage("--vault");
            open.finish();
        }
        inside("--offline", "true").run().assertSuccess().assertQuiet();
    }

    @Test
    void aSessionWithinKeepsTheWayOutAndCannotWidenIt() {
        inside(
                        "--allow allowed.test",
                        "sv shell -- curl -s https://allowed.test/hello; sv --allow other.test shell -- true")
                .run()
                .assertOut("hello\n")
                .assertOneMessage("cannot change its network");
    }

    @Test
    void anAgentGetsItsOwnHosts() {
        user.settings("network.mode = 'allow-list'\n[agents.fetch]\ncommand = 'curl'\nhosts = ['allowed.test']");

        internet.enter(user.sv("fetch", "--", "-s", "allowed.test/hello"))
                .run()
                .assertSuccess()
                .assertOut("hello\n");
        inside("", "curl -fs allowed.test/hello").run().assertStatus(22).assertOneMessage("refused allowed.test");
    }

    @Test
    void fiveHundredConnectionsAtTheFirstInstantAllWork() {
        String script = """
                import socket, os
                port = int(os.environ["SV_PROXY"])
                held = [socket.create_connection(("127.0.0.1", port)) for _ in range(500)]
                for one in held: one.sendall(b"CONNECT allowed.test:80 HTTP/1.1\\r\\n\\r\\nGET /hello HTTP/1.1\\r\\nHost: allowed.test\\r\\nConnection: close\\r\\n\\r\\n")
                print(sum(b"hello" in one.makefile("rb").read() for one in held))
                """;

        inside("--allow allowed.test", "exec python3 -c \"$1\"", script)
                .through(List.of("prlimit", "--nofile=600:4096"))
                .run()
                .assertPrints(500);
    }

    @Test
    void aKilledSupervisorLeavesNoRelayAndItsSocketsAreSwept() {
        try (Running session =
                inside("--allow allowed.test", "echo ready; cat").start().awaitOut("ready")) {
            session.signal("KILL").finish();
        }
        user.awaitNoSession();

        inside("", "true").output();
        assertThat(Path.of("/run/sandvault", user.account(), "sessions")).isEmptyDirectory();
    }

    private Running serveOnHost(String address, int port) {
        return internet.enter(
                        Command.of("python3", "-u", "-m", "http.server", "--bind", address, "-d", internet.files, port))
                .start()
                .awaitOut("Serving");
    }
}
