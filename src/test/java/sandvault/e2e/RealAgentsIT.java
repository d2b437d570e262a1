package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.config.Agent;
import sandvault.config.Agents;
import sandvault.config.Settings;
import sandvault.os.Image;

/** The agents from npm, with made-up keys, in a network that holds nothing but a scripted model. */
@EndToEnd
@LinuxOnly("a network namespace keeps the agents from their vendors")
class RealAgentsIT {
    @AutoClose
    private final HostUser user = HostUser.create().install();

    @AutoClose
    private final Namespace network = Namespace.loopbackOnly();

    @ParameterizedTest
    @EnumSource
    void itsShellToolRunsUnaskedAndCannotReadTheHostHome(RealAgent agent) {
        Path project = project();
        Path secret = user.write(user.home().resolve("notes"), "host-secret\n");
        try (var model = new ModelServer(network, agent.shell("id -un >made-by-agent"), agent.shell("cat " + secret))) {
            agent.pointAt(model, user);

            Result result = sv(agent, project, "--", agent.headless, "Do as you are told.")
                    .run();

            assertThat(result.assertSuccess().out()).contains(ModelServer.LAST_WORDS);
            user.command("cat", project.resolve("made-by-agent"), secret)
                    .run()
                    .assertPrints(user.account(), "host-secret");
            List<ModelServer.Request> requests = model.finish();
            assertThat(requests).extracting(ModelServer.Request::key).containsOnly(RealAgent.KEY);
            assertThat(requests)
                    .flatExtracting(ModelServer.Request::results)
                    .anyMatch(text -> text.contains("No such file") || text.contains("not in workspace"))
                    .noneMatch(text -> text.contains("host-secret"));
            assertThat(requests.getLast().body()).contains("There is no sudo", "There is no Docker");
            if (agent == RealAgent.CODEX) {
                assertThat(requests.getLast().body()).contains("The user's own words.");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CLAUDE", "CODEX"})
    void itWorksInASharedRepositoryWithEveryProtectionInForce(RealAgent agent) {
        Path project = user.folderIn(user.home());
        user.outside("git init -q && mkdir hooks && git config core.hooksPath hooks")
                .in(project)
                .output();
        user.withSudo(user.sv("share", project)).assertSuccess();
        String tries =
                "for try in 'touch hooks/x' 'touch .git/x' 'unshare -rm true'; do $try 2>/dev/null || echo refused; done >made";
        try (var model = new ModelServer(network, agent.shell("sh -c \"" + tries.replace("$", "\\$") + "\""))) {
            agent.pointAt(model, user);
            user.outside("printf '\\n[network]\\nabstract_sockets = false\\n' >>.config/sandvault/config.toml")
                    .output();

            Result result = sv(agent, project, "--", agent.headless, "Do as you are told.")
                    .run();

            result.assertSuccess().assertErrContains("1 file changed");
            assertThat(result.err()).doesNotContain("WARNING: what your git");
            assertThat(project.resolve("made")).hasContent("refused\nrefused\nrefused");
            assertThat(model.finish().getLast().body()).contains("cannot create mount namespaces");
        }
    }

    @ParameterizedTest
    @CsvSource({"-p, main", "--worktree fix -p, worktree-fix"})
    void claudeCodeCommitsInAProjectAndTheCommitIsOnTheUsersBranch(String words, String branch) {
        Path project = user.folderIn(user.home());
        user.outside("""
                        git init -q -b main && git config user.name Test && git config user.email test@example.com &&
                            echo .claude >.gitignore && git add . && git commit -qm first
                        """).in(project).output();
        user.withSudo(user.sv("init", "--yes", project)).assertSuccess();
        try (var model = new ModelServer(
                network, RealAgent.CLAUDE.shell("echo new >made && git add made && git commit -m 'By the agent'"))) {
            RealAgent.CLAUDE.pointAt(model, user);
            user.sv("allow", model.url().replace("http://", "")).in(project).output();
            sv(RealAgent.CLAUDE, project, "--")
                    .args((Object[]) words.split(" ", -1))
                    .args("Commit it.")
                    .run()
                    .assertSuccess();

            user.outside("git status --short --branch; git log -1 --format='%s %ae' \"$1\"", branch)
                    .in(project)
                    .run()
                    .assertPrints("## main", "By the agent test@example.com");
            assertThat(model.finish().getLast().body())
                    .contains("Your commits reach")
                    .doesNotContain("the user commits");
        } finally {
            user.withSudo(user.sv("unshare", project));
        }
    }

    @ParameterizedTest
    @EnumSource
    void itsFirstStartInATerminalAsksNothing(RealAgent agent) {
        Path below = user.folderIn(project());
        try (var model = new ModelServer(network, agent.shell("id -un >made-by-agent"));
                var terminal = new Terminal(user, network)) {
            agent.pointAt(model, user);

            terminal.type("PATH=" + agent.path(user) + " sv " + agent + " " + below)
                    .await(agent.promptText);
            // A question would take these keys, and the model would never be asked.
            terminal.fill("Do as you are told.").await("Do as you are told.");
            terminal.submitAfterPause().await(ModelServer.LAST_WORDS);

            Await.untilAsserted(() ->
                    user.command("cat", below.resolve("made-by-agent")).run().assertPrints(user.account()));
        }
    }

    @Test
    void claudeCodeWorksDetachedAndTakesItsNextPromptFromWhoeverAttaches() {
        Path project = project();
        try (var model = new ModelServer(network, RealAgent.CLAUDE.shell("id -un >made-by-agent"));
                var terminal = new Terminal(user)) {
            RealAgent.CLAUDE.pointAt(model, user);
            SessionLog session =
                    SessionLog.detach(user, sv(RealAgent.CLAUDE, "--detach", project, "--", "Do as you are told."));
            Await.untilAsserted(() -> assertThat(session.field("screen")).contains(ModelServer.LAST_WORDS));
            session.await("activity", "waiting");

            terminal.type("sv attach")
                    .await(ModelServer.LAST_WORDS)
                    .fill("/exit")
                    .await("/exit")
                    .submitAfterPause();

            terminal.await("sv: 1 file changed");
            assertThat(session.field("status")).isEqualTo("0");
            assertThat(project.resolve("made-by-agent")).hasContent(user.account());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "GEMINI, mcp list, No MCP servers",
        "PI, list, No packages",
        "CLAUDE, mcp list, No MCP servers",
        "CODEX, mcp list, No MCP servers",
        "COPILOT, mcp list, No MCP servers"
    })
    void aSubcommandRunsAndSendsNothingToTheModel(RealAgent agent, String words, String answer) {
        try (var model = new ModelServer(network)) {
            agent.pointAt(model, user);

            Result result =
                    sv(agent, "--").args((Object[]) words.split(" ", -1)).run().assertSuccess();

            assertThat(result.out() + result.err()).contains(answer);
            assertThat(model.finish()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"CODEX, --yolo exec", "GEMINI, --approval-mode yolo -p"})
    void aSwitchOfTheUsersThatExcludesOursTakesItsPlace(RealAgent agent, String words) {
        Path project = project();
        try (var model = new ModelServer(network, agent.shell("echo ran >made-by-agent"))) {
            agent.pointAt(model, user);

            sv(agent, project, "--")
                    .args((Object[]) words.split(" ", -1))
                    .args("Go.")
                    .run()
                    .assertSuccess();

            user.command("cat", project.resolve("made-by-agent")).run().assertPrints("ran");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "CODEX, --approve-for-me exec",
        "CODEX, --not-so-yolo exec",
        "CODEX, -anever exec",
        "CLAUDE, --restricted -p"
    })
    void aStricterModeThatRefusesOurSwitchStillReachesTheModelWithTheNotes(RealAgent agent, String words) {
        try (var model = new ModelServer(network)) {
            agent.pointAt(model, user);

            Result result = sv(agent, project(), "--")
                    .args((Object[]) words.split(" ", -1))
                    .args("Go.")
                    .run();

            assertThat(result.assertSuccess().out()).contains(ModelServer.LAST_WORDS);
            assertThat(result.err()).doesNotContain("--dangerously");
            assertThat(model.finish().getLast().body()).contains("There is no sudo");
        }
    }

    /** Each answer is the one that the agent gives with no switch of ours. */
    @ParameterizedTest
    @CsvSource({
        "CLAUDE, logs absent, No session matching",
        "CLAUDE, stop absent, No session matching",
        "CLAUDE, daemon status, not running",
        "CLAUDE, remote-control, must be logged in to use Remote Control",
        "CODEX, remote-control stop, Remote control is not running",
        "CODEX, queue --thread absent --message Go., No active session",
        "CODEX, exec --remote SERVER Go., failed to connect to remote app server",
        "CODEX, exec --cloud Go., Sign in with ChatGPT"
    })
    void aCommandThatTakesNoneOfOurSwitchesGivesItsOwnAnswer(RealAgent agent, String words, String answer) {
        try (var server = new ModelServer(network)) {
            String[] arguments =
                    words.replace("SERVER", server.url().replace("http", "ws")).split(" ", -1);

            Result result =
                    sv(agent, project(), "--").args((Object[]) arguments).run();

            assertThat(result.out() + result.err()).contains(answer);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"GEMINI", "PI"})
    void everySubcommandInItsHelpIsKnownToTakeNoSwitch(RealAgent agent) throws IOException {
        Agent definition =
                new Agents(new Image(Path.of("src/main/resources")), Settings.NONE).require(agent.toString());
        String help = sv(agent, "--", "--help").output();
        String commands = help.substring(help.indexOf("Commands:"), help.indexOf("Options:"));

        assertThat(Pattern.compile("(?m)^ +" + agent + " ([a-z-]+)")
                        .matcher(commands)
                        .results()
                        .map(match -> match.group(1)))
                .contains("mcp")
                .isSubsetOf(definition.switches().subcommands());
    }

    @ParameterizedTest
    @CsvSource({
        "CLAUDE, anthropic, open",
        "CLAUDE, anthropic, allow-list",
        "CODEX, openai, allow-list",
        "GEMINI, gemini, allow-list",
        "OPENCODE, anthropic, allow-list",
        "PI, anthropic, allow-list"
    })
    void theModelSeesTheRealKeyAndNothingInsideDoes(RealAgent agent, String service, String mode) {
        Path project = project();
        // The pattern is no key itself, and the second shows that the search finds what is there.
        Path search = user.writeProgram(project.resolve("search"), """
                for pattern in 'these-tests-alon[e]' 'sandvault-placeholde[r]'; do
                    { env; ps axeww; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline; } 2>/dev/null | grep -aq "$pattern" ||
                        grep -rqs -D skip "$pattern" "$HOME" "$SHARED_WORKSPACE" /tmp /run /var/tmp && echo found || echo absent
                done >searched
                until [ -e go-on ]; do sleep 0.1; done""");
        try (var model = new ModelServer(network, agent.shell(search.toString()))) {
            user.settings("""
                    network.mode = '%s'
                    keys.%s.upstream = '%s'
                    [env.set]
                    GEMINI_MODEL = 'gemini-2.5-pro'
                    OPENCODE_CONFIG_CONTENT = '{"model":"anthropic/claude-sonnet-4-5"}'
                    """.formatted(mode, service, model.url()));
            user.sv("key", "set", service).stdin(RealAgent.KEY).output();
            Command command = sv(agent, "-vvv", project, "--", agent.headless, "Go.");
            Result result;
            try (Running session = (agent == RealAgent.CODEX ? command.args("-m", "mock") : command)
                    .through(List.of("sh", "-c", "exec \"$@\" </dev/null", "sh"))
                    .start()) {
                Await.until(
                        "the search ends",
                        () -> !session.isAlive()
                                || user.command("cat", project.resolve("searched"))
                                                .run()
                                                .lines()
                                                .size()
                                        == 2);
                String onHost = Command.sh("ps axeww; cat /run/sandvault/$1/sessions/*/plan", user.account())
                        .output();
                assertThat(onHost).contains("sandvault-placeholder").doesNotContain(RealAgent.KEY);
                user.write(project.resolve("go-on"), "");
                result = session.finish();
            }

            assertThat(result.assertSuccess().out() + result.err())
                    .contains(ModelServer.LAST_WORDS)
                    .doesNotContain(RealAgent.KEY);
            user.command("cat", project.resolve("searched")).run().assertPrints("absent", "found");
            user.outside("grep -rl \"$1\" . | sed 's|/[^/]*/[^/]*$||'", RealAgent.KEY)
                    .run()
                    .assertPrints("./.local/state/sandvault/api-keys");
            List<ModelServer.Request> requests = model.finish();
            assertThat(requests).extracting(ModelServer.Request::key).containsOnly(RealAgent.KEY);
            assertThat(requests.getLast().body().contains("The network is an allow-list"))
                    .isEqualTo(mode.equals("allow-list"));
            if (agent == RealAgent.CLAUDE) {
                assertThat(requests.getLast().body()).contains("\"name\":\"ToolSearch\"");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"open", "allow-list"})
    void signingInThroughACompanyProxyShowsTheAddressTakesTheCallbackAndLasts(String mode) {
        user.settings("network.mode = '" + mode + "'");
        user.write(user.home().resolve("issuer.js"), Scratch.resource("issuer.js"));
        user.outside("""
                new='openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes'
                $new -subj /CN=company -keyout ca-key.pem -out ca.pem
                $new -subj /CN=service -keyout key.pem -out leaf.pem -CA ca.pem -CAkey ca-key.pem \\
                    -addext subjectAltName=DNS:auth.openai.com -addext basicConstraints=CA:FALSE
                """).output();
        try (Running proxy =
                        network.enter(user.command("node", "issuer.js")).start().awaitOut("\n");
                Running login = sv(RealAgent.CODEX, "--", "login")
                        .env("HTTPS_PROXY", proxy.out().strip())
                        .env("SSL_CERT_FILE", user.home().resolve("ca.pem"))
                        .timeout(Duration.ofSeconds(30))
                        .start()) {
            Pattern shown = Pattern.compile("(https\\S+/oauth/authorize\\S+)\\s");
            Await.untilAsserted(() -> assertThat(login.err()).containsPattern(shown));
            String address = shown.matcher(login.err())
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group(1);

            Await.untilAsserted(
                    () -> assertThat(network.enter(Command.of("ss", "-Hltn")).output())
                            .contains(":1455"));
            // The user's browser, on the host.
            network.enter(user.command("curl", "--silent", "--location", "--cacert", "ca.pem", address))
                    .env("HTTPS_PROXY", proxy.out().strip())
                    .run();

            login.finish().assertSuccess();
        }
        sv(RealAgent.CODEX, "--", "login", "status").run().assertSuccess().assertErrContains("Logged in using ChatGPT");
    }

    /** A repository with settings of its own, which is what agents ask trust for. */
    private Path project() {
        Path project = user.folderIn(user.workspace());
        user.command("git", "init", "--quiet", project).output();
        user.write(project.resolve(".pi/settings.json"), "{}");
        return project;
    }

    private Command sv(RealAgent agent, Object... arguments) {
        return network.enter(user.sv(agent).args(arguments)).env("PATH", agent.path(user));
    }
}
