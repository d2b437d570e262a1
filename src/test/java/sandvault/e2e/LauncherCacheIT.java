package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A launcher's cached plan is used while it holds, and never when it does not. */
@EndToEnd
class LauncherCacheIT {

    @AutoClose
    private static HostUser user;

    private final Path software = Scratch.folderIn(Machine.CURRENT.softwareFolder());
    private final Path earlierOnPath = Scratch.folderIn(Machine.CURRENT.softwareFolder());
    private final Path project = user.folderIn(user.workspace());

    @BeforeAll
    static void install() {
        user = HostUser.create().install();
    }

    @BeforeEach
    void warmUp() {
        user.settings("");
        standIn(software, "claude", "first");
        warm("claude");
    }

    @Test
    void aWarmStartPlansNothingAndPassesAnyArguments() {
        String plan = cachedPlan("claude");
        user.inside("sed -i.bak 's/^{/{\"numStartups\": 2,/' ~/.claude.json").output();

        Result result =
                sv("claude", "--", "-p", "a secret prompt", "", "*").run().assertSuccess();

        assertThat(result.out())
                .startsWith("first\n[--dangerously-skip-permissions][--append-system-prompt][")
                .endsWith("[-p][a secret prompt][][*]");
        result.assertErrContains("claude runs as " + user.account() + " with --dangerously-skip-permissions");
        assertThat(cachedPlan("claude")).isEqualTo(plan);
        assertThat(Command.of("cat", file("claude")).output()).doesNotContain("secret prompt");
    }

    @Test
    void hooksOutlastTheUsersOwnArgsAndYieldToTheUsersOwnSettingsFile() {
        assertThat(sv("claude").output()).endsWith("/hooks/claude.json]");
        assertThat(sv("claude", "--", "--settings", "mine.json").output()).doesNotContain("/hooks/claude.json");

        user.settings("agents.claude.args = ['--mine']");
        Result result = sv("claude").run().assertSuccess();
        assertThat(result.out()).endsWith("/hooks/claude.json]");
        assertThat(result.err()).contains("--mine").doesNotContain("--settings");

        user.settings("agents.claude.extra_args = ['--settings', 'mine.json']");
        assertThat(sv("claude").output()).contains("[mine.json]").doesNotContain("/hooks/claude.json");

        user.settings("agents.claude.hooks.args = []");
        assertThat(sv("claude").output()).startsWith("first").doesNotContain("--settings");
    }

    @Test
    void aVariableThatLoadsHooksYieldsToTheUsersValueAndCanBeTurnedOff() {
        Scratch.write(software.resolve("opencode"), "rwxr-xr-x", "#!/bin/sh\necho \"${OPENCODE_TUI_CONFIG-unset}\"\n");
        user.settings("env.pass = ['OPENCODE_TUI_CONFIG']");
        warm("opencode");

        assertThat(sv("opencode").output()).endsWith("/hooks/opencode.json");
        assertThat(sv("opencode").env("OPENCODE_TUI_CONFIG", "mine.json").output())
                .isEqualTo("mine.json");

        user.settings("agents.opencode.hooks.env.OPENCODE_TUI_CONFIG = ''");
        assertThat(sv("opencode").output()).isEqualTo("unset");
    }

    @Test
    void aVersionThatIsTooOldForTheHooksRunsWithoutThem() {
        Path npmPackage = software.resolve("node_modules/@anthropic-ai/claude-code");
        Command.sh("umask 022; mkdir -p \"$1\"", npmPackage).output();
        Scratch.write(npmPackage.resolve("package.json"), "rw-r--r--", "{\"version\": \"2.1.50\"}");
        standIn(npmPackage, "claude", "old");
        Command.of("ln", "-s", npmPackage.resolve("claude"), earlierOnPath).output();

        assertThat(sv("claude").output()).startsWith("old").doesNotContain("--settings");
    }

    @Test
    void anArgumentThatExcludesASwitchStillDoes() {
        assertThat(sv("claude", "--", "--permission-mode=plan").output())
                .doesNotContain("[--dangerously-skip-permissions]");
        assertThat(sv("claude", "--", "logs").output()).isEqualTo("first\n[logs]");
        assertThat(sv("claude", "--", "--append-system-prompt", "Mine.").output())
                .contains("[Mine.\n\nYou run in SandVault");
        assertThat(sv("claude").output())
                .contains("[--dangerously-skip-permissions]")
                .doesNotContain("Mine.");
    }

    @Test
    void aCopyThatAppearsEarlierOnThePathOrGoesAwayIsNoticed() {
        standIn(earlierOnPath, "claude", "second");
        assertThat(sv("claude").output()).startsWith("second");
        warm("claude");

        Command.of("rm", earlierOnPath.resolve("claude")).output();

        assertThat(sv("claude").output()).startsWith("first");
    }

    @Test
    void theNotesFollowThePolicyAndTheArgumentsFollowTheSettings() {
        assertThat(sv("claude", "--offline").output()).contains("There is no network");
        assertThat(sv("claude").output()).doesNotContain("There is no network");

        user.settings("agents.claude.args = ['--mine']");

        assertThat(sv("claude").output()).contains("[--mine]").doesNotContain("[--dangerously-skip-permissions]");
    }

    @Test
    void aFirstRunAnswerThatIsLostIsGivenAgain() {
        user.inside("echo '{}' >~/.claude.json; rm ~/.claude/settings.json").output();

        sv("claude").output();

        assertThat(user.inside("cat ~/.claude.json ~/.claude/settings.json").output())
                .contains("hasCompletedOnboarding", "skipDangerousModePermissionPrompt");
    }

    @Test
    void aFileOfNotesIsWrittenForEachSessionAndAUsersValueIsNeverCached() {
        Scratch.write(
                software.resolve("opencode"),
                "rwxr-xr-x",
                "#!/bin/sh\necho \"$OPENCODE_CONFIG_CONTENT\" | grep -cF \"$TMPDIR/\"; head -c 20 $TMPDIR/.sv-notes/*\n");
        String plan = warm("opencode");

        assertThat(sv("opencode").output()).isEqualTo("1\nYou run in SandVault");
        assertThat(cachedPlan("opencode")).isEqualTo(plan);

        user.settings("env.pass = ['OPENCODE_CONFIG_CONTENT']");
        assertThat(sv("opencode")
                        .env("OPENCODE_CONFIG_CONTENT", "{\"key\":\"made-up-secret\"}")
                        .output())
                .startsWith("1\n");
        assertThat(Command.of("cat", file("opencode")).output()).doesNotContain("made-up-secret");
    }

    @Test
    void aValueTooShortToBeCutHasToMatchWhole() {
        user.settings("env.pass = ['TOKEN']\nagents.claude.args = ['{$TOKEN:last20}']");

        for (String value : List.of("abc", "abc", "xyzabc")) {
            assertThat(sv("claude").env("TOKEN", value).output()).contains("[" + value + "]");
        }
    }

    @Test
    void anAgentThatTrustsProjectsIsToldOfEachNewOne() {
        standIn(software, "codex", "codex");
        warm("codex");
        Path other = user.folderIn(user.workspace());

        sv("codex", other).output();

        assertThat(user.inside("cat ~/.codex/config.toml").output()).contains(project.toString(), other.toString());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "head -c 300 $1 >part; mv part $1",
                "echo junk >$1",
                ": >$1",
                "rm $1; mkfifo $1",
                "chmod 0 $1",
                "sed -i s/SV_GUEST/SV_GU-ST/ $1"
            })
    void aDamagedPlanIsReplacedWithoutAWord(String damage) {
        user.inside("cd; " + damage, file("claude")).output();

        sv("claude", "--no-snapshot").run().assertSuccess().assertOneMessage("claude runs as");
    }

    /** Starts the agent until its plan stays, which takes a moment after any file has changed. */
    private String warm(String agent) {
        Await.untilAsserted(() -> {
            String before = cachedPlan(agent);
            sv(agent).output();
            assertThat(cachedPlan(agent)).isNotEmpty().isEqualTo(before);
        });
        return cachedPlan(agent);
    }

    /** Differs whenever it is written anew. */
    private static String cachedPlan(String agent) {
        return Command.sh("ls -i \"$1\" && cksum \"$1\"", file(agent)).run().out();
    }

    private static Path file(String agent) {
        return user.accountHome().resolve(".local/state/sandvault/launch-plans/built-in-" + agent);
    }

    private static void standIn(Path folder, String program, String name) {
        Scratch.write(
                folder.resolve(program), "rwxr-xr-x", "#!/bin/sh\necho %s; printf '[%%s]' \"$@\"\n".formatted(name));
    }

    private Command sv(Object... arguments) {
        return user.sv(arguments).in(project).env("PATH", earlierOnPath + ":" + software + ":" + user.path());
    }
}
