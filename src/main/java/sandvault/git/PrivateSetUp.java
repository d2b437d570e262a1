package sandvault.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sandvault.os.Digests;
import sandvault.os.Disk;
import sandvault.policy.Glob;
import sandvault.repository.ConfigText;
import sandvault.repository.Hooks;

/** Gives a private git directory the configuration, hooks and ignore rules of the user's repository. This runs inside a session. */
record PrivateSetUp(PrivateDirectory directory) {
    private static final String SET_UP = "sandvault/set-up";
    private static final String EXCLUDE = "info/exclude";

    /** The private directory has refs in files and one configuration file. The remotes of clones work only on the host. */
    private static final Pattern NOT_COPIED = Pattern.compile(
            "extensions\\.(refstorage|worktreeconfig)|core\\.(worktree|fsmonitor|excludesfile|attributesfile)"
                    + "|(commit|tag)\\.gpgsign|remote\\.sandvault(-.*)?\\.\\w+");

    /** For one that git cannot read. The next {@link #copy} then starts afresh. */
    void replaceConfiguration() throws IOException {
        writeConfiguration();
        Disk.deleteTree(directory.path().resolve(SET_UP));
    }

    /**
     * Copies the user's configuration, hooks and ignore rules if any has changed. Until then, what a session changes stays.
     *
     * @param hidden the paths from the top that sessions cannot see
     */
    void copy(List<String> hidden) throws IOException {
        String stamp = stampOf(directory.real(), directory.common())
                + Digests.shortOf(directory.repository().top() + "\0" + hidden);
        if (PrivateDirectory.textOf(directory.path().resolve(SET_UP)).equals(Optional.of(stamp))) {
            return;
        }
        writeConfiguration();
        copyHooks();
        for (String name : List.of(EXCLUDE, "info/attributes", "shallow")) {
            PrivateDirectory.mirror(
                    directory.common().resolve(name), directory.path().resolve(name));
        }
        PrivateDirectory.mirror(
                directory.real().resolve("info/sparse-checkout"),
                directory.path().resolve("info/sparse-checkout"));
        // Otherwise `git add -A` would commit the empty file that covers a secret.
        Files.writeString(
                directory.path().resolve(EXCLUDE),
                hidden.stream()
                        .map(name -> "\n/" + Glob.escaped(Path.of(name)).replace('\n', '?') + "\n")
                        .collect(Collectors.joining()),
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
        PrivateDirectory.put(directory.path().resolve(SET_UP), stamp);
    }

    /** Stands for the files that {@link #copy} copies. */
    static String stampOf(Path gitFolder, Path commonFolder) throws IOException {
        return FileStamp.of(commonFolder, List.of("config", "hooks", EXCLUDE, "info/attributes", "shallow"))
                + FileStamp.of(gitFolder, List.of("config.worktree", "info/sparse-checkout"));
    }

    private void writeConfiguration() throws IOException {
        var settings = new ArrayList<>(List.of(Map.entry(
                "include.path",
                directory.repository().settings().resolve(UserGitSettings.FILE).toString())));
        for (Path file :
                List.of(directory.common().resolve("config"), directory.real().resolve("config.worktree"))) {
            if (Files.exists(file)) {
                settings.addAll(
                        ConfigText.parse(directory.realGit().run("config", "--file", file.toString(), "--list", "-z")));
            }
        }
        settings.removeIf(setting -> NOT_COPIED.matcher(setting.getKey()).matches());
        if (!directory.repository().gitFolder().equals(directory.repository().commonFolder())) {
            settings.removeIf(setting -> setting.getKey().equals("core.bare"));
        }
        if (!directory.path().equals(directory.repository().top().resolve(".git"))
                && !settings.contains(Map.entry("core.bare", "true"))) {
            settings.add(Map.entry("core.worktree", directory.repository().top().toString()));
        }
        // `git gc` would delete each object that the user's repository has too, though they may be about to prune it.
        settings.add(Map.entry("extensions.preciousobjects", "true"));
        // The keys for signing stay outside, and maintenance would start work that outlasts the command.
        for (String name : List.of("commit.gpgsign", "tag.gpgsign", "core.fsmonitor", "maintenance.auto")) {
            settings.add(Map.entry(name, "false"));
        }
        PrivateDirectory.put(directory.path().resolve("config"), ConfigText.of(settings));
    }

    /** A hook may find files by its own path, so it runs from where the user has it if the session can run it there. */
    private void copyHooks() throws IOException {
        Path onHost = directory.repository().commonFolder().resolve("hooks");
        Path hooks = directory.path().resolve("hooks");
        Disk.deleteTree(hooks);
        if (!directory.repository().place().mounted() && canRunAll(onHost)) {
            Files.createSymbolicLink(hooks, onHost);
        } else {
            copyWithSymlinks(directory.common().resolve("hooks"), onHost, hooks);
        }
    }

    /** git passes over a hook that only its owner may run. */
    private static boolean canRunAll(Path hooks) throws IOException {
        for (Path hook : Disk.list(hooks)) {
            if (Hooks.NAMES.contains(String.valueOf(hook.getFileName()))
                    && Files.isRegularFile(hook)
                    && (Disk.mode(hook) & 0100) != 0
                    && !Files.isExecutable(hook)) {
                return false;
            }
        }
        return true;
    }

    /** This session lacks the working tree, into which a symlink may lead. */
    private static void copyWithSymlinks(Path source, Path onHost, Path target) throws IOException {
        if (Files.isSymbolicLink(source)) {
            Files.createSymbolicLink(
                    target,
                    onHost.resolveSibling(Files.readSymbolicLink(source)).normalize());
        } else if (Files.isDirectory(source)) {
            Files.createDirectory(target);
            for (Path entry : Disk.list(source)) {
                Path name = source.relativize(entry);
                copyWithSymlinks(entry, onHost.resolve(name), target.resolve(name));
            }
        } else {
            PrivateDirectory.mirror(source, target);
        }
    }
}
