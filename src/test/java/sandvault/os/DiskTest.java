package sandvault.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskTest {
    @Test
    void anUntrustedFileIsReadUpToALimitAndThroughNoLink(@TempDir Path temporary) throws IOException {
        Path folder = temporary.toRealPath();
        Path file = Files.writeString(folder.resolve("file"), "content");
        Path link = Files.createSymbolicLink(folder.resolve("link"), file);
        Path linkedFolder = Files.createSymbolicLink(folder.resolve("here"), folder);
        Programs.check("mkfifo", folder.resolve("pipe").toString());

        assertThat(Disk.readUntrusted(file, 4)).contains("cont");
        assertThat(Disk.readUntrusted(link, 4)).isEmpty();
        assertThat(Disk.readUntrusted(linkedFolder.resolve("file"), 4)).isEmpty();
        assertThat(Disk.readUntrusted(folder.resolve("pipe"), 4)).isEmpty();
    }

    @Test
    void aFolderThatIsMadeOrDeletedWhileItIsListedIsEmpty(@TempDir Path parent) throws IOException {
        var next = new AtomicReference<>(parent.resolve("missing"));
        var seen = new HashSet<String>();

        try (var _ = new Repetition(() -> seen.addAll(Disk.names(next.get())))) {
            for (int round = 0; round < 2000; round++) {
                next.set(parent.resolve("folder" + round));
                Files.delete(Files.createDirectory(next.get()));
            }
        }

        assertThat(seen).isEmpty();
    }
}
