package sandvault.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sandvault.os.Image;
import sandvault.policy.Caps;
import sandvault.policy.Limits;

class ProjectSettingsTest {
    private static final Path APP = Path.of("/home/dev/app");
    private static final Path LIB = Path.of("/home/dev/lib");

    @TempDir
    Path folder;

    @Test
    void aProjectsTableLiesOverItsVaultsAndThatOverTheRest() throws IOException {
        String text = """
                shell = "zsh"
                env.set = { A = "general", B = "general", C = "general" }
                limits.processes = 100
                vaults.client.env.set = { B = "vault", C = "vault" }
                [projects."~/app"]
                env.set.C = "project"
                limits.temporary_mb = 5
                network.allow = ["example.com"]
                with = ["../lib", "~/other"]
                [projects."/home/dev/lib"]
                env.set.C = "of-another"
                """;
        Settings settings = read(text, Optional.of(APP));

        assertThat(settings.set()).isEqualTo(Map.of("A", "general", "B", "vault", "C", "project"));
        assertThat(settings.origin("set.C")).endsWith(":6");
        assertThat(settings.limits()).isEqualTo(new Limits(100, 5, file() + ":3", file() + ":7", Caps.NONE));
        assertThat(settings.network().source()).endsWith(":8");
        assertThat(settings.folders().tables().get(APP).with())
                .containsExactly(APP.resolve("../lib"), Path.of("/home/dev/other"));
        assertThat(settings.forSession()).contains("zsh", "project").doesNotContain("of-another", "lib", "example.com");
        assertThat(read(text, Optional.empty()).set()).containsEntry("C", "vault");
    }

    @Test
    void patternsAddUpAndAProjectShowsOnlyItsOwnFiles() throws IOException {
        FolderSettings folders = read("""
                secrets.hide = ["general"]
                vaults.client.secrets.hide = ["vault"]
                vaults.other.secrets.show = ["elsewhere"]
                projects."~/app".secrets = { show = ["shown"], hide = ["app"] }
                projects."~/lib".secrets.hide = ["~/lib/own"]
                """, Optional.of(APP)).folders();

        assertThat(folders.secretsIn(APP, Optional.of(APP)))
                .extracting(pattern -> pattern.glob().toString())
                .containsExactly("general", "vault", "app", "shown");
        assertThat(folders.secretsIn(LIB, Optional.of(APP)))
                .extracting(pattern -> pattern.glob().toString())
                .containsExactly("general", "vault", "/home/dev/lib/own", "app");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            projects.app.shell = "bash"                            | from / or ~/
            projects."~/lib".shel = "bash"                         | The nearest is projects."~/lib".shell
            projects."~/lib".network.mode = "closed"               | must be
            projects."~/lib".snapshots.keep = 3                    | cannot differ by project
            projects."~/lib".with = "../app"                       | a list
            projects = { "~/lib" = {}, "/home/dev/lib" = {} }      | the same folder
            with = ["~/lib"]                                       | is not a setting
            secrets.hide = ["**"]                                  | matches everything
            projects."~/lib".secrets.show = ["*"]                  | matches everything
            vaults.other.secrets.hide = ["!.env"]                  | Put exceptions in show
            """)
    void aFaultInAnyTableIsNamed(String text, String message) {
        assertThatThrownBy(() -> read(text, Optional.of(APP)))
                .hasMessageStartingWith(file() + ":1: ")
                .hasMessageContaining(message);
    }

    private Settings read(String text, Optional<Path> project) throws IOException {
        var selection = new Selection("client", project, Path.of("/home/dev"), Path::normalize);
        return Settings.read(
                Files.writeString(file(), text), selection, new Image(Path.of("src/main/resources")), Set.of());
    }

    private Path file() {
        return folder.resolve("config.toml");
    }
}
