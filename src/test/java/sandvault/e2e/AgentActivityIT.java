package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** What the hooks of the real agents report to {@code sv ps}, and what they pass on to a scripted model. */
@EndToEnd
@LinuxOnly("a network namespace keeps the agents from their vendors")
class AgentActivityIT {
    @AutoClose
    private static HostUser user;

    @AutoClose
    private final Namespace network = Namespace.loopbackOnly();

    private final Path project = user.folderIn(user.workspace());

    @BeforeAll
    static void install() {
        user = HostUser.create().install();
        // Gemini CLI has no hooks but the user's, so these are the ones that docs/agents.md suggests.
        user.write(user.workspace().resolve("user/.gemini/settings.json"), """
                {"hooks": {
                  "BeforeAgent": [{"hooks": [{"type": "command", "command": "$SV_GUEST/report-activity working"}]}],
                  "AfterAgent": [{"hooks": [{"type": "command", "command": "$SV_GUEST/report-activity waiting"}]}]
                }}""");
        user.write(user.workspace().resolve("user/.claude/settings.json"), """
                {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "touch by-own-hook"}]}]}}""");
    }

    @AfterEach
    void awaitTheEnd() {
        user.awaitNoSession();
        Await.untilAsserted(() -> assertThat(sessions()).isEmpty());
    }

    @ParameterizedTest
    @EnumSource
    void itIsWorkingDuringAToolCallAndWaitingAfterItsTurn(RealAgent agent) {
        try (var model = new ModelServer(network, agent.shell(pause("first")));
                var terminal = new Terminal(user, network)) {
            agent.pointAt(model, user);
            terminal.type("PATH=" + agent.path(user) + " sv " + agent + " " + project)
                    .await(agent.promptText);

            terminal.fill("Do as you are told.").await("Do as you are told.").submitAfterPause();

            awaitFile("first-began");
            awaitActivity("working");
            user.write(project.resolve("first-may-end"), "");
            terminal.await(ModelServer.LAST_WORDS);
            awaitActivity("waiting");
            if (agent == RealAgent.CLAUDE) {
                awaitFile("by-own-hook");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CLAUDE", "CODEX", "PI", "COPILOT"})
    void theModelGetsEachNoticeOnceEvenAfterAFailedToolCall(RealAgent agent) {
        try (var model = new ModelServer(
                network, agent.shell(pause("first") + "; false"), agent.shell(pause("second")), agent.shell("true"))) {
            agent.pointAt(model, user);
            try (Running session = network.enter(user.sv(agent, project, "--", agent.headless, "Go."))
                    .args(agent == RealAgent.CODEX ? new Object[] {"--skip-git-repo-check"} : new Object[0])
                    .env("PATH", agent.path(user))
                    .through(List.of("sh", "-c", "exec \"$@\" </dev/null", "sh"))
                    .start()) {
                addNoticeDuring("first", "Notice-one names \"a\\b\"\tand a tab.");
                addNoticeDuring("second", "Notice-two follows.");

                assertThat(session.finish().assertSuccess().out()).contains(ModelServer.LAST_WORDS);
            }

            List<ModelServer.Request> requests = model.finish();
            assertThat(requests)
                    .filteredOn(request -> request.results().size() == 1)
                    .isNotEmpty()
                    .allMatch(request -> request.body().contains("Notice-one"));
            assertThat(requests.getLast().body()).containsOnlyOnce("Notice-one").containsOnlyOnce("Notice-two");
        }
    }

    @Test
    void anAgentThatAnotherRunsAsAToolReportsNothing() {
        Path software = Scratch.folderIn(Machine.CURRENT.softwareFolder());
        Scratch.write(software.resolve("claude"), "rwxr-xr-x", """
                #!/bin/sh
                "$SV_GUEST/report-activity" working
                copilot
                %s
                """.formatted(pause("first")));
        Scratch.write(software.resolve("copilot"), "rwxr-xr-x", """
                #!/bin/sh
                "$SV_GUEST/report-activity" waiting && touch inner-ran
                """);

        try (Running session = user.sv("claude", project)
                .env("PATH", software + ":" + user.path())
                .start()) {
            awaitFile("inner-ran");
            awaitFile("first-began");

            assertThat(sessions()).extracting(one -> one.get("activity")).containsExactly("working");
            user.write(project.resolve("first-may-end"), "");
            session.finish().assertSuccess();
        }
    }

    @Test
    void reportingWithoutASupervisorSucceedsSilentlyAndAnUnknownWordDoesNot() {
        user.inside("env -u SV_AGENT_CHANNEL \"$SV_GUEST/report-activity\" waiting")
                .run()
                .assertSuccess()
                .assertOut("")
                .assertQuiet();
        user.inside("\"$SV_GUEST/report-activity\" asleep")
                .run()
                .assertStatus(1)
                .assertErrContains("working|waiting|ready");
    }

    /** A command that runs until the test lets it end. */
    private static String pause(String name) {
        return "touch %1$s-began; until [ -e %1$s-may-end ]; do sleep 0.1; done".formatted(name);
    }

    private void addNoticeDuring(String pause, String notice) {
        awaitFile(pause + "-began");
        String id = String.valueOf(sessions().getFirst().get("id")).substring(0, 8);
        Path notices = Path.of("/run/sandvault", user.account(), "sessions", id, "agents/notices");
        Command.sh("printf '%s\\n' \"$2\" >>\"$1\" && chmod 644 \"$1\"", notices, notice)
                .output();
        user.write(project.resolve(pause + "-may-end"), "");
    }

    private void awaitFile(String name) {
        Await.until(name + " exists", () -> Files.exists(project.resolve(name)));
    }

    private static void awaitActivity(String activity) {
        Await.untilAsserted(() ->
                assertThat(sessions()).extracting(one -> one.get("activity")).containsExactly(activity));
    }

    private static List<Map<String, Object>> sessions() {
        return JsonMapper.shared().readValue(user.sv("ps", "--json").output(), new TypeReference<>() {});
    }
}
