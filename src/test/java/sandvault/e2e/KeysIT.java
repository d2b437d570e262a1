package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EndToEnd
@LinuxOnly("the networks are namespaces")
class KeysIT extends OnInternet {

    private static final String KEY = "sk-made-up-real-key";
    private static final String TABLE = "[keys.anthropic]\nupstream = 'https://allowed.test/base'\n";
    private static final String ASK =
            "ask() { path=$1; shift; curl -s -H \"x-api-key: $ANTHROPIC_API_KEY\" \"$@\" $ANTHROPIC_BASE_URL$path; }; ";

    @ParameterizedTest
    @ValueSource(strings = {"", "--allow other.test"})
    void theUpstreamGetsTheKeyAndEvenItsEchoShowsNone(String options) {
        user.settings(TABLE + "env = 'SOURCE'\n[env]\npass = ['SOURCE', 'ANTHROPIC_API_KEY', 'COPY']");

        Result result = inside(options, ASK + "ask /echo -i -d payload; ask /packed --compressed; env")
                .env("SOURCE", KEY)
                .env("ANTHROPIC_API_KEY", KEY)
                .env("COPY", "x" + KEY)
                .run();

        result.assertSuccess().assertQuiet();
        assertThat(internet.seen()).startsWith("POST allowed.test/base/echo " + KEY);
        assertThat(result.out())
                .contains(
                        "payload",
                        "compressed its reply",
                        "x-seen: " + "*".repeat(KEY.length()),
                        "ANTHROPIC_API_KEY=sk-sv-")
                .doesNotContain(KEY);
    }

    @Test
    void aKeyComesFromACommandThatRunsInTheRoot() {
        user.writeProgram(user.home().resolve("get-key"), "echo \"$1-in-$(pwd)-for-$USER\"");
        user.settings(TABLE + "command = ['~/get-key', 'a $b']");

        inside("", ASK + "ask /echo").output();

        assertThat(internet.seen()).containsExactly("GET allowed.test/base/echo a $b-in-/-for-" + user.name());
    }

    @Test
    void aStoredKeyIsListedUsedAndRemoved() {
        user.sv("key", "set", "anthropic")
                .stdin("\ufeff" + KEY + "\r\n")
                .run()
                .assertSuccess()
                .assertOneMessage("ANTHROPIC_API_KEY");
        assertThat(user.sv("key", "list", "--json").output())
                .contains("api.anthropic.com", "stored")
                .doesNotContain(KEY);
        user.outside("cd .local/state/sandvault && stat -c %a api-keys api-keys/*/*")
                .run()
                .assertPrints(700, 600);
        assertThat(inside("", "echo $ANTHROPIC_API_KEY").output()).startsWith("sk-sv-");
        user.settings(TABLE);
        inside("", ASK + "ask /echo").output();
        assertThat(internet.seen()).containsExactly("GET allowed.test/base/echo " + KEY);

        user.sv("key", "remove", "anthropic").run().assertSuccess();

        inside("", "echo ran").run().assertOut("ran\n").assertOneMessage("sv key set anthropic");
        user.sv("key", "remove", "anthropic").run().assertRefused("no API key anthropic");
    }

    @Test
    void aKeyThatIsTypedDoesNotShow() {
        try (var terminal = new Terminal(user)) {
            terminal.type("sv key set gemini")
                    .await("The API key for gemini:")
                    .type(KEY)
                    .await("stored the API key");

            assertThat(terminal.screen()).doesNotContain(KEY);
        }
        assertThat(user.outside("cat .local/state/sandvault/api-keys/*/gemini").output())
                .endsWith("\n" + KEY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            env = 'UNSET'                          | the environment variable UNSET is empty
            command = ['false']                    | false ended with status 1
            command = ['no-such-program']          | no-such-program is not on your PATH
            command = ['printf', 'one\\\\ntwo']      | more than one line
            command = ['head', '-c9999', '/dev/zero'] | more than 8192 bytes
            """)
    void aKeyThatCannotBeHadStopsOnlyTheAgentThatNeedsIt(String source, String cause) {
        user.settings(TABLE + source.replace("\\\\", "\\") + "\n[env]\npass = ['ANTHROPIC_API_KEY']");

        internet.near
                .enter(user.sv("claude"))
                .run()
                .assertRefused("key anthropic", "config.toml:1", cause, "nothing ran");
        Result shell =
                inside("", ASK + "ask /echo; env").env("ANTHROPIC_API_KEY", KEY).run();

        shell.assertSuccess().assertOneMessage("key anthropic", "config.toml:1", cause, "The session starts");
        assertThat(shell.out())
                .contains("SandVault: cannot get the API key anthropic")
                .doesNotContain(KEY);
        assertThat(internet.seen()).isEmpty();
    }

    @Test
    void anAgentStartsWithoutTheKeyOfAnotherService() {
        user.settings(TABLE
                + "command = ['false']\n[agents.other]\ncommand = '/bin/echo'\nkey_variables = ['OPENAI_API_KEY']");

        user.sv("other", "--", "ran").run().assertSuccess().assertOut("ran\n");
    }

    @Test
    void anExpiredKeyIsFetchedAgainAndTheRequestRepeated() throws IOException {
        user.writeProgram(
                user.home().resolve("next-key"),
                "echo >>~/runs; echo noise >&2; echo \"key-that-expires-$(wc -l <~/runs)\"");
        var seen = new CopyOnWriteArrayList<String>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            String key = exchange.getRequestHeaders().getFirst("x-api-key");
            seen.add(key + " " + exchange.getRequestBody().readAllBytes().length);
            exchange.sendResponseHeaders(seen.size() == 1 || key.endsWith("2") ? 200 : 401, -1);
            exchange.close();
        });
        server.start();
        try {
            user.settings("[keys.anthropic]\nupstream = 'http://127.0.0.1:%d'\ncommand = ['~/next-key']"
                    .formatted(server.getAddress().getPort()));

            Result result = user.inside(
                            ASK
                                    + "for n in 1 3000000 2; do head -c $n /dev/zero | ask / --data-binary @- -w '%{http_code} '; done")
                    .run();

            result.assertSuccess().assertOut("200 200 200 ");
            assertThat(result.err()).isEqualTo("noise\n");
            assertThat(seen)
                    .containsExactly(
                            "key-that-expires-1 1",
                            "key-that-expires-1 3000000",
                            "key-that-expires-2 3000000",
                            "key-that-expires-2 2");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void anOfflineSessionGetsNeitherTheKeyNorAPlaceholder() {
        user.settings(TABLE + "env = 'ANTHROPIC_API_KEY'\n[env]\npass = ['ANTHROPIC_API_KEY', 'COPY']");

        inside("--offline", "echo ran $ANTHROPIC_API_KEY $COPY")
                .env("COPY", KEY)
                .env("ANTHROPIC_API_KEY", KEY)
                .run()
                .assertPrints("ran");
    }

    @Test
    void aCommandsKeyIsKeptFromVariablesAndADummyIsLeftAlone() {
        user.settings(TABLE + "command = ['printenv', 'COPY']\n[env]\npass = ['COPY']");
        inside("", "echo ran $COPY")
                .env("COPY", KEY)
                .run()
                .assertOut("ran\n")
                .assertOneMessage("COPY holds the API key");
        inside("", ASK + "ask /echo | grep -c allowed.test; echo $USER")
                .env("COPY", "l")
                .run()
                .assertPrints(1, user.account());

        user.settings(TABLE + "env = 'KEY'\n[env.set]\nCOPY = '" + KEY + "'");
        inside("--offline", "true").env("KEY", KEY).run().assertRefused("where sessions can read it");
    }

    @Test
    void aPlaceholderWorksForItsOwnSessionAndServiceAlone() {
        user.settings(TABLE + "env = 'KEY'\n" + """
                [keys.own]
                upstream = 'http://other.test:8080'
                header = 'X-Api-Key'
                prefix = 'Token '
                key_variable = 'OWN_KEY'
                url_variable = 'OWN_URL'
                command = ['echo', 'own-key']
                """);
        try (Running first = inside("", "echo $ANTHROPIC_BASE_URL; cat")
                .env("KEY", KEY)
                .start()
                .awaitOut("\n")) {
            String script = """
                    status() { curl -s --path-as-is -o /dev/null -w '%{http_code}\\n' "$@"; }
                    status -H "x-api-key: $ANTHROPIC_API_KEY" $1/echo
                    status -H "x-api-key: $ANTHROPIC_API_KEY" $OWN_URL/echo
                    status -H "x-api-key: $ANTHROPIC_API_KEY" $ANTHROPIC_BASE_URL/%2e./echo
                    status -H "x-api-key: $ANTHROPIC_API_KEY" -X TRACE $ANTHROPIC_BASE_URL/echo
                    status -H "x-api-key: $ANTHROPIC_API_KEY" -x ${ANTHROPIC_BASE_URL%/*} --noproxy '' http://other.test/echo
                    status -H "Authorization: Bearer $OWN_KEY" -H 'Host: allowed.test' $OWN_URL/echo
                    """;

            inside("", script, first.out().strip()).env("KEY", KEY).run().assertPrints(401, 401, 400, 400, 407, 200);
            assertThat(internet.seen()).containsExactly("GET other.test:8080/echo Token own-key");
        }
    }

    @Test
    void aRedirectIsHandedBackAndAReplyStreams() {
        user.settings(TABLE + "env = 'KEY'");

        Result result = inside(
                        "",
                        ASK
                                + "ask /redirect -L >/dev/null; ask /stream -N >$TMPDIR/out & until grep first $TMPDIR/out; do sleep 0.05; done")
                .env("KEY", KEY)
                .run();

        result.assertSuccess().assertOut("data: first\n");
        Await.untilAsserted(() -> assertThat(internet.seen()).contains("stream closed"));
        assertThat(internet.seen())
                .filteredOn(line -> line.contains("other.test"))
                .singleElement()
                .asString()
                .doesNotContain(KEY);
    }

    @Test
    void theKeyGoesToNoServerThatCannotProveItsName() {
        user.settings("[keys.anthropic]\nupstream = 'https://uncertified.test'\nenv = 'KEY'");
        assertThat(inside("", ASK + "ask /echo").env("KEY", KEY).output())
                .contains("cannot reach uncertified.test:443");

        user.settings(TABLE + "env = 'KEY'");
        assertThat(internet.near
                        .enter(user.inside(ASK + "ask /echo"))
                        .env("KEY", KEY)
                        .output())
                .contains("cannot reach allowed.test:443");
        assertThat(internet.seen()).isEmpty();
    }

    @Test
    void theKeyTravelsThroughACompanyProxyAndIntoASessionWithin() {
        user.settings("[keys.anthropic]\nupstream = 'https://behind-proxy.test'\nenv = 'KEY'");

        inside("--allow other.test", "sv shell -- sh -c \"$1\"", ASK + "ask /hello")
                .env("KEY", KEY)
                .env("https_proxy", Internet.COMPANY_PROXY)
                .run()
                .assertPrints("hello");

        assertThat(internet.seen()).endsWith("company behind-proxy.test:443", "GET behind-proxy.test/hello " + KEY);
    }
}
