package sandvault.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ControlChannelTest {

    @TempDir
    private Path folder;

    @AutoClose
    private SupervisedDirectory directory;

    @BeforeEach
    void makeDirectory() throws IOException {
        directory = new SupervisedDirectory(TemporaryVault.in(folder), SessionIds.create(), false);
    }

    @Test
    void theEndOfASessionIsAwaitedUntilItsSideHasClosedThePipe() throws IOException {
        try (var channel = new ControlChannel(directory, "")) {
            openPipe("read -r word; sleep 0.2; echo $word >heard");

            assertThat(channel.end()).isTrue();
            assertThat(folder.resolve("heard")).hasContent("end");
        }
    }

    @Test
    void aSideThatNeverClosesThePipeIsGivenUpOn() throws IOException {
        try (var channel = new ControlChannel(directory, "")) {
            Process stuck = openPipe("exec sleep 100");
            try {
                assertThat(channel.end()).isFalse();
            } finally {
                stuck.destroy();
            }
        }
    }

    /** Runs the script with the control pipe as its input, and returns once that is open. */
    private Process openPipe(String script) throws IOException {
        Process process = new ProcessBuilder(
                        "sh",
                        "-c",
                        "exec <$0/control; echo; " + script,
                        directory.path().toString())
                .directory(folder.toFile())
                .start();
        assertThat(process.getInputStream().read()).isEqualTo('\n');
        return process;
    }
}
