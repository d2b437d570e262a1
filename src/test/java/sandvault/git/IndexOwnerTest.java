package sandvault.git;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sandvault.os.Disk;
import sandvault.repository.IndexFile;
import sandvault.vault.Ids;

class IndexOwnerTest {
    @ParameterizedTest
    @CsvSource({"sha1, 2", "sha1, 4", "sha256, 2", "sha256, 4"})
    void gitReadsTheNewOwnerAndFindsTheIndexWhole(String hash, String version, @TempDir Path folder)
            throws IOException {
        var git = new RealGit(folder);
        git.run("init", "--object-format=" + hash);
        Files.writeString(folder.resolve("one"), "1");
        Files.writeString(folder.resolve("one-more"), "2");
        git.run("add", ".");
        git.run("update-index", "--index-version", version);
        Path index = folder.resolve(".git/index");
        var owner = new Ids(Disk.owner(index), (int) Files.getAttribute(index, "unix:gid"));

        Files.write(index, IndexFile.withOwner(Files.readAllBytes(index), owner, new Ids(4321, 8765)));

        assertThat(git.run("ls-files", "--debug").lines().filter(line -> line.contains("uid: 4321\tgid: 8765")))
                .hasSize(2);
        assertThat(git.attempt("", List.of("fsck")).complaint()).doesNotContain("index");
    }
}
