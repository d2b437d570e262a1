package sandvault.training;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sandvault.cli.Main;
import sandvault.config.Settings;
import sandvault.guest.Helper;
import sandvault.guest.SessionContext;
import sandvault.os.Console;
import sandvault.os.Disk;
import sandvault.os.EntryPoint;
import sandvault.os.Failure;
import sandvault.os.FileId;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.plan.EntryStep;
import sandvault.plan.SessionVariables;
import sandvault.platform.Namespaces;
import sandvault.platform.Platform;
import sandvault.platform.detect.Platforms;
import sandvault.session.VaultContext;
import sandvault.vault.Host;
import sandvault.vault.Ids;
import sandvault.vault.Installation;
import sandvault.vault.ProbeRecord;
import sandvault.vault.Vault;
import sandvault.vault.VaultName;

/**
 * Walks one of the product's paths while the image is built, so that a cache of the JVM's holds what that path needs.
 * Each path has a cache of its own, since a JVM loads all of its cache as it starts.
 */
public final class Training {

    private static final String SETTINGS = """
        [env]
        pass = ["PATH_OF_NOTHING"]
        [agents]
        codex.command = "/bin/sh"
        """;

    private Training() {}

    /** The arguments are launch or helper, and an empty folder. */
    public static void main(String[] arguments) {
        EntryPoint.exitAfter(() -> {
            rehearse(arguments[0], Path.of(arguments[1]).toRealPath());
            return 0;
        });
    }

    private static void rehearse(String path, Path scratch) throws IOException {
        Programs.warmUp();
        Host user = Host.current();
        var variables = Map.of(
                "HOME",
                scratch.toString(),
                "TMPDIR",
                scratch.toString(),
                "PATH",
                user.variable("PATH"),
                "SV_LAUNCH_DIGEST",
                "0");
        var host = new Host(user.user(), scratch, Files.createDirectory(scratch.resolve("project")), variables, 022);
        Files.writeString(scratch.resolve(".gitconfig"), "[user]\nname = A\n");
        Vault vault = install(host, scratch);
        if (path.equals("launch")) {
            rehearseLaunches(host, vault, scratch);
        } else {
            rehearseHelper(host, vault, scratch);
        }
    }

    private static void rehearseLaunches(Host host, Vault vault, Path scratch) throws IOException {
        Files.writeString(Files.createDirectories(host.settingsFolder()).resolve("config.toml"), SETTINGS);
        Path project = host.workingFolder();
        share(vault, project, "");
        Files.writeString(scratch.resolve("landlock-version"), "6");
        Platform platform = RehearsalPlatform.of(Platforms.current(), vault, project);
        Main.run(List.of("shell", "/usr", "--", "true"), host, platform);
        // The first snapshot of a project, one after a change, one that finds all as it was, and a session with a
        // change.
        for (int session = 0; session < 4; session++) {
            if (session == 3) {
                Files.writeString(project.resolve("package.json"), "");
            }
            for (int i = 0; i < 200 && session < 2; i++) {
                Files.writeString(
                        Files.createDirectories(project.resolve("folder" + i % 10))
                                .resolve("file" + i),
                        session + " " + i);
            }
            // A file that has only just changed is always read again.
            Programs.pause(30);
            Main.run(List.of("cl", project.toString(), "-N", "-n", "--allow", "example.com,@npm"), host, platform);
        }
        Main.run(List.of("diff"), host, platform);
        Main.run(List.of("undo", "--yes"), host, platform);
        rehearseProject(host, vault, platform);
        rehearseContainers(host, platform);
        Main.work(List.of("--version")).run();
        Optional<Namespaces> namespaces = platform.confinement().namespaces();
        if (namespaces.isPresent()) {
            var _ = namespaces.get().isReadOnly(scratch);
        }
    }

    /** Makes the share a project with an allow-list, a secret and a toolchain, and starts there. No session sets up its private git directory. */
    private static void rehearseProject(Host host, Vault vault, Platform platform) throws IOException {
        Path project = host.workingFolder();
        Files.writeString(project.resolve(".env"), "A=b\n");
        Path toolchain = Files.createDirectories(host.home().resolve(".rustup"));
        share(
                vault,
                project,
                "0.kind=project\n0.restricted=true\n1.kind=toolchain\n1.mode=READ_ONLY\n1.path=%s\n1.id=%s\ncount=2\n"
                        .formatted(toolchain, FileId.of(toolchain)));
        Main.run(List.of("allow", "@npm"), host, platform);
        Main.run(List.of("cl", "-N", "-n"), host, platform);
    }

    private static void rehearseContainers(Host host, Platform platform) throws IOException {
        try {
            Main.run(List.of("shell", "-n", "--containers", "--no-snapshot", "--", "true"), host, platform);
        } catch (Failure _) {
            // Unless the account has subordinate ids, the launch stops just before it makes the entry script's steps.
            // This loads their classes, which puts them into the cache.
            var _ = EntryStep.class.getPermittedSubclasses();
        }
    }

    private static void rehearseHelper(Host host, Vault vault, Path scratch) throws IOException {
        Path settings = Files.writeString(scratch.resolve("settings.toml"), SETTINGS + "claude.command = '/bin/sh'\n");
        VaultContext context = SessionContext.withSettings(new VaultContext(
                Platforms.current(),
                host.with(SessionVariables.SETTINGS, settings.toString()),
                vault,
                Image.running(),
                Settings.NONE));
        for (String agent : List.of("claude", "codex")) {
            Helper.run(
                    List.of("plan-launch", scratch.resolve("plan").toString(), "built-in", agent),
                    context,
                    new Console(-1));
        }
        Helper.run(List.of("announce", "claude", ""), context, new Console(-1));
    }

    /** A vault that counts as installed, with this image as its copy. */
    private static Vault install(Host host, Path scratch) throws IOException {
        Vault real = Platforms.current().layout().vault(host.user(), VaultName.DEFAULT);
        Path inside = Files.createDirectory(scratch.resolve("inside"));
        var vault = new Vault(
                real.user(),
                real.name(),
                real.account(),
                inside,
                inside,
                scratch.resolve("record"),
                Disk.parent(Image.running().root()),
                scratch);
        Files.createDirectory(vault.sessions());
        var ids = new Ids(Disk.owner(inside), 0);
        var installation = new Installation(Image.running().build(), ids, ids, Disk.inode(inside));
        installation.write(vault);
        Files.createDirectories(scratch.resolve("proved"));
        new ProbeRecord(vault).record(installation);
        return vault;
    }

    /** Records a share whose repository has settings, a hook and an index. The further lines go at the end of the record. */
    private static void share(Vault vault, Path project, String lines) throws IOException {
        Path git = Disk.parent(Files.createDirectories(project.resolve(".git/hooks")));
        Files.createDirectories(git.resolve("objects"));
        Files.createDirectories(git.resolve("refs"));
        Files.writeString(git.resolve("HEAD"), "ref: refs/heads/main\n");
        Files.writeString(git.resolve("config"), "[filter \"a\"]\nclean = ./a\n");
        Files.writeString(git.resolve("hooks/pre-commit"), "./a 'b.c'\n");
        Files.writeString(git.resolve("index"), "DIRC\0\0\0\2\0\0\0\0");
        Files.writeString(project.resolve("a"), "");
        Files.writeString(
                Files.createDirectories(vault.record().resolveSibling("shares"))
                        .resolve(vault.account().text()),
                "format=2\ncount=1\n0.mode=WRITABLE\n0.path=%s\n0.id=%s\n0.git.0=%s\n0.git.0.id=%s\n"
                                .formatted(project, FileId.of(project), git, FileId.of(git))
                        + lines);
    }
}
