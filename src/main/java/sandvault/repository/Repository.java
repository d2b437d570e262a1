package sandvault.repository;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import sandvault.os.Disk;
import sandvault.os.Failure;

/**
 * The folders of a repository, spelled as its own files name them.
 *
 * @param entry its {@code .git}, or a bare repository itself
 * @param top where hooks and filters run: the top of the working tree, or a bare repository itself
 * @param gitFolder the folder that holds the index
 * @param commonFolder the folder that holds the settings and hooks, which linked worktrees share
 */
public record Repository(Path entry, Path top, Path gitFolder, Path commonFolder) {
    private static final int MAX_TEXT_BYTES = 4 << 20;
    private static final String POINTER = "gitdir: ";

    public static Repository at(Path entry) throws IOException {
        Path top = isDotGit(entry) ? Disk.parent(entry) : entry;
        String pointer = line(entry);
        Path gitFolder = pointer.startsWith(POINTER) ? top.resolve(pointer.substring(POINTER.length())) : entry;
        return new Repository(entry, top, gitFolder, gitFolder.resolve(line(gitFolder.resolve("commondir"))));
    }

    /** The entries of the repositories at and above a folder, nearest first. */
    public static List<Path> entriesAround(Path folder) {
        var entries = new ArrayList<Path>();
        for (Path above = folder; above != null; above = above.getParent()) {
            if (Files.exists(above.resolve(".git"), NOFOLLOW_LINKS)) {
                entries.add(above.resolve(".git"));
            } else if (isGitFolder(above)) {
                entries.add(above);
            }
        }
        return entries;
    }

    /** Whether the last name is .git. Letter case is ignored, as on a Mac's disk. */
    public static boolean isDotGit(Path path) {
        return String.valueOf(path.getFileName()).equalsIgnoreCase(".git");
    }

    /**
     * Whether a folder holds a repository's files. It may have any name, as a bare repository or the target of a
     * {@code .git} file does.
     */
    public static boolean isGitFolder(Path folder) {
        return isGitFolder(name -> Files.exists(folder.resolve(name), NOFOLLOW_LINKS));
    }

    /**
     * Does the same, given a test for which names the folder holds. git also accepts executable files for objects and
     * refs.
     */
    public static boolean isGitFolder(Predicate<String> holds) {
        return holds.test("HEAD") && (holds.test("commondir") || (holds.test("objects") && holds.test("refs")));
    }

    public Path settingsFile() {
        return commonFolder.resolve("config");
    }

    /** The URL that git fetches origin from, as the repository's own file has it. */
    public Optional<String> originUrl() throws IOException {
        return GitConfig.parse(text(settingsFile()).orElse("")).stream()
                .filter(setting -> setting.key().equals("remote.origin.url"))
                .map(GitConfig.Setting::value)
                .findFirst();
    }

    /** The .git of each submodule that is checked out, at any depth. Their git directories name them. */
    public List<Path> submoduleEntries() throws IOException {
        var entries = new ArrayList<Path>();
        addSubmodulesIn(gitFolder.resolve("modules"), entries);
        return entries;
    }

    /** A submodule's name can hold slashes. */
    private static void addSubmodulesIn(Path modules, List<Path> entries) throws IOException {
        for (Path folder : Files.isDirectory(modules, NOFOLLOW_LINKS) ? Disk.list(modules) : List.<Path>of()) {
            boolean isModule = isGitFolder(folder);
            for (GitConfig.Setting setting :
                    GitConfig.parse(isModule ? text(folder.resolve("config")).orElse("") : "")) {
                if (setting.key().equals("core.worktree")) {
                    entries.add(folder.resolve(setting.value()).resolve(".git").normalize());
                }
            }
            addSubmodulesIn(isModule ? folder.resolve("modules") : folder, entries);
        }
    }

    /** Empty unless it is a regular file that the user can read. */
    static Optional<String> text(Path file) throws IOException {
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            return Optional.empty();
        }
        if (Files.size(file) > MAX_TEXT_BYTES) {
            throw new Failure("git reads settings from " + file + ", which is over the limit of 4 MiB. Shorten it.");
        }
        return Optional.of(new String(Files.readAllBytes(file), UTF_8));
    }

    private static String line(Path file) throws IOException {
        String text = text(file).orElse("").stripTrailing();
        return text.indexOf(0) < 0 ? text : text.substring(0, text.indexOf(0));
    }
}
