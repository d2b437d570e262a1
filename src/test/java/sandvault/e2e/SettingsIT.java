package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EndToEnd
class SettingsIT {
    private final HostUser user = HostUser.shared();
    private final Path folder = user.folderIn(user.home());
    private final Path file = folder.resolve("sandvault/config.toml");

    @Test
    void variablesArePassedAndSetAsText() {
        user.write(file, """
                \ufeffshell = "zsh"\r
                [env]\r
                pass = ["PASSED", "EMPTY", "UNSET"]\r
                set = { GIVEN = "$(id) `id` \\"'\\n", LANG = "C" }\r
                """);
        String script =
                "printf '[%s]' \"${SHELL##*/}\" \"$PASSED\" \"${EMPTY-unset}\" \"${UNSET-unset}\" \"${OTHER-unset}\" \"$GIVEN\" \"$LANG\"";

        for (Command command : List.of(sv("shell", "--"), sv("shell", "--", "sv", "shell", "--"))) {
            command.args("sh", "-c", script)
                    .env("PASSED", "a b")
                    .env("EMPTY", "")
                    .env("OTHER", "x")
                    .env("LANG", "C.UTF-8")
                    .run()
                    .assertQuiet()
                    .assertOut("[zsh][a b][][unset][unset][$(id) `id` \"'\n][C]");
        }
    }

    @Test
    void aFaultStopsEverySessionButNotTheHelp() {
        user.write(file, "\n[env]\npas = []\n");

        sv("shell", "--", "echo", "ran").run().assertRefused(file + ":3", "env.pass");
        sv("--help").run().assertSuccess();
    }

    @Test
    void brokenSettingsDoNotStopAnUninstall() {
        try (HostUser other = HostUser.create().install().grantSudo()) {
            other.inside("true").output();
            other.settings("[");

            other.sv("uninstall").run().assertSuccess();

            assertThat(other.workspace()).doesNotExist();
        }
    }

    @Test
    void settingsThatTheSandboxCouldChangeAreRefused() {
        Path shared = user.write(user.folderIn(user.workspace()).resolve("config.toml"), "");
        user.command("ln", "-s", shared.getParent(), file.getParent()).output();

        sv("shell", "--", "true").run().assertRefused("the sandbox can change it");
    }

    @Test
    void aNewAgentIsACommandOutsideAndInside() {
        Path program =
                user.writeProgram(user.folderIn(user.workspace()).resolve("real"), "printf '[%s]' \"$MODE\" \"$@\"");
        user.write(file, """
                [agents.test]
                command = "%s"
                aliases = ["t"]
                args = ["--yes", "--key", "made-up"]
                env = { MODE = "bold" }
                """.formatted(program));

        for (Command command : List.of(
                sv("test", "--"),
                sv("t", "--"),
                sv("shell", "--", "env", "test"),
                sv("shell", "--", "sv", "t", "--"))) {
            Result result = command.args("word").run().assertSuccess().assertOut("[bold][--yes][--key][made-up][word]");
            assertThat(result.assertOneMessage("--yes").err()).doesNotContain("made-up");
        }
    }

    @Test
    void aBuiltInAgentTakesAnotherCommand() {
        user.write(file, "agents.gemini = { command = '/bin/echo', extra_args = ['-m', 'x'] }");

        sv("g", "--", "word").run().assertSuccess().assertOut("--yolo -m x word\n");
        sv("shell", "--", "gemini", "word").run().assertSuccess().assertOut("--yolo -m x word\n");
    }

    @ParameterizedTest
    @CsvSource({"muse, --yolo more", "own, more"})
    void aCommandMayBeAWrapperThatCallsTheAgentByName(String agent, String expected) {
        Path software = Scratch.folderIn(Machine.CURRENT.softwareFolder());
        Scratch.write(software.resolve(agent), "rwxr-xr-x", "#!/bin/sh\necho \"$@\"\n");
        Path wrapper =
                Scratch.write(software.resolve("wrapper"), "rwxr-xr-x", "#!/bin/sh\nexec " + agent + " \"$@\" more\n");
        user.write(file, "agents." + agent + ".command = '" + wrapper + "'");

        sv(agent)
                .env("PATH", software + ":" + user.path())
                .run()
                .assertSuccess()
                .assertOut(expected + "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            agy = { args = ['--mine'] }                        | --mine word      | --mine word
            agy = { command = 'WRAPPER' }                      | word more        | word more
            mine = { command = 'WRAPPER', aliases = ['agy'] }  | word more        | word
            """)
    void anAgentOfTheUsersNamedAgyGetsNothingFromTheBuiltInOne(String definition, String bySv, String byName) {
        Path software = Scratch.folderIn(Machine.CURRENT.softwareFolder());
        Scratch.write(software.resolve("agy"), "rwxr-xr-x", "#!/bin/sh\necho \"$@\" $AGY_CLI_DISABLE_AUTO_UPDATE\n");
        Path wrapper = Scratch.write(software.resolve("wrapper"), "rwxr-xr-x", "#!/bin/sh\nexec agy \"$@\" more\n");
        user.write(file, "agents." + definition.replace("WRAPPER", wrapper.toString()));
        String path = software + ":" + user.path();

        sv("agy", "--", "word").env("PATH", path).run().assertSuccess().assertOut(bySv + "\n");
        sv("shell", "--", "agy", "word").env("PATH", path).run().assertSuccess().assertOut(byName + "\n");
    }

    @Test
    void aProgramAmongTheDotfilesStillReachesTheHomeForAnAgentOfTheUsersNamedAgy() {
        user.write(file, "agents.agy.command = '~/.local/bin/agy'");
        Path program = user.writeProgram(user.workspace().resolve("user/.local/bin/agy"), "echo own \"$@\"");
        try {
            sv("agy", "--", "word").run().assertSuccess().assertOut("own word\n");
        } finally {
            user.command("rm", program).output();
            user.inside("rm -f ~/.local/bin/agy").output();
        }
    }

    @Test
    void settingsThatAreOutOfReachDoNotCountAsNone() {
        user.command("ln", "-s", "gone", file.getParent()).output();

        sv("shell", "--", "true").run().assertRefused("broken symlink");
    }

    @Test
    void aProxyWithAPasswordEntersOnceTheSettingsSaySo() {
        try (var proxy = new FileServer()) {
            proxy.serve("/page", "through the proxy\n");
            String address = proxy.url().replace("//", "//me:made-up@");
            sv("shell", "--", "printenv", "http_proxy")
                    .env("http_proxy", address)
                    .run()
                    .assertStatus(1)
                    .assertOneMessage("`pass`");
            user.write(file, "env.pass = ['http_proxy']");

            sv("shell", "--", "curl", "-sS", "http://company.test/page")
                    .env("http_proxy", address)
                    .run()
                    .assertPrints("through the proxy");

            assertThat(proxy.asked()).containsExactly("http://company.test/page");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "SSL_CERT_FILE, ca/ca.pem, python3",
        "SSL_CERT_DIR, ca, python3",
        "CURL_CA_BUNDLE, ca/ca.pem, curl",
        "NODE_EXTRA_CA_CERTS, ca/ca.pem, node"
    })
    @LinuxOnly("LibreSSL has no rehash")
    void aCompanyCaInTheHostHomeIsTrustedInside(String variable, String path, String client) {
        user.outside("""
                mkdir ca && openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=made-up \\
                    -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out ca/ca.pem && openssl rehash ca
                """).in(folder).output();
        String serve = """
                const read = require('fs').readFileSync, options = { key: read('key.pem'), cert: read('ca/ca.pem') };
                const server = require('https').createServer(options, (_, response) => response.end('trusted\\n'));
                server.listen(0, '127.0.0.1', () => console.log(`https://127.0.0.1:${server.address().port}`));
                """;
        String fetch = switch (client) {
            case "curl" -> "curl -sS \"$1\"";
            case "node" ->
                "node -e 'fetch(process.argv[1]).then(r => r.text()).then(t => process.stdout.write(t))' \"$1\"";
            default ->
                "python3 -c 'import sys, urllib.request as r; print(end=r.urlopen(sys.argv[1]).read().decode())' \"$1\"";
        };
        try (Running server =
                user.command("node", "-e", serve).in(folder).start().awaitOut("\n")) {
            String address = server.out().strip();
            assertThat(user.inside(fetch, address).run().err()).containsIgnoringCase("certificate");

            user.inside(fetch, address)
                    .env(variable, folder.resolve(path))
                    .run()
                    .assertPrints("trusted");
        }
    }

    private Command sv(Object... arguments) {
        return user.sv(arguments).env("XDG_CONFIG_HOME", folder);
    }
}
