package sandvault.platform.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import sandvault.os.Background;
import sandvault.os.Programs;

@EnabledOnOs(OS.LINUX)
class ReopenableStreamsTest {
    /** A supervisor may start or end the process for a large snapshot while it starts the session. */
    @Test
    void stdoutIsOpenedToOthersWhileAnotherThreadRunsPrograms() throws IOException {
        var done = new AtomicBoolean();
        Background<Boolean> other = Background.start(() -> {
            while (!done.get()) {
                var _ = Programs.resultOf(Programs.start(Programs.builder(List.of("true"))));
            }
            return true;
        });

        try {
            for (int round = 0; round < 200; round++) {
                var started = new ReopenableStreams()
                        .startWithPipes(new ProcessBuilder("sh", "-c", "cat; stat -L -c %A /dev/stdout"));
                started.input().close();

                assertThat(Programs.resultOf(started.process()).output()).matches("p.*w-");
            }
        } finally {
            done.set(true);
            other.awaitEnd();
        }
    }
}
