package sandvault.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** Sessions in the real tmux. The tests' terminal is a tmux too, so each attach also runs inside the user's own. */
@EndToEnd
@LinuxOnly("the tests read /proc, and find tmux's socket by its place")
class DetachIT extends InProject {
    private static final String AGENT_WITHOUT_ITS_API_KEY = """
            keys.anthropic.command = ['false']
            [agents.keyless]
            command = '/bin/sh'
            args = ['-c']
            key_variables = ['ANTHROPIC_API_KEY']
            """;
    private static final String STATUS_LINE = "Ctrl-\\ detaches";
    private static final String DETACH_KEY = "C-\\";

    @AfterEach
    void endSessions() {
        JsonMapper.shared()
                .readTree(user.sv("ps", "--json").output())
                .forEach(
                        session -> user.sv("kill", session.get("id").asString()).run());
        awaitNothingLeft();
    }

    @Test
    void aSessionRunsOnWithNobodyThereAndItsLogHasTheEnding() {
        SessionLog session = detach(
                "until [ -e ~/go ]; do sleep 0.1; done; rm ~/go; echo '#!/bin/sh' >.envrc; echo last words; exit 7");
        assertThat(session.field("undoable"))
                .as("the snapshot is taken before sv returns")
                .isEqualTo("true");
        assertThat(user.sv("ps").output()).containsPattern(session.id() + " .* wreck \\(detachable\\) .* running");

        user.inside("touch ~/go").output();

        session.await("state", "ended").await("status", "7");
        assertThat(session.text())
                .contains(
                        "exit 7",
                        "| last words",
                        "sv: warning: the session changed what can run on the host, as you: .envrc",
                        "sv: 1 file changed");
        assertThat(session.json().get("messages")).hasSize(2);
        sv("undo", "--yes").run().assertSuccess();
        assertThat(project.resolve(".envrc")).doesNotExist();
    }

    @Test
    void argumentsVariablesAndUmaskArriveUnchangedAndTmuxGetsNone() {
        List<String> words =
                List.of("a;", ";", "#{pid}", "$HOME", "", "two\nlines", "--", "--detach", "é" + "x".repeat(50_000));
        Command command = sv(
                        "shell",
                        "--detach",
                        "--env",
                        "TOKEN",
                        "--env",
                        "EMPTY",
                        "--",
                        "sh",
                        "-c",
                        "printf '%s\\0' \"$TOKEN\" \"${EMPTY-unset}\" \"${TMUX-unset}\" \"$(umask)\" \"$PWD\" \"$@\" >got.new; mv got.new got; sleep 600",
                        "sh")
                .args(words.toArray())
                .env("TOKEN", "made-up-token")
                .env("EMPTY", "")
                .env("TMUX", "/elsewhere,1,0")
                .umask("027");

        SessionLog session = SessionLog.detach(user, command);

        Await.until("the file is written", () -> Files.exists(project.resolve("got")));
        assertThat(Command.of("cat", project.resolve("got")).run().out())
                .isEqualTo(String.join(
                        "\0", "made-up-token", "", "unset", "0027", project.toString(), String.join("\0", words), ""));
        String server = session.tmux("display-message", "-p", "#{pid}").output();
        assertThat(Command.of("cat", "/proc/" + server + "/environ", "/proc/" + server + "/cmdline")
                        .output())
                .contains("HOME=")
                .doesNotContain("made-up-token", "two\nlines");
    }

    @Test
    void fiftyAttachesLoseNoInput() {
        SessionLog session = detach("stty raw -echo; echo ready; exec cat >typed");
        var expected = new StringBuilder();
        try (var terminal = new Terminal(user)) {
            Await.untilAsserted(() ->
                    assertThat(session.tmux("capture-pane", "-p").output()).contains("ready"));
            for (int round = 0; round < 50; round++) {
                terminal.type("clear; sv attach");
                awaitAttached(terminal);
                // In one write, so that the detach key follows the input at once.
                terminal.fill("round " + round + "\r" + (char) 0x1c).awaitPrompt();
                expected.append("round ").append(round).append('\r');
            }
            assertThat(terminal.screen()).contains("keeps running");
        }
        Await.untilAsserted(() -> assertThat(project.resolve("typed"))
                .hasBinaryContent(expected.toString().getBytes(UTF_8)));
    }

    @Test
    void theProgramGetsEveryOtherKeyAndAPasteAsTheyWereTyped() {
        detach("stty raw -echo; printf '\\033[?2004hready'; exec cat >typed");
        var controls = new StringBuilder();
        IntStream.rangeClosed(1, 26).forEach(code -> controls.append((char) code));
        String keys = controls + "\033b\033[A\033[Z\033[5~é日\177";
        try (var terminal = attached("").await("ready")) {
            terminal.fill(keys).paste("one\ntwo");

            Await.untilAsserted(() -> assertThat(
                            Command.of("cat", project.resolve("typed")).run().out())
                    .isEqualTo(keys + "\033[200~one\rtwo\033[201~"));
        }
    }

    @Test
    void theScreenFollowsTheWindowAndHasScrollbackThatTypingLeaves() {
        SessionLog session = SessionLog.detach(user, sv("shell", "--detach"));
        try (var terminal = attached(session.id().substring(0, 4))) {
            terminal.type("stty size").awaitLine("49 200");
            terminal.resize(100, 30);
            Await.untilAsserted(
                    () -> assertThat(terminal.type("stty size").window()).contains("29 100"));
            terminal.type("seq -f line-%g 40").awaitLine("line-40");
            assertThat(terminal.window()).doesNotContain("line-1\n");

            terminal.fill("\033[5;2~").await("Escape leaves the scrollback");

            assertThat(terminal.window()).contains("line-1\n");
            terminal.type("echo typed-$((6 * 7))").awaitLine("typed-42");
        }
    }

    @Test
    void closingTheTerminalLeavesItRunningAndItsEndReachesTheNextOne() {
        SessionLog session = detach("echo first; read line; echo \"got $line\"; echo new >made; exit 3");
        attached("").await("first").close();
        Await.untilAsserted(
                () -> assertThat(session.tmux("list-clients").output()).isEmpty());

        try (var terminal = attached("; echo status $?").await("first")) {
            terminal.type("this").awaitLine("status 3");

            assertThat(terminal.screen()).contains("first\n", "got this\n", "sv: 1 file changed");
        }
        user.sv("attach", session.id()).run().assertRefused("has ended", "sv log " + session.id());
    }

    @Test
    void aProgramThatSuspendsItselfIsWokenAndCtrlCReachesIt() {
        SessionLog session = detach(
                "trap 'echo interrupted; exit 5' INT; kill -TSTP $$; echo woken; while read line; do echo \"got $line\"; done");
        try (var terminal = attached("; echo status $?").await("woken")) {
            terminal.press("C-z");
            Await.untilAsserted(() -> assertThat(terminal.type("more").window()).contains("got more"));

            terminal.press("C-c").awaitLine("status 5");
        }
        assertThat(session.text()).contains("interrupted");
    }

    @Test
    void aHundredMegabytesWithNobodyAttachedNeitherBlockNorPileUp() {
        SessionLog session = detach(
                "yes \"$(seq -s ' ' 30)\" | head -c 50000000; head -c 50000000 /dev/zero | tr '\\0' x; touch printed; sleep 600");
        String[] processes = session.tmux("display-message", "-p", "#{pid} #{pane_pid}")
                .output()
                .split(" ", -1);

        here(user.outside("until [ -e printed ]; do sleep 0.2; done"))
                .timeout(Duration.ofMinutes(10))
                .output();

        assertThat(peakKilobytes(processes[0])).as("tmux").isBetween(1L, 40_000L);
        assertThat(peakKilobytes(processes[1])).as("the supervisor").isBetween(1L, 150_000L);
    }

    @Test
    void tmuxHasALimitOnItsMemoryThatTheSessionDoesNotInherit() {
        SessionLog session = detach("ulimit -d >limit.new; mv limit.new limit; sleep 600");
        Await.until("the limit is written", () -> Files.exists(project.resolve("limit")));

        assertThat(project.resolve("limit"))
                .hasContent(user.outside("ulimit -d").output());
        assertThat(Command.of(
                                "cat",
                                "/proc/"
                                        + session.tmux("display-message", "-p", "#{pid}")
                                                .output() + "/limits")
                        .output())
                .containsPattern("Max data size +409600000 ");
    }

    @ParameterizedTest
    @CsvSource({"KILL, '#{pid}', ended", "TERM, '#{pid}', ended", "KILL, '#{pane_pid}', crashed"})
    void killingTmuxOrTheSupervisorLeavesNoProcessAndARecordThatCanBeUndone(
            String signal, String process, String state) {
        String before = state();
        SessionLog session =
                detach("trap '' HUP TERM; rm -r src; setsid sleep 600 & touch done; while :; do sleep 1; done");
        Await.until("the agent has worked", () -> Files.exists(project.resolve("done")));

        Command.sh(
                        "kill -s $1 $2",
                        signal,
                        session.tmux("display-message", "-p", process).output())
                .output();

        awaitNothingLeft();
        assertThat(session.field("state")).isEqualTo(state);
        sv("undo", "--yes").run().assertSuccess();
        assertThat(state()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--no-snapshot", "--no-sandbox"})
    void noSessionReachesTheSocketAndTheUsersConfigurationIsNotRead(String option) {
        user.write(user.home().resolve(".tmux.conf"), "set -g prefix C-a\n");
        SessionLog session = detach("sleep 600");
        String probe = "test -S \"$1\" && echo seen; tmux -S \"$1\" has-session 2>/dev/null && echo reached; echo ran";

        user.outside(probe, session.tmuxSocket()).run().assertPrints("seen", "reached", "ran");
        sv("shell", option, "--", "sh", "-c", probe, "sh", session.tmuxSocket())
                .run()
                .assertOut("ran\n");
        session.tmux("show", "-gv", "prefix").run().assertPrints("None");
    }

    @Test
    void aStartThatFailsIsReportedByTheCommandThatWasTyped() {
        settings(AGENT_WITHOUT_ITS_API_KEY);
        sv("keyless", "--detach", "--", "touch ran").run().assertRefused("cannot get the API key anthropic");

        settings("snapshots.max_project_files = 1");
        sv("wreck", "--detach", "--snapshot", "--", "touch ran")
                .run()
                .assertRefused("cannot take a snapshot", "Nothing ran");
        awaitNothingLeft();
        assertThat(project.resolve("ran")).doesNotExist();

        sv("wreck", "--detach", "--", "touch ran").run().assertSuccess().assertOneMessage("cannot be undone");
        Await.until("a script is not asked", () -> Files.exists(project.resolve("ran")));
    }

    @Test
    void theSettingMakesASessionOnATerminalDetachableAndLeavesOthersAlone() {
        settings("detachable = true");
        sv("shell", "--", "echo", "piped").run().assertPrints("piped");
        try (var terminal = new Terminal(user)) {
            terminal.type("sv shell -- sh -c 'seq -f line-%g 100; exit 4'; echo status $?")
                    .awaitLine("status 4");
            assertThat(terminal.screen()).contains("\nline-1\n", "\nline-100\n");
            terminal.type("sv shell -- sh -c 'echo to-file >&2' 2>errors; cat errors")
                    .awaitLine("to-file");
            assertThat(SessionLog.latest(user).field("detachable")).isEqualTo("false");

            terminal.type("clear; sv shell");
            awaitAttached(terminal);
            terminal.type("echo in-$SV_VAULT")
                    .awaitLine("in-default")
                    .press(DETACH_KEY)
                    .await("keeps running");
            SessionLog.latest(user).await("state", "running");

            settings("detachable = true\n" + AGENT_WITHOUT_ITS_API_KEY);
            terminal.type("sv keyless; echo status $?").awaitLine("status 1").await("cannot get the API key");
        }
    }

    @Test
    void aTerminalThatThisMachineDoesNotKnowWorksAndADumbOneIsLeftAlone() {
        settings("detachable = true");
        try (var terminal = new Terminal(user)) {
            terminal.type("TERM=dumb sv shell -- echo plain; echo status $?").awaitLine("status 0");
            assertThat(SessionLog.latest(user).field("detachable")).isEqualTo("false");

            terminal.type("TERM=xterm-unknown COLORTERM=truecolor sv shell -- sh -c 'echo shown; read line'");

            awaitAttached(terminal.awaitLine("shown"));
            SessionLog session = SessionLog.latest(user);
            assertThat(session.tmux("list-clients", "-F", "#{client_termfeatures}")
                            .output())
                    .contains("RGB");
            assertThat(session.text())
                    .as("the screen of a session that is running")
                    .contains("| shown");
        }
    }

    @Test
    void attachSaysWhatToDoWhenItCannotChoose() {
        user.sv("attach").run().assertRefused("no detached session");
        try (Running foreground =
                sv("shell", "--", "sh", "-c", "echo ready; cat").start().awaitOut("ready")) {
            user.sv("attach", SessionLog.latest(user).id()).run().assertRefused("not started with --detach");
            foreground.finish();
        }
        SessionLog first = detach("sleep 600");
        user.sv("attach").run().assertRefused("needs a terminal", "sv log " + first.id());
        SessionLog second = detach("sleep 600");
        user.sv("attach").run().assertRefused("name one", first.id(), second.id());
        user.inside("sv shell --detach").run().assertRefused("on the host");
    }

    @Test
    void aBellThatNobodyHearsMeansWaitingUntilTheNextEnter() {
        SessionLog session = detach("printf 'question\\a'; read answer; sleep 600");

        session.await("activity", "waiting");
        assertThat(user.sv("ps").output()).containsPattern("waiting for \\d+s");
        try (var terminal = attached("").await("question")) {
            terminal.type("yes");
            session.await("activity", "working");
        }
    }

    private SessionLog detach(String script) {
        return SessionLog.detach(user, sv("wreck", "--detach", "--", script));
    }

    private static Terminal attached(String rest) {
        var terminal = new Terminal(user).type("sv attach " + rest);
        awaitAttached(terminal);
        return terminal;
    }

    private static void awaitAttached(Terminal terminal) {
        Await.untilAsserted(() -> assertThat(terminal.window()).contains(STATUS_LINE));
    }

    private static void awaitNothingLeft() {
        user.awaitNoSession();
        Await.untilAsserted(
                () -> assertThat(Machine.CURRENT.processesOf(user.name())).isEmpty());
    }

    private static long peakKilobytes(String pid) {
        return Long.parseLong(
                Command.sh("awk '/^VmHWM/ { print $2 }' /proc/$1/status", pid).output());
    }
}
