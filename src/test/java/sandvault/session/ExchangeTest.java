package sandvault.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sandvault.os.Disk;
import sandvault.platform.Plan;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ExchangeTest {
    private static final String ID = "3f9c0a1b";

    @TempDir
    private Path folder;

    @Test
    void theEndOfASessionIsAwaitedUntilItsSideHasClosedThePipe() throws IOException {
        try (var exchange = new Exchange(folder, ID, new Plan())) {
            openPipe("read -r word; sleep 0.2; echo $word >heard");

            assertThat(exchange.end()).isTrue();
            assertThat(folder.resolve("heard")).hasContent("end");
        }
    }

    @Test
    void aSideThatNeverClosesThePipeIsGivenUpOn() throws IOException {
        try (var exchange = new Exchange(folder, ID, new Plan())) {
            Process stuck = openPipe("exec sleep 100");
            try {
                assertThat(exchange.end()).isFalse();
            } finally {
                stuck.destroy();
            }
        }
    }

    @Test
    void closingRemovesItsFilesButNotTheFolderInWhichAServiceMayBeBindingItsSocket() throws IOException {
        Path services = SessionFolder.of(folder, ID).open();

        new Exchange(folder, ID, new Plan()).close();

        assertThat(Disk.list(folder)).containsExactly(services);
    }

    /** Runs the script with the control pipe as its input, and returns once that is open. */
    private Process openPipe(String script) throws IOException {
        Process process = new ProcessBuilder("sh", "-c", "exec <$0.ctl; echo; " + script, ID)
                .directory(folder.toFile())
                .start();
        assertThat(process.getInputStream().read()).isEqualTo('\n');
        return process;
    }
}
