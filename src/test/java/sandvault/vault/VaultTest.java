package sandvault.vault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.os.Disk;
import sandvault.os.FileId;

class VaultTest {
    private Path root;
    private Vault vault;

    @BeforeEach
    void makeVault(@TempDir Path folder) throws IOException {
        root = folder.toRealPath();
        Path workspace = Files.createDirectory(root.resolve("shared"));
        vault = new Vault(
                "a",
                VaultName.DEFAULT,
                new AccountName("sandvault-a"),
                root.resolve("home"),
                workspace,
                root.resolve("record"),
                root,
                root);
    }

    @Test
    void theHostsLinksAreFollowedAndTheSandboxsAreNot() throws IOException {
        Files.createSymbolicLink(root.resolve("mine"), Path.of("shared"));
        Files.createSymbolicLink(vault.workspace().resolve("planted"), root);

        assertThat(vault.resolveOutside(root.resolve("mine/../mine/planted/x")))
                .isEqualTo(vault.workspace().resolve("planted/x"));
    }

    @Test
    void aLoopOfLinksIsNamed() throws IOException {
        Path loop = Files.createSymbolicLink(root.resolve("loop"), Path.of("loop"));

        assertThatThrownBy(() -> vault.resolveOutside(loop)).hasMessageContaining("loop of symlinks");
    }

    @Test
    void aRecordOfFormatOneOpens() throws IOException {
        Files.writeString(vault.record(), """
                format=1
                user=a
                build=0123456789ab
                host.uid=1000
                host.gid=1001
                account.uid=999
                account.gid=998
                workspace.inode=42
                """);

        assertThat(Installation.read(vault))
                .contains(new Installation("0123456789ab", new Ids(1000, 1001), new Ids(999, 998), 42));
    }

    @Test
    void sharesOfFormatOneOpen() throws IOException {
        Files.writeString(Files.createDirectory(root.resolve("shares")).resolve("sandvault-a"), """
                0.git.0=/home/a/app/.git
                0.inode=7
                0.mode=WRITABLE
                0.path=/home/a/app
                1.inode=8
                1.mode=READ_ONLY
                1.path=/home/a/my notes
                2.inode=9
                2.mode=WRITABLE_GIT
                2.path=/home/a/lib
                format=1
                """);

        assertThat(new Shares(vault).read())
                .containsExactly(
                        new Share(
                                Path.of("/home/a/app"),
                                new FileId(7, -1),
                                Share.Mode.WRITABLE,
                                Map.of(Path.of("/home/a/app/.git"), FileId.NONE)),
                        new Share(Path.of("/home/a/my notes"), new FileId(8, -1), Share.Mode.READ_ONLY, Map.of()),
                        new Share(Path.of("/home/a/lib"), new FileId(9, -1), Share.Mode.WRITABLE_GIT, Map.of()));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aShareOfFormatOneGainsItsBirthTimeUnlessItIsYoungerThanTheRecord() throws IOException {
        Path git = Files.createDirectories(root.resolve("app/.git"));
        Path app = git.getParent();
        Path record = Files.writeString(
                Files.createDirectory(root.resolve("shares")).resolve("sandvault-a"),
                "format=1\n0.path=%s\n0.inode=%s\n0.mode=WRITABLE\n0.git.0=%s\n".formatted(app, Disk.inode(app), git));

        assertThat(FileId.of(app).born()).isPositive();
        assertThat(new Shares(vault).read())
                .containsExactly(new Share(app, FileId.of(app), Share.Mode.WRITABLE, Map.of(git, FileId.of(git))));

        Files.setLastModifiedTime(record, FileTime.fromMillis(System.currentTimeMillis() - 60_000));
        assertThat(new Shares(vault).read().getFirst().fault(new Ids(Disk.owner(app), 0)))
                .hasValueSatisfying(fault -> assertThat(fault).contains("replaced"));
    }

    @Test
    void sharesOfFormatTwoOpen() throws IOException {
        Files.writeString(Files.createDirectory(root.resolve("shares")).resolve("sandvault-a"), """
                0.git.0=/home/a/app/.git
                0.git.0.id=8\\:1798375664440985026
                0.id=7\\:1798375664431412017
                0.mode=WRITABLE
                0.path=/home/a/app
                count=1
                format=2
                """);

        assertThat(new Shares(vault).read())
                .containsExactly(new Share(
                        Path.of("/home/a/app"),
                        new FileId(7, 1798375664431412017L),
                        Share.Mode.WRITABLE,
                        Map.of(Path.of("/home/a/app/.git"), new FileId(8, 1798375664440985026L))));
    }

    @Test
    void sharesOfFormatThreeOpenAndOnlyAListWithAKindIsWrittenInIt() throws IOException {
        Files.writeString(Files.createDirectory(root.resolve("shares")).resolve("sandvault-a"), """
                0.id=7\\:1
                0.kind=project
                0.mode=WRITABLE
                0.path=/home/a/all/app
                0.secret.0=/home/a/all/app/deploy
                1.id=6\\:1
                1.kind=repository
                1.mode=READ_ONLY
                1.path=/home/a/all
                1.project=/home/a/all/app
                2.except.0=store
                2.id=5\\:1
                2.kind=toolchain
                2.mode=READ_ONLY
                2.only.0=uv
                2.path=/home/a/bin
                count=3
                format=3
                """);
        List<Share> shares = new Shares(vault).read();

        assertThat(shares)
                .extracting(Share::kind)
                .containsExactly(
                        new ShareKind.Project(List.of(Path.of("/home/a/all/app/deploy")), false),
                        new ShareKind.RepositoryOf(Path.of("/home/a/all/app")),
                        new ShareKind.Toolchain(List.of("uv"), List.of("store")));
        assertThat(ShareFile.parse(ShareFile.words(shares))).isEqualTo(shares);
        assertThat(ShareFile.words(shares)).contains("format=3");
        assertThat(ShareFile.words(List.of(shares.getFirst().as(ShareKind.PLAIN))))
                .contains("format=2");
    }

    @Test
    void aRestrictedProjectMakesAFormatThatAnOlderSvRefuses() throws IOException {
        List<Share> shares = ShareFile.parse(List.of(
                "format=4",
                "count=1",
                "0.path=/a",
                "0.id=1:2",
                "0.mode=WRITABLE",
                "0.kind=project",
                "0.restricted=true"));

        assertThat(shares).singleElement().matches(Share::isRestrictedProject);
        assertThat(ShareFile.words(shares)).contains("format=4", "0.restricted=true");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "format=2",
                "format=5\ncount=0",
                "format=3\ncount=1\n0.path=/a\n0.id=1:2\n0.mode=WRITABLE\n0.kind=other",
                "format=2\ncount=1",
                "format=2\ncount=0\nx=\\u12",
                "\u00ff",
                "format=2\ncount=1\n0.path=/a\n0.mode=WRITABLE",
                "format=2\ncount=1\n0.path=/a\n0.id=1\n0.mode=WRITABLE",
                "format=2\ncount=1\n0.path=/a\n0.id=1:2\n0.mode=WRI"
            })
    void aDamagedListOfSharesIsNamed(String text) throws IOException {
        Path file = Files.createDirectory(root.resolve("shares")).resolve("sandvault-a");
        Files.writeString(file, text, StandardCharsets.ISO_8859_1);

        assertThatThrownBy(() -> new Shares(vault).read()).hasMessageStartingWith(file + " is damaged");
    }

    @Test
    void anUnfinishedRecordClaimsTheAccountAndIsNoInstallation() throws IOException {
        Installation.markUnfinished(vault);

        assertThat(Installation.read(vault)).isEmpty();
        assertThat(Installation.claimant(vault.record())).contains("a");
    }
}
