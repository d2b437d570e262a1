package sandvault.container;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.vault.Host;
import sandvault.vault.VaultName;

class WrittenFoldersTest {
    private static final VaultName VAULT = new VaultName("client");

    private final List<String> notices = new ArrayList<>();

    @TempDir
    Path home;

    @Test
    void formatOneOpensWhole() throws IOException {
        Files.createDirectories(WrittenFolders.directory(host()));
        Files.copy(Path.of("src/test/resources/formats/container-folders/1"), file());

        assertThat(all()).containsExactly(written("/home/sandvault-dev", "/srv/sandvault/dev/client/a b"));
    }

    @Test
    void whatIsStoredComesBackAndTheLastListTakesItsFolderAlong() throws IOException {
        WrittenFolders written = written("/a\nformat=2", "/b\\ =c");

        written.store();
        assertThat(all()).containsExactly(written);
        assertThat(Ownership.isPending(host())).isTrue();

        written.delete();
        assertThat(Ownership.isPending(host())).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "format=2",
                "\\u12",
                "format=1",
                "format=1\nstarted=999999999999999999",
                "format=1\nstarted=1\nfolder.0=a\0b",
                "format=1\nstarted=1\nvault=../x"
            })
    void aDamagedOrNewerFileIsNamedAndKeptAndTheOthersCount(String text) throws IOException {
        written("/a").store();
        Path damaged = Files.writeString(file().resolveSibling("damaged"), text);

        assertThat(all()).containsExactly(written("/a"));
        assertThat(notices).singleElement().asString().contains(damaged.toString());
        assertThat(damaged).hasContent(text);
    }

    @ParameterizedTest
    @CsvSource({"/work, /work, /work", "/work/task, /work, /work/task", "/work, /work/task, /work/task"})
    void whatAnotherSessionUsesIsLeftForLater(String own, Path inUse, String left) {
        assertThat(written(own, "/work-2").leftBy(List.of(inUse))).isEqualTo(written(left));
    }

    private WrittenFolders written(String... folders) {
        return new WrittenFolders(
                file(),
                VAULT,
                Instant.ofEpochSecond(1_800_000_000),
                Stream.of(folders).map(Path::of).toList());
    }

    private List<WrittenFolders> all() throws IOException {
        return WrittenFolders.all(host(), (_, text) -> notices.add(text));
    }

    private Path file() {
        return WrittenFolders.directory(host()).resolve("session");
    }

    private Host host() {
        return new Host("dev", home, home, Map.of(), 022);
    }
}
