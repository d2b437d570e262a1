package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A program on a real terminal behaves as it does without {@code sv}. */
@EndToEnd
class TerminalIT {
    private final HostUser user = HostUser.shared();
    private final Path folder = user.folderIn(user.workspace());
    private final Terminal terminal = new Terminal(user)
            .type("cd " + folder + " && echo moved")
            .awaitLine("moved")
            .awaitPrompt();

    @AfterEach
    void closeTerminal() {
        terminal.close();
    }

    @Test
    void allThreeStreamsAreATerminalThatCanBeOpenedByName() {
        run("test -t 0 && test -t 1 && test -t 2 && echo a >/dev/tty && echo b >/dev/stderr && stty size");

        terminal.awaitLine("a\nb\n50 200");
    }

    @Test
    void theProgramLearnsOfAResize() {
        run("trap 'stty size' WINCH; echo ready; while :; do sleep 0.1; done").awaitLine("ready");

        terminal.resize(120, 40).awaitLine("40 120");
    }

    @Test
    void ctrlCReachesTheProgramOnce() {
        // Each arrival writes a byte to the pipe, where a handler might merge two that come close together.
        user.write(folder.resolve("count.py"), """
                import os, signal
                arrivals, log = os.pipe()
                os.set_blocking(log, False)
                signal.signal(signal.SIGINT, lambda *_: print("\\ninterrupted", flush=True))
                signal.set_wakeup_fd(log)
                print("ready", flush=True)
                input()
                print("count", len(os.read(arrivals, 99)))
                """);
        terminal.type("sv shell -- /usr/bin/python3 count.py").awaitLine("ready");

        terminal.press("C-c").awaitLine("interrupted").type("").awaitLine("count \\d+");

        assertThat(terminal.screen()).contains("count 1");
        assertStatus(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " </dev/null", " | cat"})
    void ctrlCEndsAProgramThatHasNoHandler(String redirection) {
        terminal.type("set -o pipefail; sv shell -- sh -c 'echo ready; exec sleep 1000'" + redirection)
                .awaitLine("ready");

        terminal.press("C-c");

        assertStatus(130);
        user.awaitNoSession();
    }

    @Test
    void ctrlZStopsTheProgramAndFgResumesIt() {
        run("echo ready; read -r line; echo \"got $line\"; exit 4").awaitLine("ready");

        terminal.press("C-z").await("Stopped").awaitPrompt();
        Await.untilAsserted(
                () -> assertThat(user.sandboxProcesses()).anyMatch(line -> line.matches("\\d+ +T.*/program")));
        terminal.type("fg");
        Await.untilAsserted(() -> assertThat(user.sandboxProcesses()).noneMatch(line -> line.matches("\\d+ +T.*")));

        terminal.type("more").awaitLine("got more");
        assertStatus(4);
    }

    @Test
    @LinuxOnly("on a Mac it takes a second Ctrl-Z")
    void aProgramThatStopsItselfGivesTheTerminalBackEachTime() {
        // The entry script repeats sudo's CONT for the sake of sudo-rs, which would cancel a stop that follows at once.
        run("kill -STOP $$; echo once; sleep 1; kill -TSTP $$; echo twice; exit 147");

        terminal.await("Stopped")
                .awaitPrompt()
                .type("fg")
                .awaitLine("once")
                .awaitPrompt()
                .type("fg")
                .awaitLine("twice");

        assertStatus(147);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/bin/bash", "/bin/zsh"})
    void anInteractiveShellHasJobControlAndSurvivesCtrlC(String shell) {
        terminal.type("SHELL=" + shell + " sv shell");
        awaitInnerPrompt();
        terminal.type("PS1=in''side:; id -un").awaitLine(user.account());

        terminal.type("sh -c 'echo first; exec sleep 1000'").awaitLine("first").press("C-z");
        awaitInnerPrompt("inside:");
        terminal.type("sh -c 'echo second; exec sleep 1000'")
                .awaitLine("second")
                .press("C-c");
        awaitInnerPrompt("inside:");
        // bash's `wait` returns at once for a job that it still takes for stopped, and `exit` would then refuse.
        terminal.type("kill -9 %1; while jobs %1 >/dev/null 2>&1; do sleep 0.1; done; echo \"still $USER\"")
                .awaitLine("still " + user.account())
                .type("exit 6");

        assertStatus(6);
    }

    @Test
    void aPipedStdinLeavesTheTerminalToTheProgram() {
        terminal.type("echo piped | sv shell -- sh -c 'cat; read -r line </dev/tty; echo \"got $line\"'")
                .awaitLine("piped");

        terminal.type("typed").awaitLine("got typed");
    }

    @Test
    void outputPipedFromATerminalGetsNoCarriageReturns() {
        terminal.type("sv shell -- printf 'a\\nb\\n' | wc -c").awaitLine("\\s*4");
    }

    @Test
    void theTerminalsSettingsAreRestored() {
        terminal.type("before=$(stty -g); sv shell -- echo ran; [ \"$before\" = \"$(stty -g)\" ] && echo same");

        terminal.awaitLine("ran\nsame");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "trap '' HUP;"})
    void closingTheTerminalEndsTheSession(String trap) {
        run(trap + " (trap '' HUP; exec sleep 1000) & echo ready; cat").awaitLine("ready");
        assertThat(user.sandboxProcesses()).isNotEmpty();

        terminal.close();

        user.awaitNoSession();
    }

    @Test
    void killingSvEndsTheSessionAndLeavesAWorkingTerminal() {
        user.writeProgram(
                folder.resolve("start"), "echo $$ >pid; exec sv shell -- sh -c 'echo ready; exec sleep 1000'");
        terminal.type("./start").awaitLine("ready");

        user.outside("kill -9 $(cat pid)").in(folder).output();

        user.awaitNoSession();
        Await.untilAsserted(
                () -> assertThat(Machine.CURRENT.processesOf(user.name())).noneMatch(line -> line.contains("sudo")));
        terminal.type("echo status $?").await("status 137");
    }

    private Terminal run(String script) {
        user.writeProgram(folder.resolve("program"), script);
        return terminal.type("sv shell -- ./program");
    }

    private void assertStatus(int status) {
        terminal.awaitPrompt().type("echo status $?").awaitLine("status \\d+");
        assertThat(terminal.screen().lines().map(String::strip)).contains("status " + status);
    }

    private void awaitInnerPrompt() {
        Await.untilAsserted(() -> assertThat(terminal.screen()).matches("(?s).*[$%]"));
    }

    private void awaitInnerPrompt(String prompt) {
        Await.untilAsserted(() -> assertThat(terminal.screen()).endsWith(prompt));
    }

    @Test
    void aBrowserThatAProgramOpensBecomesAnAddressOnTheTerminal() {
        try (var own = new Terminal(HostUser.shared())) {
            own.type("sv shell -- sh -c 'xdg-open https://sign-in.test/$((6 * 7)) >/dev/null 2>&1'")
                    .await("browser: https://sign-in.test/42");
        }
    }
}
