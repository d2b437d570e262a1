package sandvault.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LockFilesTest {
    @TempDir
    Path project;

    @ParameterizedTest
    @CsvSource({
        "yarn.lock uv.lock pom.xml, @maven @npm @pypi",
        "services/api/go.mod crates/one/Cargo.toml, @crates @go",
        "a/b/c/go.mod node_modules/x/Cargo.toml .cache/pom.xml README.md, ''"
    })
    void itLooksTwoLevelsDownInTheProjectsOwnFolders(String files, String presets) throws IOException {
        for (String file : files.split(" ", -1)) {
            Files.createDirectories(project.resolve(file).getParent());
            Files.createFile(project.resolve(file));
        }

        assertThat(String.join(" ", LockFiles.presetsFor(project))).isEqualTo(presets);
    }

    @Test
    void itFollowsNoSymlink(@TempDir Path elsewhere) throws IOException {
        Files.createFile(elsewhere.resolve("go.mod"));
        Files.createSymbolicLink(project.resolve("link"), elsewhere);

        assertThat(LockFiles.presetsFor(elsewhere)).containsExactly("@go");
        assertThat(LockFiles.presetsFor(project)).isEmpty();
    }
}
