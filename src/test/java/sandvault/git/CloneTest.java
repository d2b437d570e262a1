package sandvault.git;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sandvault.vault.AccountName;
import sandvault.vault.Host;
import sandvault.vault.Vault;
import sandvault.vault.VaultName;

class CloneTest {
    @Test
    void aRecordOfFormatOneOpens(@TempDir Path home) throws IOException {
        Vault vault = vaultIn(home);
        Path records = Files.createDirectories(home.resolve(".local/state/sandvault/clones/sandvault-a"));
        Files.writeString(records.resolve("lib-fix.clone"), """
                format=1
                key.for=example/lib
                name=lib-fix
                origin=github.com/example/lib
                project=/home/a/lib
                remote=sandvault-fix
                task=fix
                """);

        assertThat(Clone.all(vault, new Host("a", home, home, Map.of(), 022)))
                .containsExactly(new Clone(
                        "lib-fix",
                        "",
                        0,
                        "/home/a/lib",
                        "fix",
                        "github.com/example/lib",
                        "sandvault-fix",
                        "example/lib",
                        ""));
    }

    @Test
    void aRecordOfFormatTwoOpens(@TempDir Path home) throws IOException {
        Path records = Files.createDirectories(home.resolve(".local/state/sandvault/clones/sandvault-a"));
        Files.writeString(records.resolve("lib.clone"), """
                format=2
                id=0123456789abcdef0123456789abcdef
                key.for=
                made=1798312995577
                name=lib
                origin=github.com/example/lib
                project=/home/a/lib
                remote=sandvault
                task=
                """);

        assertThat(Clone.all(vaultIn(home), new Host("a", home, home, Map.of(), 022)))
                .containsExactly(new Clone(
                        "lib",
                        "0123456789abcdef0123456789abcdef",
                        1798312995577L,
                        "/home/a/lib",
                        "",
                        "github.com/example/lib",
                        "sandvault",
                        "",
                        ""));
    }

    @Test
    void aNameIsKeptByTheCloneOrByItsDeployKey(@TempDir Path workspace) throws IOException {
        Vault vault = vaultIn(workspace);
        var clone = new Clone("lib", "", 0, "/home/a/lib", "", "", "sandvault", "", "");
        assertThat(clone.isAbandoned(vault)).isTrue();
        assertThat(clone.withKeyFor("example/lib").isAbandoned(vault)).isFalse();

        Files.createDirectories(clone.folder(vault));
        assertThat(clone.isAbandoned(vault)).isFalse();
        Files.delete(clone.folder(vault));
        assertThat(clone.isAbandoned(vault)).isTrue();

        Files.createDirectories(workspace.resolve("_sandvault/.ssh"));
        Files.createFile(clone.key(vault));
        assertThat(clone.isAbandoned(vault)).isFalse();
    }

    @Test
    void aSymlinkInPlaceOfTheClonesFreesNoName(@TempDir Path workspace) throws IOException {
        Files.createSymbolicLink(workspace.resolve("repos"), Files.createDirectory(workspace.resolve("empty")));

        assertThat(new Clone("lib", "", 0, "/home/a/lib", "", "", "", "", "").isAbandoned(vaultIn(workspace)))
                .isFalse();
    }

    static Vault vaultIn(Path folder) {
        return new Vault(
                "a", VaultName.DEFAULT, new AccountName("sandvault-a"), folder, folder, folder, folder, folder);
    }
}
