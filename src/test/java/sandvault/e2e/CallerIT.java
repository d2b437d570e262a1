package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What the calling shell gives to a session and learns from it. */
@EndToEnd
class CallerIT {
    private final HostUser user = HostUser.shared();

    @Test
    void ctrlCStopsTheScriptThatCalledSv() {
        try (Terminal terminal = new Terminal(user)) {
            terminal.type("bash -c 'sv shell -- sh -c \"echo ready; exec sleep 100\"; echo went on'")
                    .awaitLine("ready")
                    .press("C-c")
                    .awaitPrompt();

            assertThat(terminal.screen().lines()).noneMatch(line -> line.endsWith("went on"));
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void ctrlCStopsTheScriptEvenIfTheProcessThatReportsItIsSlow() {
        // Of the entry script's processes, that one alone has /dev/null as its stdout.
        String delayReport = """
                for id in $(pgrep -u "$1" -f libexec/enter); do
                    [ /proc/$id/fd/1 -ef /dev/null ] && exec strace -e trace=write -e inject=write:delay_enter=1s -p $id 2>&1
                done
                """;
        try (Terminal terminal = new Terminal(user)) {
            terminal.type("bash -c 'sv shell -- sh -c \"echo ready; exec sleep 100\"; echo went on'")
                    .awaitLine("ready");
            try (Running delay = Command.sh(delayReport, user.account()).start().awaitOut("attached")) {
                terminal.press("C-c").awaitPrompt();
                delay.awaitOut("DELAYED");
            }

            assertThat(terminal.screen().lines()).noneMatch(line -> line.endsWith("went on"));
        }
    }

    @Test
    void aPlainStatusOf130DoesNot() {
        try (Terminal terminal = new Terminal(user)) {
            terminal.type("bash -c 'sv shell -- exit 130; echo went on $?'").awaitLine("went on 130");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aShellThatSuspendsItselfComesBack() {
        try (Terminal terminal = new Terminal(user)) {
            terminal.type("sv shell")
                    .await(user.account() + "@")
                    .type("suspend")
                    .await("Stopped")
                    .awaitPrompt();

            terminal.type("fg").type("id -un").awaitLine(user.account());
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void outputThatDoesNotFitOnTheDiskIsAFailure() {
        Path small = Scratch.folder();
        Command.of("mount", "-t", "tmpfs", "-o", "size=4k", "tmpfs", small).output();

        user.outside("sv shell -- head -c 20000 /dev/zero >\"$1/file\"", small)
                .run()
                .assertRefused("No space left");
    }

    @Test
    void aClosedStdinIsEmpty() {
        user.outside("sv shell -- sh -c 'cat; echo ran' <&-").run().assertPrints("ran");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theLimitOnOpenFilesIsNotRaisedByTheJvm() throws IOException {
        try (Running session = user.outside("ulimit -Sn 200; exec sv shell -- sh -c 'ulimit -Sn; exec sleep 1000'")
                .start()) {
            // Debian's pam_limits, which sudo calls, replaces the caller's limit with 1024.
            Await.untilAsserted(() -> assertThat(session.out()).isIn("200\n", "1024\n"));

            assertThat(Files.readString(Path.of("/proc/" + session.pid() + "/limits")))
                    .containsPattern("Max open files +200 ");
            session.signal("TERM").finish().assertStatus(143);
        }
    }

    @Test
    void aRelativePathFromADeletedFolderIsRefused() {
        user.outside("rmdir \"$PWD\" && exec sv shell usr -- pwd")
                .in(user.folderIn(user.workspace()))
                .run()
                .assertStatus(1)
                .assertErrContains("usr is not a folder");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void notEvenWithoutTheSandboxCanASessionLeaveAMailHook() {
        user.sv("-x", "shell", "--", "sh", "-c", "cd; rm -f .forward; echo x >.forward; echo ran")
                .run()
                .assertOut("ran\n");

        assertThat(user.accountHome().resolve(".forward")).isEmptyFile();
    }
}
