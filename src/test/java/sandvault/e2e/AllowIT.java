package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code sv allow}, --open and --learn, with sessions that keep running meanwhile. */
@EndToEnd
@LinuxOnly("the test's network is a network namespace")
class AllowIT extends OnInternet {
    private static final String STATUS = "curl -s -o /dev/null -w '%{http_code}' ";

    private final Path steps = user.folderIn(user.workspace());

    @BeforeEach
    void restrict() {
        user.outside("rm -rf .local/state/sandvault/allowed .local/state/sandvault/sessions")
                .output();
        user.settings("network.allow = ['allowed.test']");
    }

    @Test
    void theCommandThatTheRefusalGivesLetsTheHostInAtOnceAndFromThenOn() {
        try (var shell = new LiveShell()) {
            String refusal = shell.run("curl -s other.test");
            String command = "sv allow other.test --session " + shell.log.id();
            assertThat(refusal).contains("`" + command + "`");
            assertThat(shell.run(command + " 2>&1; " + STATUS + "other.test"))
                    .contains("Run this on the host")
                    .endsWith("403");

            user.outside(command)
                    .in(Path.of("/"))
                    .run()
                    .assertSuccess()
                    .assertOneMessage("allowed other.test", "from now on");

            assertThat(shell.run("curl -s https://other.test/hello")).isEqualTo("hello");
            shell.finish().assertQuiet();
        }
        inside("", "curl -s other.test/hello").run().assertPrints("hello");
        assertThat(user.sv("policy").output()).containsPattern("reach +other.test .*sv allow");
    }

    @Test
    void onceIsForTheSessionsThatAreRunningOrForTheNamedOne() {
        user.sv("allow", "--once", "other.test").run().assertRefused("no session with an allow-list is running");
        try (var first = new LiveShell();
                var second = new LiveShell()) {
            user.sv("allow", "--once", "other.test").run().assertSuccess();
            user.sv("allow", "--once", "sub.allowed.test", "--session", first.log.id())
                    .run()
                    .assertSuccess();

            String tries = STATUS + "other.test/hello; " + STATUS + "sub.allowed.test/hello";
            assertThat(first.run(tries)).isEqualTo("200200");
            assertThat(second.run(tries)).isEqualTo("200403");
            inside("", tries).run().assertOut("403403");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"allow", "allow --once"})
    void removeWithdrawsAHostAndClosesItsConnections(String allow) {
        try (var shell = new LiveShell()) {
            user.outside("sv " + allow + " OTHER.test.").output();
            shell.run("curl -sN other.test/stream >/tmp/stream & until [ -s /tmp/stream ]; do sleep 0.05; done");

            user.sv("allow", "--remove", "other.test").run().assertSuccess().assertOneMessage("withdrew other.test");

            assertThat(shell.run(STATUS + "other.test/hello; wait")).isEqualTo("403");
        }
        user.sv("allow", "--remove", "allowed.test").run().assertRefused("has not added allowed.test", "sv policy");
    }

    @Test
    void refusalsShowWhileTheSessionRunsAndTheUserPicksAmongThem() {
        try (var shell = new LiveShell();
                var terminal = new Terminal(user)) {
            shell.run(
                    "curl -s sub.allowed.test 'other.test/[1-3]' registry.npmjs.org; curl -s --noproxy '' localhost:5432");

            Await.untilAsserted(
                    () -> assertThat(shell.log.text()).contains("running", "other.test (3 times)", "localhost:5432"));
            assertThat(user.sv("ps").output()).contains("localhost:5432 and 3 more");
            assertThat(shell.log.json().get("refused_counts").get("other.test").asInt())
                    .isEqualTo(3);
            assertThat(user.sv("allow").output())
                    .containsPattern("1 +other.test +3")
                    .contains("127.0.0.1:5432", "a port of this machine", "in the preset @npm");

            terminal.type("sv allow")
                    .await("Type their numbers")
                    .type("1 9")
                    .await("from 1 to 4")
                    .type("1")
                    .await("allowed other.test")
                    .awaitPrompt();

            assertThat(shell.run(STATUS + "other.test/hello; " + STATUS + "sub.allowed.test/hello"))
                    .isEqualTo("200403");
            // The supervisor writes refusals to the record a moment later, and the list is sorted by their counts.
            Await.untilAsserted(() -> assertThat(shell.log.text()).contains("sub.allowed.test (2 times)"));
            JsonNode listed =
                    JsonMapper.shared().readTree(user.sv("allow", "--json").output());
            assertThat(listed.at("/allowed/hosts/0").asString()).isEqualTo("other.test");
            assertThat(listed.get("refused").findValuesAsString("host"))
                    .containsExactly("sub.allowed.test", "127.0.0.1:5432", "registry.npmjs.org");
        }
    }

    @Test
    void portsOpenAndCloseWhileTheSessionRuns() {
        String serve = "exec python3 -m http.server --bind 127.0.0.1 -d " + internet.files;
        Command visit = internet.enter(user.outside("curl -s localhost:3000/hello || echo closed"));
        String reach = "curl -s localhost:5432/hello || echo closed";
        try (var _ = internet.enter(user.outside(serve + " 5432")).start();
                var shell = new LiveShell()) {
            Await.untilAsserted(() -> internet.enter(user.outside(reach)).run().assertPrints("hello"));
            shell.run(serve + " 3000 >/dev/null 2>&1 & until curl -s localhost:3000; do sleep 0.1; done");
            for (int round = 0; round < 2; round++) {
                visit.run().assertPrints("closed");
                assertThat(shell.run(reach)).isEqualTo("closed");

                user.sv("allow", "--once", "--reach", 5432, "--publish", 3000)
                        .run()
                        .assertSuccess();

                visit.run().assertPrints("hello");
                assertThat(shell.run(reach)).isEqualTo("hello");
                user.sv("allow", "--remove", "--reach", 5432, "--publish", 3000)
                        .run()
                        .assertSuccess();
            }
            user.sv("allow", "--once", "--reach", 3000)
                    .run()
                    .assertStatus(1)
                    .assertErrContains("in use inside the session");
            user.sv("allow", "--remove", "--reach", 3000).run().assertSuccess();
            user.sv("allow", "--once", "--publish", 28128).run().assertStatus(1).assertErrContains("sv itself listens");
        }
    }

    @Test
    void aLastingPublishedPortThatIsTakenStopsNoSecondSession() {
        user.sv("allow", "--publish", 3000).output();
        try (var _ = new LiveShell()) {
            inside("", "echo ran")
                    .run()
                    .assertSuccess()
                    .assertOut("ran\n")
                    .assertOneMessage("cannot publish port 3000");
        }
    }

    @Test
    void anOfflineSessionGetsNoPortThatSvAllowHasAdded() {
        user.sv("allow", "--reach", 5432).output();
        assertThat(user.sv("why", "--host", "localhost:5432").output()).containsPattern("access +reach");

        assertThat(user.sv("why", "--offline", "--host", "localhost:5432").output())
                .containsPattern("access +none");
        user.settings("network.mode = 'offline'");
        assertThat(user.sv("why", "--host", "localhost:5432").output()).containsPattern("access +none");
    }

    @Test
    void aSessionStopsLearningOnceTheSettingsForbidIt() {
        try (var shell = new LiveShell("--learn")) {
            assertThat(shell.run(STATUS + "public.test/hello")).isEqualTo("200");

            user.settings("network = { allow = ['allowed.test'], forbid_open = true }");

            assertThat(shell.run(STATUS + "public.test/hello; " + STATUS + "allowed.test/hello"))
                    .isEqualTo("403200");
        }
    }

    @Test
    void noSessionReachesWhatSvAllowWritesOrSpeaksTo() {
        try (var shell = new LiveShell()) {
            user.sv("allow", "--once", "sub.allowed.test").output();
            user.sv("allow", "docs.test").output();
            Path folder = Path.of("/run/sandvault", user.account(), "sessions", shell.log.id(), "allow");
            String probe =
                    "for path in %s/s %s/allowed %s/.local/state/sandvault/allowed; do test ! -w $path || printf 'open '; done; echo ran"
                            .formatted(folder, folder, user.home());

            user.outside(probe).run().assertPrints("open open open ran");
            assertThat(shell.run(probe)).isEqualTo("ran");
            user.sv("shell", "--open", "-x", "--", "sh", "-c", probe).run().assertOut("ran\n");
        }
    }

    @Test
    void badEntriesAndTheOptionsOfTheEnvironmentAreNotStored() {
        for (String bad : List.of("https://other.test/x", "*", "@nothing", "a b", "")) {
            user.sv("allow", "good.test", bad).run().assertRefused("`sv allow` holds");
        }
        user.sv("allow", 3000).run().assertRefused("--reach or --publish");
        user.outside("sv allow npm localhost '*.com' && sv allow --remove npm localhost '*.com'")
                .run()
                .assertSuccess()
                .assertErrContains("The preset is @npm", "opens no port", "anyone can register");
        user.sv("allow", "--reach", 4000, "--publish", 4000).run().assertRefused("both");
        user.sv("allow", "--reach", 6000)
                .env("SANDVAULT_ARGS", "--reach 5432 --allow preset.test")
                .run()
                .assertSuccess();

        assertThat(user.sv("allow").output()).contains("Allowed: --reach 6000\n");
    }

    @Test
    void anEntryLeavesAnOpenNetworkOpenAndSaysSo() {
        user.settings("");

        user.sv("allow", "allowed.test").run().assertSuccess().assertErrContains("the network there is open");

        inside("", "curl -s other.test/hello").run().assertPrints("hello");
    }

    @Test
    void openIsForOneSessionUnlessTheSettingsForbidIt() {
        inside("--open", "curl -s other.test/hello").run().assertPrints("hello");
        inside("", STATUS + "other.test/hello").run().assertOut("403");
        inside("", "sv shell --open -- true").run().assertRefused("cannot change its network");

        user.settings("[network]\nallow = ['allowed.test']\nforbid_open = true");

        inside("--open", "echo ran").run().assertRefused("network.forbid_open", "config.toml:3", "--open");
        inside("--learn", "echo ran").run().assertRefused("network.forbid_open", "--learn");
    }

    @Test
    void learnAdmitsPublicHostsAloneAndEndsWithTheCommandThatAllowsThem() {
        String tries = "for host in allowed.test public.test other.test own.test inward.test; do " + STATUS
                + "$host/hello; echo; done";

        Result learned = inside("--learn", tries).run().assertOut("200\n200\n403\n403\n403\n");

        SessionLog log = SessionLog.latest(user);
        learned.assertErrContains(
                "1 host that the allow-list lacks", "\n  sv allow public.test --session " + log.id() + "\n");
        assertThat(log.text()).contains("sv allow public.test");
        inside("", STATUS + "public.test/hello").run().assertOut("403");
    }

    @Test
    void onATerminalLearnAsksBeforeItKeepsTheList() {
        try (var terminal = new Terminal(user, internet.near)) {
            terminal.type("sv shell --learn -- curl -s second.public.test/hello")
                    .answer("n")
                    .awaitPrompt();
            terminal.type("sv shell --learn -- curl -s public.test/hello")
                    .answer("y")
                    .awaitPrompt();
        }
        inside("", STATUS + "public.test/hello; " + STATUS + "second.public.test/hello")
                .run()
                .assertOut("200403");
    }

    @Test
    void aDetachedSessionHasItsProxyAndAnApiKeyThatStaysOutside() {
        user.settings("network.allow = []\nkeys.anthropic = { env = 'MY_KEY', upstream = 'https://allowed.test' }");
        String script =
                "curl -s -H \"x-api-key: $ANTHROPIC_API_KEY\" $ANTHROPIC_BASE_URL/hello; env | grep -c real-key; until curl -fs other.test/hello; do sleep 0.2; done";
        SessionLog log = SessionLog.detach(user, inside("--detach", script).env("MY_KEY", "a-made-up-real-key"));
        Await.untilAsserted(() -> assertThat(user.sv("ps").output()).contains("other.test"));

        user.sv("allow", "--once", "other.test").output();

        assertThat(log.await("state", "ended").field("screen")).endsWith("hello\n0\nhello\n");
        assertThat(internet.seen()).contains("GET allowed.test/hello a-made-up-real-key");
    }

    /** A session that runs one script after another. */
    private final class LiveShell implements AutoCloseable {
        private final Path folder = user.folderIn(steps);
        private final Running session;
        private final SessionLog log;
        private int count;

        LiveShell() {
            this("");
        }

        LiveShell(String options) {
            String loop =
                    "cd $1; echo $SV_SESSION_ID; n=0; until [ -e end ]; do if [ -e $n.sh ]; then . ./$n.sh >out; mv out $n.out; n=$((n + 1)); else sleep 0.02; fi; done";
            session = inside(options, loop, folder).start().awaitOut("\n");
            log = new SessionLog(user, session.out().substring(0, 8));
        }

        String run(String script) {
            return user.outside(
                            "cd $1 && cat >new && mv new $2.sh && until [ -e $2.out ]; do sleep 0.02; done; cat $2.out",
                            folder,
                            count++)
                    .stdin(script)
                    .output();
        }

        Result finish() {
            user.write(folder.resolve("end"), "");
            return session.finish().assertSuccess();
        }

        @Override
        public void close() {
            if (session.isAlive()) {
                finish();
            }
        }
    }
}
