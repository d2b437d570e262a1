package sandvault.toolchain;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sandvault.os.FileId;
import sandvault.os.Image;
import sandvault.platform.ShareRules;
import sandvault.platform.detect.Platforms;
import sandvault.policy.Policy;
import sandvault.vault.Host;
import sandvault.vault.Share;
import sandvault.vault.Vault;
import sandvault.vault.VaultName;

class ToolchainTest {
    private static final Image IMAGE = new Image(Path.of("src/main/resources"));

    private Path home;

    @BeforeEach
    void makeHome(@TempDir Path folder) throws IOException {
        home = folder.toRealPath();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            asdf   | .asdf/shims/node                                    | .asdf                          | ASDF_DATA_DIR
            Bun    | .bun/bin/bun                                        | .bun/bin                       |
            fnm    | .local/share/fnm/node-versions/v1/installation/node | .local/share/fnm/node-versions |
            Go     | go/bin/gopls                                        | go/bin                         |
            mise   | .local/share/mise/shims/node                        | .local/share/mise              | MISE_DATA_DIR
            nvm    | .nvm/versions/node/v1/bin/node                      | .nvm/versions                  |
            pnpm   | .local/share/pnpm/pnpm                              | .local/share/pnpm              |
            pyenv  | .pyenv/shims/python                                 | .pyenv                         | PYENV_ROOT
            rustup | .rustup/toolchains/a/bin/cargo                      | .rustup                        | RUSTUP_HOME
            SDKMAN | .sdkman/candidates/java/1/bin/java                  | .sdkman/candidates             |
            uv     | .local/share/uv/python/a/bin/python                 | .local/share/uv/python         | UV_PYTHON_INSTALL_DIR
            Volta  | .volta/bin/node                                     | .volta                         | VOLTA_HOME
            """)
    void eachIsFoundInItsUsualPlace(String title, String program, String shared, String variable) throws IOException {
        write(program, "");
        List<Toolchain> found = Toolchain.all(IMAGE, host(Map.of())).stream()
                .filter(one -> !one.folders().isEmpty())
                .toList();

        assertThat(found).extracting(Toolchain::title).containsExactly(title);
        assertThat(found.getFirst().folders()).containsExactly(home.resolve(shared));
        assertThat(setup(shared, Map.of()).variables().entrySet())
                .filteredOn(entry -> entry.getValue().startsWith("/"))
                .isEqualTo(
                        variable == null
                                ? List.of()
                                : List.of(
                                        Map.entry(variable, home.resolve(shared).toString())));
    }

    @Test
    void aVariableMovesAToolchainAndOneThatIsNotSharedSetsNothing() throws IOException {
        write("elsewhere/settings.toml", "");
        write(".pyenv/version", "");

        assertThat(setup(
                                "elsewhere",
                                Map.of(
                                        "RUSTUP_HOME",
                                        home + "/elsewhere",
                                        "RUSTUP_TOOLCHAIN",
                                        "beta",
                                        "PYENV_VERSION",
                                        "3"))
                        .variables())
                .isEqualTo(Map.of("RUSTUP_HOME", home + "/elsewhere", "RUSTUP_TOOLCHAIN", "beta"));
    }

    @Test
    void ofMisesSettingsOnlyTheToolsAreCopied() throws IOException {
        write(".local/share/mise/shims/node", "");
        write(
                ".config/mise/config.toml",
                "[env]\nA = 'hush'\n[tools]\nnode = '22'\n# hush\n[tools.go]\nversion = '1'\n[settings]\nb = 'hush'\n");

        assertThat(setup(".local/share/mise", Map.of()).files().values())
                .containsExactly("[tools]\nnode = '22'\n[tools.go]\nversion = '1'\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            storeDir: /home/a b/store/v3          | /home/a b/store/v3
            "storeDir": "/home/a/store/v10",      | /home/a/store/v10
            storeDir: /etc                        |
            storeDir: 1/                          |
            storeDir                              |
            """)
    void pnpmsStoreIsReadFromEitherFormOfItsRecord(String line, String expected) {
        assertThat(PnpmStore.storeIn("a: 1\n" + line + "\nb: /c/v2\n"))
                .isEqualTo(Optional.ofNullable(expected).map(Path::of));
    }

    private ToolchainSetup setup(String shared, Map<String, String> variables) throws IOException {
        var share = new Share(home.resolve(shared), FileId.NONE, Share.Mode.READ_ONLY, Map.of());
        Vault vault =
                Platforms.current().layout().vault("dev", VaultName.DEFAULT).with(List.of(share), List.of());
        return SharedToolchains.of(vault, host(variables), IMAGE).setup(new Policy(ShareRules.of(vault), true));
    }

    private Host host(Map<String, String> variables) {
        return new Host("dev", home, home, variables, 022);
    }

    private void write(String name, String content) throws IOException {
        Files.createDirectories(home.resolve(name).getParent());
        Files.writeString(home.resolve(name), content);
    }
}
