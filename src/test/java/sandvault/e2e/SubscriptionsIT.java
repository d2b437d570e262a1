package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The agents from npm, with made-up subscriptions, in a network that holds only stand-ins for their services. */
@EndToEnd
@LinuxOnly("a network namespace keeps the agents from their vendors")
class SubscriptionsIT {
    private static final String ASK_CHATGPT =
            "ask() { curl -s -w ' %{http_code}\\n' -H \"Authorization: Bearer $CODEX_SUBSCRIPTION_TOKEN\" $CODEX_SUBSCRIPTION_URL$1; }; ";

    private static final String ASK_CLAUDE =
            "curl -s -w ' %{http_code}' -H \"Authorization: Bearer $CLAUDE_CODE_OAUTH_TOKEN\" -H 'anthropic-beta: oauth-1' -d '{\"messages\":[]}' $CLAUDE_SUBSCRIPTION_URL/v1/messages";

    @AutoClose
    static HostUser user;

    @AutoClose
    private final Namespace network = Namespace.loopbackOnly();

    @BeforeAll
    static void install() {
        user = HostUser.create().install();
    }

    @BeforeEach
    void forgetSettings() {
        user.outside("rm -rf .config/sandvault .local/state/sandvault/api-keys").output();
    }

    @ParameterizedTest
    @CsvSource({
        "CLAUDE, open, api.anthropic.com/v1/messages",
        "CLAUDE, allow-list, api.anthropic.com/v1/messages",
        "CODEX, allow-list, chatgpt.com/backend-api/codex/responses",
        "COPILOT, allow-list, api.githubcopilot.com/chat/completions"
    })
    void theServiceSeesTheTokenAndNothingInsideDoes(RealAgent agent, String mode, String address) {
        Path project = user.folderIn(user.workspace());
        // The pattern is no token itself, and the second shows that the search finds what is there.
        Path search = user.writeProgram(project.resolve("search"), """
                for pattern in 'real-secre[t]' 'sandvault-placeholde[r]'; do
                    { env; ps axeww; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline; } 2>/dev/null | grep -aq "$pattern" ||
                        grep -rqs -D skip --exclude-dir=pkg "$pattern" "$HOME" "$SHARED_WORKSPACE" /tmp /run && echo found || echo absent
                done >searched""");
        user.settings("network.mode = '" + mode + "'");
        subscribe(agent);
        try (var model = new ModelServer(network, agent.shell(search.toString()));
                var vendors = new Vendors(network, model)) {
            Result result =
                    sv(vendors, agent, project, "--", agent.headless, "Go.").run();

            assertThat(result.assertSuccess().out() + result.err())
                    .contains(ModelServer.LAST_WORDS)
                    .doesNotContain(Vendors.MARK, "blocked by policy");
            user.command("cat", project.resolve("searched")).run().assertPrints("absent", "found");
            assertThat(vendors.seen())
                    .filteredOn(line -> line.contains(address))
                    .isNotEmpty()
                    .allMatch(line -> line.startsWith("200 ") && line.endsWith(Vendors.MARK));
            if (agent == RealAgent.CODEX) {
                assertThat(model.finish().getLast().body()).contains("model-of-the-plan");
            }
            assertThat(user.sv("policy").output())
                    .contains("subscription, through a placeholder")
                    .doesNotContainPattern("(?m)^login ");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CLAUDE", "CODEX", "COPILOT"})
    void inATerminalTheAgentAsksForNoSignIn(RealAgent agent) {
        Path project = user.folderIn(user.workspace());
        subscribe(agent);
        try (var model = new ModelServer(network, agent.shell("id -un >made-by-agent"));
                var vendors = new Vendors(network, model);
                var terminal = new Terminal(user, network)) {
            terminal.type(vendors.variables() + " PATH=" + agent.path(user) + " sv " + agent + " " + project)
                    .await(agent.promptText);
            terminal.fill("Do as you are told.").await("Do as you are told.");
            terminal.submitAfterPause().await(ModelServer.LAST_WORDS);

            Await.untilAsserted(() ->
                    user.command("cat", project.resolve("made-by-agent")).run().assertPrints(user.account()));
            assertThat(terminal.screen()).doesNotContain("policy could not be refreshed", "Failed to connect");
        }
    }

    @ParameterizedTest
    @CsvSource({"CLAUDE, " + Vendors.CLAUDE_TOKEN, "OPENCODE, " + Vendors.API_KEY, "PI, " + Vendors.API_KEY})
    void withBothSetOnlyClaudeCodeUsesTheSubscription(RealAgent agent, String credential) {
        user.settings("env.set.OPENCODE_CONFIG_CONTENT = '{\"model\":\"anthropic/claude-sonnet-4-5\"}'");
        subscribe(RealAgent.CLAUDE);
        user.sv("key", "set", "anthropic").stdin(Vendors.API_KEY).output();
        try (var model = new ModelServer(network);
                var vendors = new Vendors(network, model)) {
            Result result = sv(vendors, agent, user.folderIn(user.workspace()), "--", agent.headless, "Go.")
                    .run();

            assertThat(result.assertSuccess().out()).contains(ModelServer.LAST_WORDS);
            assertThat(vendors.seen())
                    .filteredOn(line -> line.endsWith(Vendors.MARK))
                    .containsOnly("200 api.anthropic.com/v1/messages " + credential);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"open", "allow-list"})
    void aCachedLaunchFollowsTheSessionsOwnBaseUrl(String mode) {
        Path programs = Scratch.folderIn(Machine.CURRENT.softwareFolder());
        Scratch.write(
                programs.resolve("claude"),
                "rwxr-xr-x",
                "#!/bin/sh\n[ \"$ANTHROPIC_BASE_URL\" = \"$CLAUDE_SUBSCRIPTION_URL\" ] && echo \"${ANTHROPIC_BASE_URL##*/}\"\n");
        user.settings("network.mode = '" + mode + "'");
        subscribe(RealAgent.CLAUDE);
        user.inside("rm -rf ~/.local/state/sandvault/launch-plans").output();

        for (int launch = 0; launch < 3; launch++) {
            assertThat(user.sv("claude")
                            .env("PATH", programs + ":" + user.path())
                            .output())
                    .isEqualTo("claude");
        }

        assertThat(user.inside("cat ~/.local/state/sandvault/launch-plans/*").output())
                .contains("ANTHROPIC_BASE_URL")
                .doesNotContain("sk-sv-");
    }

    @Test
    void aWrongPasteReplacesNoTokenAndIsExplained() {
        subscribe(RealAgent.CLAUDE);

        user.sv("key", "set", "claude").stdin("oops").run().assertRefused("stays as it is", "sk-ant-oat");

        assertThat(user.sv("key", "list").output()).contains("a subscription");
        user.sv("key", "set", "anthropic")
                .stdin(Vendors.CLAUDE_TOKEN)
                .run()
                .assertSuccess()
                .assertErrContains("sv key set claude");
    }

    @Test
    void aShellGetsClaudesBaseUrlUnlessItHasAnApiKey() {
        subscribe(RealAgent.CLAUDE);
        String script = "echo ${ANTHROPIC_BASE_URL##*/} ${CLAUDE_CODE_OAUTH_TOKEN##*-}";
        user.inside(script).run().assertPrints("claude placeholder");

        user.sv("key", "set", "anthropic").stdin(Vendors.API_KEY).output();

        user.inside(script).run().assertPrints("anthropic placeholder");
    }

    @Test
    void aServiceOfTheUsersOwnKeepsTheNameOfASubscription() {
        try (var model = new ModelServer(network);
                var vendors = new Vendors(network, model)) {
            user.settings("""
                    [keys.claude]
                    upstream = 'https://api.anthropic.com'
                    header = 'x-api-key'
                    key_variable = 'ANTHROPIC_API_KEY'
                    url_variable = 'ANTHROPIC_BASE_URL'
                    """);
            user.sv("key", "set", "claude")
                    .stdin(Vendors.API_KEY)
                    .run()
                    .assertSuccess()
                    .assertOneMessage("Sessions get a placeholder in ANTHROPIC_API_KEY");

            sv(vendors, RealAgent.CLAUDE, "--", "-p", "Go.").run().assertSuccess();

            assertThat(vendors.seen()).contains("200 api.anthropic.com/v1/messages " + Vendors.API_KEY);
        }
    }

    @Test
    void whatIsNoSubscriptionsTokenIsStoredAsAnApiKeyAndNotUsed() {
        user.sv("key", "set", "claude")
                .stdin(Vendors.API_KEY)
                .run()
                .assertSuccess()
                .assertOneMessage("not used", "sv key set anthropic", "claude setup-token");

        user.outside("cat .local/state/sandvault/api-keys/*/claude").run().assertPrints("format 1", Vendors.API_KEY);
        assertThat(user.sv("key", "list").output()).contains("stored, and not used");
        user.inside("echo ran $CLAUDE_CODE_OAUTH_TOKEN").run().assertPrints("ran");
    }

    @Test
    void aSubscriptionsTokenGoesToNoServiceThatLaterTakesItsName() {
        subscribe(RealAgent.CLAUDE);
        user.settings("keys.claude = { upstream = 'https://own.test', key_variable = 'OWN', url_variable = 'URL' }");

        network.enter(user.inside("curl -s -H \"Authorization: Bearer $OWN\" $URL/"))
                .run()
                .assertSuccess()
                .assertOneMessage("is sent to no other service");
    }

    @Test
    void aTerminalIsToldHowToGetTheTokenBeforeItIsAsked() {
        try (var terminal = new Terminal(user)) {
            terminal.type("sv key set codex").await("codex login").await("The token of the ChatGPT subscription:");
            terminal.type("{\ntouch pasted\n}").await("cannot be pasted").awaitPrompt();
            assertThat(user.home().resolve("pasted")).doesNotExist();
            terminal.type("sv key set claude")
                    .await("claude setup-token")
                    .await("The token of the Claude subscription:");
            terminal.type(Vendors.CLAUDE_TOKEN).await("stored the token");

            assertThat(terminal.screen()).doesNotContain(Vendors.MARK);
        }
    }

    @Test
    void sessionsShareOneRefreshOfAChatGptLogin() {
        subscribe(RealAgent.CODEX);
        try (var model = new ModelServer(network);
                var vendors = new Vendors(network, model);
                Running first = inside(vendors, ASK_CHATGPT + "echo started; cat; ask /models")
                        .start()
                        .awaitOut("started")) {
            assertThat(inside(vendors, ASK_CHATGPT + "ask /models").output()).endsWith(" 200");
            assertThat(first.finish().assertSuccess().out()).endsWith(" 200\n");
            assertThat(inside(vendors, ASK_CHATGPT + "ask /models").output()).endsWith(" 200");

            assertThat(vendors.seen())
                    .extracting(line -> line.replaceFirst("/.*", ""))
                    .containsExactly(
                            "401 chatgpt.com",
                            "200 auth.openai.com",
                            "200 chatgpt.com",
                            "401 chatgpt.com",
                            "200 chatgpt.com",
                            "200 chatgpt.com");
            user.outside("cd .local/state/sandvault/api-keys/* && tail -1 codex && stat -c %a codex")
                    .run()
                    .assertPrints("refresh-1-real-secret", 600);
        }
    }

    @Test
    void aChatGptLoginThatHasEndedAsksForANewOneAndOtherPathsGetNoToken() {
        user.sv("key", "set", "codex")
                .stdin(Vendors.CHATGPT_LOGIN.replace("refresh-0", "refresh-used"))
                .output();
        try (var model = new ModelServer(network);
                var vendors = new Vendors(network, model)) {
            List<String> lines = inside(vendors, ASK_CHATGPT + "ask /models; ask /tasks")
                    .run()
                    .assertSuccess()
                    .lines();

            assertThat(lines)
                    .satisfiesExactly(
                            line -> assertThat(line).contains("no longer accepts the login", "sv key set codex"),
                            line -> assertThat(line).isEqualTo(" 401"),
                            line -> assertThat(line).contains("only with requests for the models"),
                            line -> assertThat(line).isEqualTo(" 404"));
            assertThat(vendors.seen())
                    .extracting(line -> line.split(" ", -1)[1])
                    .containsExactly("chatgpt.com/backend-api/codex/models", "auth.openai.com/oauth/token");
        }
    }

    @Test
    void aClaudeTokenThatHasEndedAsksForANewOneOnTheHost() {
        user.sv("key", "set", "claude").stdin("sk-ant-oat01-revoked-long-ago").output();
        try (var model = new ModelServer(network);
                var vendors = new Vendors(network, model)) {
            assertThat(inside(vendors, ASK_CLAUDE).output())
                    .contains("`claude setup-token`", "on the host")
                    .endsWith(" 401");
        }
    }

    @Test
    void aHeaderCannotSendASubscriptionsTokenToAnotherPath() {
        subscribe(RealAgent.CLAUDE);
        try (var model = new ModelServer(network);
                var vendors = new Vendors(network, model)) {
            inside(vendors, ASK_CLAUDE + " -H 'X-Original-URL: /api/oauth/claude_cli/create_api_key'")
                    .output();

            assertThat(vendors.seen()).containsExactly("200 api.anthropic.com/v1/messages " + Vendors.CLAUDE_TOKEN);
        }
    }

    private static void subscribe(RealAgent agent) {
        user.sv("key", "set", agent)
                .stdin(Vendors.credential(agent))
                .run()
                .assertSuccess()
                .assertOneMessage("`sv " + agent + "` now uses it");
    }

    private Command inside(Vendors vendors, String script) {
        return vendors.reachedBy(network.enter(user.inside(script)));
    }

    private Command sv(Vendors vendors, RealAgent agent, Object... arguments) {
        return vendors.reachedBy(network.enter(user.sv(agent).args(arguments))).env("PATH", agent.path(user));
    }
}
