package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Redirections and the terminal, through sudo, su and the profile. The files lie in the home, which is hidden. */
@EndToEnd
class MacStreamsIT {
    /** Like Node.js, it gives up if it cannot inspect a standard stream. */
    private static final String COPY = "import os, sys; [os.fstat(n) for n in range(3)]; print(input())";

    @AutoClose
    private static SimulatedMac mac;

    private static SimulatedMacUser alice;

    @BeforeAll
    static void install() {
        mac = new SimulatedMac();
        alice = mac.alice().install();
        mac.root("ln -s \"$1\" /usr/local/bin", SimulatedMac.SV);
    }

    @AfterEach
    void nothingIsLeftRunning() {
        alice.awaitNoSession();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo text | sv shell -- python3 -c \"$1\" >out; cat out",
                "echo text >in; sv shell -- python3 -c \"$1\" <in",
                "mkfifo to; echo text >to & sv shell -- python3 -c \"$1\" <to",
                "mkfifo from; cat from & echo text | sv shell -- python3 -c \"$1\" >from; wait",
                "sv shell -- sh -c 'test -p /dev/fd/2 && echo text >&2' 2>err; cat err",
                "echo text >in; { sv shell -- true; cat; } <in",
                "echo text | { sv shell -- true; cat; }"
            })
    void aHiddenFileServesAsAStream(String script) {
        alice.outside(script, COPY).run().assertPrints("text");
    }

    @Test
    void streamsThatShareAFileKeepTheirOrder() {
        alice.outside("sv shell -- sh -c 'echo 1; echo 2 >&2; echo 3' >log 2>&1; cat log")
                .run()
                .assertPrints(1, 2, 3);
    }

    @Test
    void withNoSandboxWhatLivesOnDoesNotHoldSvUp() {
        String pid = alice.outside("sv -x shell -- sh -c 'sleep 600 & echo $!' >pid 2>&1 </dev/null; cat pid")
                .output();

        assertThat(alice.sandboxProcesses()).contains("sleep 600");
        mac.root("kill $1", pid);
    }

    @Test
    void namesPrintAsUtf8WhateverTheLocale() {
        assertThat(alice.sv("why", "/Users/alice/grüße").output()).contains("/Users/alice/grüße");
        alice.sv("grüße").run().assertRefused("unknown command grüße");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " 2>log", " 2>&1 | cat", " | cat", " </dev/null"})
    void theProgramReadsTheTerminalWhateverIsRedirected(String redirection) {
        try (var terminal = new Terminal(alice)) {
            terminal.type("sv shell -- sh -c 'echo ready; read -r line </dev/tty; echo \"got $line\"'" + redirection)
                    .awaitLine("ready")
                    .type("typed")
                    // Through a pipe the answer can overtake the echo of Enter.
                    .awaitLine("(typed)? *got typed");

            assertThat(terminal.awaitPrompt().screen()).doesNotContain("Stopped");
        }
    }

    /** An agent turns raw mode on before it reads. An echo would race with an answer that goes through a pipe. */
    @ParameterizedTest
    @ValueSource(strings = {" 2>log", " 2>&1 | cat"})
    void theProgramSetsTheTerminalsModeWhateverIsRedirected(String redirection) {
        try (var terminal = new Terminal(alice)) {
            terminal.type("sv -x shell -- sh -c 'stty raw -echo; echo ready; head -c 1 | tr a A; echo; stty sane'"
                            + redirection)
                    .awaitLine("ready")
                    .fill("a")
                    .awaitLine(" *A");

            assertThat(terminal.awaitPrompt().screen()).doesNotContain("Stopped");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " 2>log"})
    void ctrlZStopsTheProgramAndFgResumesIt(String redirection) {
        try (var terminal = new Terminal(alice)) {
            terminal.type("sv shell -- sh -c 'echo ready; read -r line; echo \"got $line\"'" + redirection)
                    .awaitLine("ready");

            terminal.press("C-z").await("Stopped").awaitPrompt().type("fg");
            Await.untilAsserted(() -> assertThat(mac.root("ps -e -o stat=")).doesNotContain("T"));

            terminal.type("more").awaitLine("got more");
            assertThat(terminal.screen()).doesNotContain("Ctrl-Z again");
        }
    }

    /** As an agent does when it reads Ctrl-Z in raw mode. */
    @Test
    void aProgramThatStopsItselfComesBackAfterASecondCtrlZ() {
        try (var terminal = new Terminal(alice)) {
            terminal.type("sv shell -- sh -c 'kill -TSTP 0; echo resumed'").await("Press Ctrl-Z again");

            terminal.press("C-z").await("Stopped").awaitPrompt().type("fg").awaitLine("resumed");
        }
    }

    @Test
    void aProgramRunsThoughItMayNotJoinTheProcessGroup() {
        try (var terminal = new Terminal(alice)) {
            // The parent of the terminal's shell is in another session, so the kernel refuses its group.
            terminal.type("perl /var/sandvault/lib/alice/*/guest/macos-terminal.pl $PPID expr 6 '*' 7000")
                    .awaitLine("42000");
        }
    }

    @Test
    void anInteractiveShellControlsItsOwnJobs() {
        try (var terminal = new Terminal(alice)) {
            terminal.type("sv shell; echo status $?").awaitLine(".*% ?");

            terminal.type("sh -c 'echo first; exec sleep 600'")
                    .awaitLine("first")
                    .press("C-z")
                    .await("suspended");

            terminal.type("kill -KILL %1; id -un").awaitLine(alice.account());
            terminal.type("exit 3").awaitLine("status 3");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " 2>log", " | cat"})
    void ctrlCEndsTheProgramAndTheCallersLoop(String redirection) {
        try (var terminal = new Terminal(alice)) {
            terminal.type("for i in 1 2; do sv shell -- sh -c \"echo round $i; exec sleep 600\"" + redirection
                            + "; done")
                    .awaitLine("round 1");

            terminal.press("C-c").awaitPrompt();

            assertThat(terminal.screen()).doesNotContain("round 2");
        }
    }
}
