package sandvault.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sandvault.os.Digests;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Randomness;
import sandvault.policy.Glob;
import sandvault.repository.Hooks;
import sandvault.session.PrivateRepository;
import sandvault.session.VaultContext;

/** Makes a private git directory, mends it, and gives it the user's configuration and hooks. This runs inside a session. */
record PrivateDirectory(PrivateRepository repository, VaultContext context) {
    private static final int MAX_READ_BYTES = 1 << 20;
    private static final int MAX_DEPTH = 30;
    private static final String SET_UP = "sandvault/set-up";
    private static final String EXCLUDE = "info/exclude";

    /** A line of a reflog: the old id, the new one, who and when, and after a tab the message. */
    private static final Pattern STASH = Pattern.compile("(?m)^\\w+ (" + Refs.OBJECT_ID + ") [^\\t\\n]*\\t?(.*)");

    /** The private directory has refs in files and one configuration file. The remotes of clones work only on the host. */
    private static final Pattern NOT_COPIED = Pattern.compile(
            "extensions\\.(refstorage|worktreeconfig)|core\\.(worktree|fsmonitor|excludesfile|attributesfile)"
                    + "|(commit|tag)\\.gpgsign|remote\\.sandvault(-.*)?\\.\\w+");

    Path path() {
        return repository.privateInside();
    }

    /** The user's git directory, with their HEAD and index. */
    Path real() {
        return repository.realInside(repository.gitFolder());
    }

    SessionGit git() {
        return new SessionGit(context, path());
    }

    SessionGit realGit() {
        return new SessionGit(context, real());
    }

    Path stateFile() {
        return path().resolve("sandvault/state");
    }

    /** Puts back what git cannot do without. The refs and objects that are there stay. */
    void makeUsable() throws IOException {
        openUp(repository.place().privatePlace(), 0);
        openUp(Files.createDirectories(path()), MAX_DEPTH);
        Disk.deleteTree(path().resolve("commondir"));
        for (String folder : List.of("refs/heads", "objects/info", "objects/pack", "info", "sandvault")) {
            Files.createDirectories(path().resolve(folder));
        }
        if (!repository.gitFolder().equals(repository.commonFolder())) {
            // `git worktree prune` in the main private directory would take this one for a deleted worktree's.
            put(path().resolve("locked"), "");
        }
        put(path().resolve("objects/info/alternates"), common().resolve("objects") + "\n");
        Path head = path().resolve(Head.NAME);
        if (!textOf(head).orElse("").matches("(ref: refs/\\S+|" + Refs.OBJECT_ID + ")\n")) {
            put(head, "ref: refs/heads/sandvault/none\n");
        }
        if (!Files.isRegularFile(path().resolve("config")) || !isAccepted()) {
            writeConfiguration();
            Disk.deleteTree(path().resolve(SET_UP));
        }
    }

    /**
     * Copies the user's configuration, hooks and ignore rules if any has changed. Until then, what a session changes stays.
     *
     * @param hidden the paths from the top that sessions cannot see
     */
    void copySetUp(List<String> hidden) throws IOException {
        String stamp = setUpStamp(real(), common()) + Digests.shortOf(repository.top() + "\0" + hidden);
        if (textOf(path().resolve(SET_UP)).equals(Optional.of(stamp))) {
            return;
        }
        writeConfiguration();
        copyHooks();
        for (String name : List.of(EXCLUDE, "info/attributes", "shallow")) {
            mirror(common().resolve(name), path().resolve(name));
        }
        mirror(real().resolve("info/sparse-checkout"), path().resolve("info/sparse-checkout"));
        // Otherwise `git add -A` would commit the empty file that covers a secret.
        Files.writeString(
                path().resolve(EXCLUDE),
                hidden.stream()
                        .map(name -> "\n/" + Glob.escaped(Path.of(name)).replace('\n', '?') + "\n")
                        .collect(Collectors.joining()),
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
        put(path().resolve(SET_UP), stamp);
    }

    /** Stands for the files that {@link #copySetUp} copies. */
    static String setUpStamp(Path gitFolder, Path commonFolder) throws IOException {
        return FileStamp.of(commonFolder, List.of("config", "hooks", EXCLUDE, "info/attributes", "shallow"))
                + FileStamp.of(gitFolder, List.of("config.worktree", "info/sparse-checkout"));
    }

    /** Removes the lock files that a killed git has left. No session may be running. */
    void removeLocks() throws IOException {
        try (Stream<Path> refs = Files.walk(path().resolve("refs"))) {
            for (Path file : Stream.concat(Disk.list(path()).stream(), refs).toList()) {
                if (file.toString().endsWith(".lock")) {
                    Disk.deleteTree(file);
                }
            }
        }
    }

    /** The folders in which git keeps the worktrees that sessions have added. */
    List<Path> addedWorktrees() throws IOException {
        return Disk.list(path().resolve("worktrees")).stream()
                .filter(folder -> Files.exists(folder.resolve("commondir")))
                .toList();
    }

    /** The message of each stash by its commit, the oldest first. git's own list would leave out one whose commit is missing. */
    Map<String, String> stashes() throws IOException {
        var stashes = new LinkedHashMap<String, String>();
        Matcher entry = STASH.matcher(textOf(path().resolve("logs/refs/stash")).orElse(""));
        while (entry.find()) {
            stashes.put(entry.group(1), entry.group(2));
        }
        return stashes;
    }

    /** What the HEAD of such a worktree holds: a branch, or a commit. */
    static String headOf(Path worktree) throws IOException {
        return textOf(worktree.resolve(Head.NAME))
                .orElse("")
                .replaceFirst("^ref: ", "")
                .strip();
    }

    /** Writes a file unless it has that text, in the place of whatever is there. */
    static void put(Path file, String text) throws IOException {
        if (Files.isDirectory(file, NOFOLLOW_LINKS)) {
            Disk.deleteTree(file);
        }
        if (!textOf(file).equals(Optional.of(text))) {
            Path draft = file.resolveSibling(".sv-" + Randomness.token());
            Files.move(Files.writeString(draft, text), file, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** Makes the target a copy of a file or folder, or deletes it if there is none. */
    static void mirror(Path source, Path target) throws IOException {
        Disk.deleteTree(target);
        if (Files.isDirectory(source)) {
            Files.createDirectory(target);
            for (Path entry : Disk.list(source)) {
                mirror(entry, target.resolve(source.relativize(entry)));
            }
        } else if (Files.isRegularFile(source)) {
            Files.copy(source, target);
            Disk.chmod(target, (Disk.mode(source) & 0777) | 0600);
        }
    }

    /** Empty unless it is a small regular file, which a session can have replaced by anything. */
    private static Optional<String> textOf(Path file) throws IOException {
        return Files.isRegularFile(file, NOFOLLOW_LINKS) && Files.isReadable(file) && Files.size(file) < MAX_READ_BYTES
                ? Optional.of(new String(Files.readAllBytes(file), UTF_8))
                : Optional.empty();
    }

    private Path common() {
        return repository.realInside(repository.commonFolder());
    }

    /** Lets the owner into the folders again, and removes what git would wait for ever to open, such as a named pipe. */
    private static void openUp(Path path, int depth) throws IOException {
        if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
            if (!Files.isReadable(path) || !Files.isWritable(path) || !Files.isExecutable(path)) {
                Disk.chmod(path, (Disk.mode(path) & 0777) | 0700);
            }
            // The objects are many, and other repositories get their own turn.
            for (Path entry : depth == 0 ? List.<Path>of() : Disk.list(path)) {
                openUp(
                        entry,
                        entry.endsWith("objects") && depth == MAX_DEPTH
                                ? 1
                                : entry.endsWith("modules") || entry.endsWith("lfs") ? 0 : depth - 1);
            }
        } else if (Files.isRegularFile(path, NOFOLLOW_LINKS)) {
            if (!Files.isReadable(path)) {
                Disk.chmod(path, (Disk.mode(path) & 0777) | 0400);
            }
        } else if (!Files.isSymbolicLink(path)) {
            Files.deleteIfExists(path);
        }
    }

    private boolean isAccepted() throws IOException {
        try {
            return git().succeeds("rev-parse", "--git-dir");
        } catch (Failure neverEnds) {
            return false;
        }
    }

    private void writeConfiguration() throws IOException {
        var settings = new ArrayList<>(List.of(Map.entry(
                "include.path",
                repository.settings().resolve(UserGitSettings.FILE).toString())));
        for (Path file : List.of(common().resolve("config"), real().resolve("config.worktree"))) {
            if (Files.exists(file)) {
                settings.addAll(ConfigText.parse(realGit().run("config", "--file", file.toString(), "--list", "-z")));
            }
        }
        settings.removeIf(setting -> NOT_COPIED.matcher(setting.getKey()).matches());
        if (!repository.gitFolder().equals(repository.commonFolder())) {
            settings.removeIf(setting -> setting.getKey().equals("core.bare"));
        }
        if (!path().equals(repository.top().resolve(".git")) && !settings.contains(Map.entry("core.bare", "true"))) {
            settings.add(Map.entry("core.worktree", repository.top().toString()));
        }
        // `git gc` would delete each object that the user's repository has too, though they may be about to prune it.
        settings.add(Map.entry("extensions.preciousobjects", "true"));
        // The keys for signing stay outside, and maintenance would start work that outlasts the command.
        for (String name : List.of("commit.gpgsign", "tag.gpgsign", "core.fsmonitor", "maintenance.auto")) {
            settings.add(Map.entry(name, "false"));
        }
        put(path().resolve("config"), ConfigText.of(settings));
    }

    /** A hook may find files by its own path, so it runs from where the user has it if the session can run it there. */
    private void copyHooks() throws IOException {
        Path onHost = repository.commonFolder().resolve("hooks");
        Path hooks = path().resolve("hooks");
        Disk.deleteTree(hooks);
        if (!repository.place().mounted() && canRunAll(onHost)) {
            Files.createSymbolicLink(hooks, onHost);
        } else {
            copyWithSymlinks(common().resolve("hooks"), onHost, hooks);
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
            mirror(source, target);
        }
    }
}
