package sandvault.platform.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import sandvault.os.Programs;
import sandvault.os.Repetition;

@EnabledOnOs(OS.LINUX)
class ReopenableStreamsTest {
    /** A supervisor may start or end the process for a large snapshot while it starts the session. */
    @Test
    void stdoutIsOpenedToOthersWhileAnotherThreadRunsPrograms() throws IOException {
        try (var _ = new Repetition(() -> Programs.resultOf(Programs.start(Programs.builder(List.of("true")))))) {
            for (int round = 0; round < 200; round++) {
                var started = new ReopenableStreams()
                        .startWithPipes(new ProcessBuilder("sh", "-c", "cat; stat -L -c %A /dev/stdout"));
                started.input().close();

                assertThat(Programs.resultOf(started.process()).output()).matches("p.*w-");
            }
        }
    }
}
