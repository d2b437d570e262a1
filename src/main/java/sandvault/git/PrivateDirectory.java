package sandvault.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Randomness;
import sandvault.session.PrivateRepository;
import sandvault.session.VaultContext;

/** Makes a private git directory, mends it, and reads what git cannot be asked for. This runs inside a session. */
record PrivateDirectory(PrivateRepository repository, VaultContext context) {
    private static final int MAX_READ_BYTES = 1 << 20;
    private static final int MAX_DEPTH = 30;

    /** A line of a reflog: the old id, the new one, who and when, and after a tab the message. */
    private static final Pattern STASH = Pattern.compile("(?m)^\\w+ (" + Refs.OBJECT_ID + ") [^\\t\\n]*\\t?(.*)");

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
            new PrivateSetUp(this).replaceConfiguration();
        }
    }

    /** Copies the objects of a {@link Git#range}, and any that the options add, into a pack of its own. */
    void pack(String range, String... options) throws IOException {
        var words = new ArrayList<>(List.of("pack-objects", "--quiet", "--revs", "--missing=allow-promisor"));
        words.addAll(List.of(options));
        words.add(path().resolve("objects/pack/pack").toString());
        git().patient().run(range, words);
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
    static Optional<String> textOf(Path file) throws IOException {
        return Files.isRegularFile(file, NOFOLLOW_LINKS) && Files.isReadable(file) && Files.size(file) < MAX_READ_BYTES
                ? Optional.of(new String(Files.readAllBytes(file), UTF_8))
                : Optional.empty();
    }

    /** The user's git directory with their objects, configuration and hooks. */
    Path common() {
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
}
