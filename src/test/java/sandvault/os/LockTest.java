package sandvault.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LockTest {
    @Test
    void aSecondThreadWaitsForTheHolder(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("lock");
        var order = new ArrayList<String>();
        var waits = new CompletableFuture<String>();

        Background<Boolean> second = Lock.getting(file, () -> order.add("the first waits"), () -> {
            Background<Boolean> started = Background.start(() -> {
                try {
                    return Lock.getting(file, () -> waits.complete("the second waits"), () -> order.add("second"));
                } finally {
                    waits.complete("the second has ended");
                }
            });
            order.addAll(List.of(waits.join(), "first"));
            return started;
        });

        assertThat(second.await()).isTrue();
        assertThat(order).containsExactly("the second waits", "first", "second");
    }

    @Test
    void aThreadThatAsksAboutTheLockDoesNotReleaseIt(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("lock");

        Lock.holding(file, () -> {}, () -> {
            assertThat(Background.start(() -> Lock.isHeld(file)).await()).isTrue();
            assertThat(isLockedForOtherProcesses(file)).isTrue();
        });

        assertThat(Lock.isHeld(file)).isFalse();
        assertThat(isLockedForOtherProcesses(file)).isFalse();
    }

    private static boolean isLockedForOtherProcesses(Path file) throws IOException {
        String answer = Programs.run(OtherJvm.running(Probe.class.getName(), file.toString()))
                .output();
        assertThat(answer).containsAnyOf("is locked", "is free");
        return answer.contains("is locked");
    }

    static final class Probe {
        private Probe() {}

        public static void main(String[] arguments) throws IOException {
            try (var channel = FileChannel.open(Path.of(arguments[0]))) {
                System.out.println(channel.tryLock(0, Long.MAX_VALUE, true) == null ? "is locked" : "is free");
            }
        }
    }
}
