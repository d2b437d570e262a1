package sandvault.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.policy.Caps;
import sandvault.policy.Destination;
import sandvault.policy.Network;

class SettingsTest {
    private static final Image IMAGE = new Image(Path.of("src/main/resources"));
    private static final String SAMPLE = """
            shell = "zsh" # mine
            [env]
            pass = ["NPM_CONFIG_REGISTRY"]
            set = { EDITOR = "vi", GREETING = "grüß \\"dich\\"\\n" }
            # set.OLD_KEY = "retired-secret"
            [agents.aider]
            args = ["--yes-always"]
            aliases = ["ai"]
            """;

    @TempDir
    Path folder;

    @Test
    void aTableWithASubscriptionsNameIsTheUsersOwnServiceIfItDescribesOne() throws IOException {
        Settings settings = read("""
                keys.codex = { upstream = "https://own.test", key_variable = "OWN_KEY", url_variable = "OWN_URL" }
                keys.claude = { env = "TOKEN" }
                keys.anthropic = {}
                """);

        assertThat(settings.keys())
                .extracting(key -> key.label() + " " + key.upstream() + " " + key.keyVariable())
                .containsExactlyInAnyOrder(
                        "codex https://own.test OWN_KEY",
                        "subscription:claude https://api.anthropic.com CLAUDE_CODE_OAUTH_TOKEN",
                        "anthropic https://api.anthropic.com ANTHROPIC_API_KEY");
    }

    @Test
    void aTableKeepsItsVariableFromAStoredSubscription() throws IOException {
        List<ApiKey> defined = read("""
                [keys.max]
                upstream = "https://api.anthropic.com"
                key_variable = "CLAUDE_CODE_OAUTH_TOKEN"
                url_variable = "ANTHROPIC_BASE_URL"
                """).keys();

        assertThat(ApiKey.builtIn(Subscription.CLAUDE, defined)).isEmpty();
        assertThat(ApiKey.builtIn(Subscription.CODEX, defined)).isPresent();
    }

    @Test
    void aVaultsKeyReplacesTheSourceAndNoSessionLearnsOfEither() throws IOException {
        Settings settings = read("""
                env.pass = ["FOR_CLIENT", "OPENAI_API_KEY", "OTHER"]
                keys.openai = { upstream = "http://localhost:8000/", command = ["op", "read", "secret-place"] }
                vaults.client.keys.openai.env = "FOR_CLIENT"
                """);

        assertThat(settings.keys().getFirst().from()).isEqualTo(new ApiKey.From.Variable("FOR_CLIENT"));
        assertThat(settings.keys().getFirst().upstream()).hasToString("http://localhost:8000/v1");
        assertThat(settings.pass()).containsExactly("OTHER");
        assertThat(settings.forSession()).doesNotContain("secret-place", "upstream");
    }

    @Test
    void everyPresetIsAListOfHosts() throws IOException {
        Settings settings = read("network.allow = ['" + String.join("', '", new Presets(IMAGE).names()) + "']");

        assertThat(settings.network().grants())
                .extracting(Network.Grant::reason)
                .containsAll(new Presets(IMAGE)
                        .names().stream().map(name -> "the preset " + name).toList());
        assertThat(settings.network().grantFor(new Destination("github.com", 22)))
                .isPresent();
    }

    @ParameterizedTest
    @CsvSource({
        "@go, storage.googleapis.com, @go-downloads",
        "@maven, github.com, @gradle-wrapper",
        "@go, github.com, @github",
        "@go, pypi.org, @pypi",
        "@go, example.com,"
    })
    void theRightPresetIsOfferedForARefusedHost(String listed, String host, String offered) throws IOException {
        Network network = read("network.allow = ['" + listed + "']").network();

        assertThat(network.grantFor(new Destination(host, 443))).isEmpty();
        assertThat(new Presets(IMAGE).toOffer(new Destination(host, 443), network))
                .isEqualTo(Optional.ofNullable(offered));
    }

    @Test
    void settingsPastALimitAreRefusedInAShortMessage() {
        String many =
                IntStream.range(0, 30_000).mapToObj("V%d = 'x'\n"::formatted).collect(Collectors.joining());
        String word = "x".repeat(100_000);
        Map.of(
                        "[env.set]\n" + many, "env.set has more than 2000 entries",
                        "vaults.other.env.pass = [" + "'A',".repeat(2001) + "]", "more than 2000 entries",
                        "env.set.A = '" + "é".repeat(65_001) + "'", "env.set.A holds more than 130000 bytes",
                        "agents.a.args = ['" + word + word + "']", "more than 130000 bytes",
                        word.repeat(9) + " = 1", "more than 1000 characters",
                        "x".repeat(1000) + " = 1", "is not a setting",
                        "network.allow = ['" + word + "']", "which is not",
                        word + " = 1\n" + word + " = 2", "config.toml:2")
                .forEach((text, message) -> assertThatThrownBy(() -> read(text))
                        .hasMessageContaining(message)
                        .matches(failure -> failure.getMessage().length() < 1000, "is short"));
    }

    @Test
    void readsEveryTable() throws IOException {
        Settings settings = read(SAMPLE);

        assertThat(settings.shell()).contains("zsh");
        assertThat(settings.pass()).containsExactly("NPM_CONFIG_REGISTRY");
        assertThat(settings.set()).isEqualTo(Map.of("EDITOR", "vi", "GREETING", "grüß \"dich\"\n"));
        Agent aider = new Agents(IMAGE, settings).require("ai");
        assertThat(aider.command()).isEqualTo("aider");
        assertThat(aider.switches().args()).containsExactly("--yes-always");
    }

    @Test
    void aFileAsEditorsSaveItReadsLikeACleanOne() throws IOException {
        Settings clean = read(SAMPLE);
        for (String saved : List.of(
                "\ufeff" + SAMPLE,
                SAMPLE.replace("\n", "\r\n"),
                SAMPLE.replace("\n", "\r"),
                SAMPLE.strip(),
                SAMPLE.replace("\n", " \t\n\n"))) {
            assertThat(read(saved))
                    .usingRecursiveComparison()
                    .ignoringFields("origins")
                    .isEqualTo(clean);
        }
    }

    @Test
    void theSessionsCopySaysTheSameWithoutTheComments() throws IOException {
        Settings settings = read(SAMPLE);

        assertThat(settings.forSession()).doesNotContain("retired-secret");
        assertThat(read(settings.forSession()))
                .usingRecursiveComparison()
                .ignoringFields("origins")
                .isEqualTo(settings);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            shel = 'zsh'                                  | 1 | nearest is shell
            [env];pas = []                                | 2 | nearest is env.pass
            [agent.aider]                                 | 1 | nearest is agents
            [agents.aider];;arguments = []                | 3 | nearest is agents.aider.args
            [agents.claude.install];nmp = 'x'             | 2 | nearest is agents.claude.install.npm
            [network];mode = 'closed'                     | 2 | "allow-list"
            [network];allow = ['a.test/x']                | 2 | *.name
            [network];allow = ['bücher.test']             | 2 | xn--
            [network];reach = [80]                        | 2 | from 1024
            [vaults.other.network];alow = []              | 2 | nearest is vaults.other.network.allow
            [vaults.other.snapshots];keep = 1             | 2 | Move it to [snapshots]
            vaults.other.snapshots.max_store_mb = 1       | 1 | Move it to [snapshots]
            [keys.own];env = 'A'                          | 1 | needs upstream
            [keys.openai];env = 'A';command = ['a']       | 3 | contradict
            [keys.openai];command = ['op read x']         | 2 | program's name
            [keys.openai];upstream = 'https://a@b.test'   | 2 | no user
            [keys.openai];header = 'A: b'                 | 2 | a header's name
            [keys.openai];key = 'secret'                  | 2 | is not a setting
            [keys.openai];[env.set];OPENAI_API_KEY = 'x'  | 3 | stay outside
            [agents.x];hosts = ['http://a.test']          | 2 | *.name
            shell = 1                                     | 1 | shell must be a string
            shell = 'fish'                                | 1 | "bash" or "zsh"
            env = 'x'                                     | 1 | env must be a table
            [env];pass = 'A'                              | 2 | a list of strings
            [env];pass = [1]                              | 2 | a list of strings
            [env];pass = ['A=secret']                     | 2 | letters, digits
            [env.set];A = 'a';B = 1                       | 3 | env.set.B must be a string
            [env.set];A = "\\u0000"                       | 2 | NUL
            [env.set];HOME = '/'                          | 2 | cannot change HOME
            [env];pass = ['SV_SESSION_ID']                | 2 | cannot change SV_SESSION_ID
            [agents.cl];version = '1.2.3'                 | 1 | Use agents.claude
            [env];shell = 'zsh'                           | 2 | above the first
            [agents.shell]                                | 1 | another name
            [agents.'../x']                               | 1 | another name
            [agents.x];aliases = ['claude']               | 2 | taken
            [agents.x];command = 'x --yes'                | 2 | go in args
            [agents.claude];version = 2.1                 | 2 | in quotes
            [agents.claude];version = '^2.1.0'            | 2 | exact version
            [agents.x];import = ['../.ssh']               | 2 | below the home
            [agents.x.install];script = 'http://a.test/x' | 2 | https
            [agents.x.install];npm = '--registry=x'       | 2 | package's name
            [vaults.other.env];pas = []                   | 2 | nearest is vaults.other.env.pass
            [vaults.Client]                               | 1 | names no vault
            format = 2;future = true                      | 1 | Upgrade sv
            shell = 'zsh';shell = 'bash'                  | 2 | shell
            shell = “zsh”                                 | 1 | curly quotes
            """)
    void aFaultIsNamedWithFileAndLine(String lines, int line, String message) {
        assertThatThrownBy(() -> read(lines.replace(';', '\n')))
                .isInstanceOf(Failure.class)
                .hasMessageStartingWith(file() + ":" + line + ": ")
                .hasMessageContaining(message)
                .hasMessageNotContaining("secret");
    }

    @Test
    void anotherEncodingIsNamed() {
        assertThatThrownBy(() -> read(SAMPLE.getBytes(UTF_16))).hasMessageContaining("UTF-16");
        assertThatThrownBy(() -> read(SAMPLE.getBytes(ISO_8859_1))).hasMessageContaining(":4: this line is not UTF-8");
    }

    @Test
    void oneMebibyteIsTheLimit() throws IOException {
        assertThat(read("#".repeat(1 << 20)).shell()).isEmpty();
        assertThatThrownBy(() -> read("#".repeat((1 << 20) + 1))).hasMessageContaining("1 MiB");
    }

    @Test
    void deepNestingIsAnErrorLikeAnyOther() {
        for (String text : List.of("a = " + "[".repeat(100_000), "[" + "a.".repeat(100_000) + "a]")) {
            assertThatThrownBy(() -> read(text)).isInstanceOf(Failure.class);
        }
    }

    @Test
    void aVaultsTablesLieOverTheCommonOnesAndAnothersStayOut() throws IOException {
        Settings settings = read("""
                env.pass = ["COMMON"]
                env.set = { A = "common", B = "common" }
                agents.claude.command = "/opt/mine"
                vaults.other.env.set.C = "other-secret"
                [vaults.client]
                env.pass = []
                env.set.B = "own"
                agents.claude.version = "1.2.3"
                """);

        assertThat(settings.pass()).isEmpty();
        assertThat(settings.set()).isEqualTo(Map.of("A", "common", "B", "own"));
        assertThat(List.of(settings.origin("set.A"), settings.origin("set.B")))
                .containsExactly(file() + ":2", file() + ":7");
        Agent claude = new Agents(IMAGE, settings).require("cl");
        assertThat(List.of(claude.command(), claude.version().orElseThrow())).containsExactly("/opt/mine", "1.2.3");
        assertThat(claude.install().isPossibleInside()).isFalse();
        assertThat(settings.forSession()).doesNotContain("other-secret");
        assertThat(read(settings.forSession()).agents()).isEqualTo(settings.agents());
    }

    @Test
    void anOverrideKeepsTheOtherFields() throws IOException {
        Agent claude = new Agents(IMAGE, read("[agents.claude]\nversion = '1.2.3'\nenv.MINE = '1'")).require("cl");

        assertThat(claude.version()).contains("1.2.3");
        assertThat(claude.env()).containsKeys("MINE", "CLAUDE_CODE_SANDBOXED");
        assertThat(claude.isStock()).isTrue();
        assertThat(claude.install().npm()).isPresent();
    }

    @Test
    void anotherCommandKeepsTheSwitchesAndDropsTheInstallers() throws IOException {
        Agent claude = new Agents(IMAGE, read("agents.claude.command = '/opt/mine'")).require("claude");

        assertThat(claude.switches().args()).containsExactly("--dangerously-skip-permissions");
        assertThat(claude.install().isPossibleInside()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''
            args = ['--mine']
            version = '1.2.3'
            command = '~/bin/wrapper'
            install.script = 'https://example.com/install'
            """)
    void anAgentOfTheUsersNamedAgyTakesNothingFromTheBuiltInOne(String fields) throws IOException {
        var agents = new Agents(IMAGE, read("[agents.agy]\n" + fields));
        Agent underAnotherName = new Agents(IMAGE, read("[agents.other]\n" + fields)).require("other");

        assertThat(agents.require("agy"))
                .usingRecursiveComparison()
                .withEqualsForType((own, other) -> own.equals(other.replace("other", "agy")), String.class)
                .isEqualTo(underAnotherName);
        assertThat(agents.all()).extracting(Agent::name).containsOnlyOnce("agy").endsWith("agy");
    }

    @Test
    void anAliasOfTheUsersNamedAgyStaysTheirs() throws IOException {
        var agents = new Agents(IMAGE, read("agents.mine.aliases = ['agy']"));

        assertThat(agents.require("agy").name()).isEqualTo("mine");
        assertThat(agents.all()).extracting(Agent::name).doesNotContain("agy");
    }

    @Test
    void aTableThatSaysBuiltInOverridesTheBuiltInAgy() throws IOException {
        Settings settings = read("agents.agy.extra_args = ['--mine']\nvaults.client.agents.agy.built_in = true");
        Agent agy = new Agents(IMAGE, settings).require("agy");

        assertThat(agy.switches().args()).containsExactly("--dangerously-skip-permissions", "--mine");
        assertThat(agy.install().isPossibleInside()).isTrue();
        assertThat(read(settings.forSession()).agents()).isEqualTo(settings.agents());
        assertThatThrownBy(() -> read("agents.mine.built_in = true"))
                .hasMessageContainingAll(file() + ":1", "no built-in agent is named mine");
    }

    @Test
    void everyBuiltInAgentCanBeInstalledAndHasWordsOfItsOwn() throws IOException {
        List<Agent> all = new Agents(IMAGE, Settings.NONE).all();

        assertThat(all)
                .extracting(Agent::name)
                .contains("agy", "claude", "codex", "copilot", "cursor", "gemini", "muse", "opencode", "pi");
        assertThat(all).flatExtracting(Agent::aliases).containsExactlyInAnyOrder("cl", "co", "g", "m", "o", "p");
        assertThat(all)
                .allMatch(agent -> agent.install().isPossibleInside()
                        && !agent.hosts().isEmpty()
                        && agent.transcripts().isPresent());
        assertThat(all)
                .allSatisfy(agent -> assertThat(agent.imports()).doesNotContainAnyElementsOf(agent.loginFiles()));
    }

    @Test
    void capsAndNotificationsAreReadAndASessionSeesOnlyTheCaps() throws IOException {
        Settings settings = read(
                "detachable = true\nlimits = { memory_mb = 8000, cpus = 2 }\nnotify = { command = ['tell', 'token'], events = ['ended'] }\nvaults.client.limits.cpus = 0.25");

        assertThat(settings.limits().caps()).isEqualTo(new Caps(8000, 25, file() + ":2", file() + ":4"));
        assertThat(settings.supervision())
                .isEqualTo(new Supervision(true, List.of("tell", "token"), Set.of(Supervision.EventKind.ENDED)));
        assertThat(settings.forSession()).contains("memory_mb").doesNotContain("token", "detachable");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "limits.memory_mb = 63 | at least 64",
                "limits.memory_mb = '8G' | a whole number",
                "limits.cpus = 0.05 | from 0.1",
                "limits.cpus = nan | from 0.1",
                "limits.cpus = '2' | a number",
                "notify.command = 'tell' | a list",
                "notify.command = [] | a program's name",
                "notify.command = ['./tell'] | a program's name",
                "notify.events = ['done'] | one of waiting",
                "detachable = 'yes' | true or false",
                "network.forbid_open = 1 | true or false"
            })
    void aBadSettingForUnattendedSessionsIsRefusedWithItsLine(String text, String problem) {
        assertThatThrownBy(() -> read(text))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll("config.toml:1", problem);
    }

    private Settings read(String text) throws IOException {
        return read(text.getBytes(UTF_8));
    }

    private Settings read(byte[] bytes) throws IOException {
        return Settings.read(Files.write(file(), bytes), "client", IMAGE, Set.of("shell"));
    }

    private Path file() {
        return folder.resolve("config.toml");
    }
}
