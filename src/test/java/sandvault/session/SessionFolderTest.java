package sandvault.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionFolderTest {
    @Test
    void twoSweepsMayDeleteOneFolderAtOnce(@TempDir Path plans)
            throws IOException, InterruptedException, ExecutionException {
        var folder = SessionFolder.of(plans, "3f9c0a1b");
        Callable<Boolean> delete = () -> {
            folder.delete();
            return true;
        };
        try (var sweeps = Executors.newFixedThreadPool(2)) {
            for (int round = 0; round < 100; round++) {
                for (int service = 0; service < 20; service++) {
                    Files.createDirectory(folder.open().resolve("service" + service));
                }

                for (Future<Boolean> sweep : sweeps.invokeAll(List.of(delete, delete))) {
                    sweep.get();
                }

                folder.delete();
                assertThat(plans).isEmptyDirectory();
            }
        }
    }
}
