package sandvault.container;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sandvault.os.Failure;
import sandvault.vault.Host;
import sandvault.vault.VaultName;

class WrittenFoldersTest {
    private static final VaultName VAULT = new VaultName("client");

    @TempDir
    Path home;

    @Test
    void formatOneOpensWhole() throws IOException {
        Files.createDirectories(WrittenFolders.directory(host()));
        Files.copy(Path.of("src/test/resources/formats/container-folders/1"), file());

        assertThat(WrittenFolders.all(host()))
                .containsExactly(written("/home/sandvault-dev", "/srv/sandvault/dev/client/a b"));
    }

    @Test
    void whatIsStoredComesBackAndTheLastListTakesItsFolderAlong() throws IOException {
        WrittenFolders written = written("/a\nformat=2", "/b\\ =c");

        written.store();
        assertThat(WrittenFolders.all(host())).containsExactly(written);
        assertThat(Ownership.isPending(host())).isTrue();

        written.delete();
        assertThat(Ownership.isPending(host())).isFalse();
    }

    @Test
    void aNewerFormatIsRefusedAndKept() throws IOException {
        written("/a").store();
        Files.writeString(file(), "format=2");

        assertThatThrownBy(() -> WrittenFolders.all(host()))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("Upgrade sv");
        assertThat(file()).hasContent("format=2");
    }

    @ParameterizedTest
    @CsvSource({"/work, /work, /work", "/work/task, /work, /work/task", "/work, /work/task, /work/task"})
    void whatAnotherSessionUsesIsLeftForLater(String own, Path inUse, String left) {
        assertThat(written(own, "/work-2").leftBy(List.of(inUse))).isEqualTo(written(left));
    }

    private WrittenFolders written(String... folders) {
        return new WrittenFolders(
                file(), VAULT, Stream.of(folders).map(Path::of).toList());
    }

    private Path file() {
        return WrittenFolders.directory(host()).resolve("session");
    }

    private Host host() {
        return new Host("dev", home, home, Map.of(), 022);
    }
}
