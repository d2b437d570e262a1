package sandvault.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sandvault.os.Background;
import sandvault.os.Lock;
import sandvault.os.OtherJvm;
import sandvault.os.Programs;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StoreLockTest {
    private static final String GIT_LOCK = "git.lock";
    private static final long TIME_TO_BLOCK_MILLIS = 300;

    /** The kernel looks for deadlocks between processes, and cannot tell that the holders are other threads than the waiters. */
    @Test
    void twoSupervisorsMayEachWaitForALockOfTheOther(@TempDir Path folder) throws IOException {
        var others = new ArrayList<Process>();

        Background<List<Path>> snapshot = Lock.getting(folder.resolve(GIT_LOCK), () -> {}, () -> {
            others.add(OtherJvm.running(CleaningSupervisor.class.getName(), folder.toString())
                    .start());
            assertThat(others.getFirst().inputReader().readLine()).isEqualTo("waiting");
            Background<List<Path>> begun = Background.start(() -> {
                try (var store = new Store(folder)) {
                    return Store.trees(store.folder());
                }
            });
            Programs.pause(TIME_TO_BLOCK_MILLIS);
            return begun;
        });

        assertThat(snapshot.await()).isEmpty();
        assertThat(Programs.await(others.getFirst())).isZero();
    }

    /** Holds the store as a clean-up does, and waits for the lock of a project's commits meanwhile. */
    static final class CleaningSupervisor {
        private CleaningSupervisor() {}

        public static void main(String[] arguments) throws IOException {
            Path folder = Path.of(arguments[0]);
            try (FileChannel store = Store.lockFile(folder)) {
                store.lock();
                Lock.holding(folder.resolve(GIT_LOCK), () -> System.out.println("waiting"), () -> {});
            }
        }
    }
}
