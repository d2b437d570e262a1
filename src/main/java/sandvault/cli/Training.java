package sandvault.cli;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sandvault.config.Settings;
import sandvault.os.Disk;
import sandvault.os.FileId;
import sandvault.os.Handle;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.platform.Namespaces;
import sandvault.platform.Platform;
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
            claude.command = "/bin/sh"
            codex.command = "/bin/sh"
            """;

    private Training() {}

    /** The arguments are launch, helper or snapshot, and an empty folder. */
    public static void main(String[] arguments) {
        Main.exitAfter(() -> {
            rehearse(arguments[0], Path.of(arguments[1]).toRealPath());
            return 0;
        });
    }

    private static void rehearse(String path, Path scratch) throws IOException {
        Host user = Host.current();
        var variables = Map.of("HOME", scratch.toString(), "TMPDIR", scratch.toString(), "PATH", user.variable("PATH"));
        var host = new Host(user.user(), scratch, scratch, variables, 022);
        Files.writeString(Files.createDirectories(host.settingsFolder()).resolve("config.toml"), SETTINGS);
        Files.writeString(scratch.resolve(".gitconfig"), "");
        Vault vault = install(host, scratch);
        switch (path) {
            case "launch" -> {
                share(vault, Files.createDirectory(scratch.resolve("project")));
                for (String words : List.of("shell /usr -- true", "cl --no-snapshot -n --allow example.com,@npm")) {
                    Main.run(ShellSplitter.split(words), host, withRehearsal(Platform.current(), vault));
                }
                Main.work(List.of("--version")).run();
                Optional<Namespaces> namespaces = Platform.current().namespaces();
                if (namespaces.isPresent()) {
                    var _ = namespaces.get().isReadOnly(scratch);
                }
            }
            case "helper" -> {
                VaultContext context = SettingsFile.load(
                        new VaultContext(Platform.current(), host, vault, Image.running(), Settings.NONE));
                for (String agent : List.of("claude", "codex")) {
                    Helper.run(
                            List.of("launch-built-in", scratch.resolve("plan").toString(), agent),
                            context,
                            new Console(-1));
                }
            }
            default -> rehearseSnapshots(vault.workspace(), host);
        }
    }

    /** Two sessions that change files, and one that finds and leaves all as it was. */
    private static void rehearseSnapshots(Path project, Host host) throws IOException {
        Thread.ofPlatform().daemon().start(Handle::loadLibrary);
        for (String session : List.of("first", "second", "unchanged")) {
            for (String side : List.of("before", "after")) {
                for (int i = 0; i < 500 && !session.equals("unchanged"); i++) {
                    Files.writeString(project.resolve(side + i), session + i);
                }
                // A file that has only just changed is always read again.
                Programs.pause(30);
                var words = new ArrayList<>(
                        List.of(side, session, project.toString(), "9", "9999999", "9999", "9999999", "target", "/"));
                if (side.equals("after")) {
                    words.add(".git");
                }
                SnapshotProcess.run(words, host);
            }
        }
    }

    /** A vault that counts as installed, with this image as its copy. */
    private static Vault install(Host host, Path scratch) throws IOException {
        Vault real = Platform.current().vault(host.user(), VaultName.DEFAULT);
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
        Files.createDirectory(vault.plans());
        var ids = new Ids(Disk.owner(inside), 0);
        var installation = new Installation(Image.running().build(), ids, ids, Disk.inode(inside));
        installation.write(vault);
        Files.createDirectories(scratch.resolve("proved"));
        new ProbeRecord(vault).record(installation);
        return vault;
    }

    /** Records a share whose repository has settings, a hook and an index. */
    private static void share(Vault vault, Path project) throws IOException {
        Path git = Disk.parent(Files.createDirectories(project.resolve(".git/hooks")));
        Files.writeString(git.resolve("config"), "[filter \"a\"]\nclean = ./a\n");
        Files.writeString(git.resolve("hooks/pre-commit"), "./a 'b.c'\n");
        Files.writeString(git.resolve("index"), "DIRC\0\0\0\2\0\0\0\0");
        Files.writeString(project.resolve("a"), "");
        Files.writeString(
                Files.createDirectory(vault.record().resolveSibling("shares"))
                        .resolve(vault.account().text()),
                "format=2\ncount=1\n0.mode=WRITABLE\n0.path=%s\n0.id=%s\n0.git.0=%s\n0.git.0.id=%s\n"
                        .formatted(project, FileId.of(project), git, FileId.of(git)));
    }

    /** The platform, except that it has that vault, needs no root, and reports a start where it would make one. */
    private static Platform withRehearsal(Platform platform, Vault vault) {
        return (Platform) Proxy.newProxyInstance(
                Platform.class.getClassLoader(), new Class<?>[] {Platform.class}, (_, method, arguments) -> {
                    if (List.of("revive", "checkHost").contains(method.getName())) {
                        return true;
                    }
                    Object result = method.invoke(platform, arguments);
                    return switch (method.getName()) {
                        case "vault" -> vault;
                        case "damage", "hostPackages" -> Optional.empty();
                        case "entryCommand" ->
                            List.of(
                                    "sh",
                                    "-c",
                                    "echo started >\"$0\"",
                                    vault.plans()
                                            .resolve(arguments[2] + ".report")
                                            .toString());
                        default -> result;
                    };
                });
    }
}
