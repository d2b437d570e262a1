package sandvault.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.vault.Host;

class AllowedFileTest {
    private static final Allowed SAMPLE = new Allowed(
            List.of("@npm", "*.example.com", "[2001:db8:0:0:0:0:0:1]:22"), List.of(5432, 6379), List.of(3000));

    @TempDir
    Path home;

    @Test
    void formatOneOpensWhole() throws IOException {
        assertThat(new AllowedFile(Path.of("src/test/resources/formats/allowed/1"), host()).read())
                .isEqualTo(SAMPLE);
    }

    @Test
    void whatIsStoredComesBackAndAnEmptyListLeavesNoFile() throws IOException {
        file().change(_ -> SAMPLE);
        assertThat(file().read()).isEqualTo(SAMPLE);
        assertThat(Disk.mode(host().stateFolder().resolve("allowed")) & 0777).isEqualTo(0700);

        file().change(allowed -> allowed.minus(SAMPLE));

        assertThat(file().path()).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "format=2",
                "format=1\nreach=99999",
                "format=1\nhosts=a/b",
                "format=1\nreach=x",
                "format=1\nhosts=\\u12"
            })
    void aDamagedOrNewerFileIsRefusedAndKept(String text) throws IOException {
        file().change(_ -> SAMPLE);
        Files.writeString(file().path(), text);

        assertThatThrownBy(() -> file().change(allowed -> allowed.plus(SAMPLE)))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("damaged");
        assertThat(file().path()).hasContent(text);
    }

    @Test
    void theListHasALimit() {
        Allowed full = Allowed.ofHosts(IntStream.range(0, 1000)
                .mapToObj(number -> "host" + number + ".test")
                .toList());

        assertThat(full.plus(Allowed.ofHosts(List.of("host1.test")))).isEqualTo(full);
        assertThatThrownBy(() -> full.plus(Allowed.ofHosts(List.of("more.test"))))
                .hasMessageContaining("up to 1000");
    }

    private AllowedFile file() {
        return new AllowedFile(host().stateFolder().resolve("allowed/default/no-project"), host());
    }

    private Host host() {
        return new Host("u", home, home, Map.of(), 022);
    }
}
