package sandvault.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sandvault.os.Failure;

class BuildLogTest {
    @TempDir
    private Path folder;

    @Test
    void aBuildsLogReplacesTheOneBefore() throws IOException {
        var log = new BuildLog(folder.resolve("logs/account"));
        log.begin("the first");
        log.begin("the second");

        assertThatThrownBy(() -> log.keepingErrors(() -> {
                    throw new Failure("no room");
                }))
                .isInstanceOf(Failure.class);

        assertThat(log.read().orElseThrow()).matches("\\S+Z the second\n\\S+Z failed: no room\n");
    }

    @Test
    void aLogOfFormatOneOpensAndANewerOneIsRefused() throws IOException {
        var log = new BuildLog(Files.writeString(folder.resolve("log"), "format 1\n2026-01-02T03:04:05Z a step\n"));
        assertThat(log.read()).contains("2026-01-02T03:04:05Z a step\n");

        Files.writeString(log.file(), "format 2\n");
        assertThatThrownBy(log::read).hasMessageContaining("newer sv");
    }

    @Test
    void aLogThatCannotBeWrittenStopsNothing() throws IOException {
        var log = new BuildLog(Files.createFile(folder.resolve("file")).resolve("log"));

        log.begin("a build");

        assertThat(log.read()).isEmpty();
    }
}
