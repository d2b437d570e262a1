package sandvault.repository;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sandvault.os.Failure;
import sandvault.os.Route;

/** Looks on disk for the files that one repository's commands and hooks seem to name, up to a limit of work. */
final class ScriptSearch {
    private static final int MAX_WORDS = 10_000;

    private final Path home;
    /** A cache, because settings repeat their words, as the remotes of many tasks do. */
    private final Map<List<Object>, List<Path>> answers = new HashMap<>();

    private int wordsLeft = MAX_WORDS;

    ScriptSearch(Path home) {
        this.home = home;
    }

    /**
     * Finds the files that a script names when it starts in {@code top}. It may also name files relative to its own
     * folders, as by {@code dirname}.
     */
    List<Path> filesNamedIn(String script, Path top, List<Path> ownFolders) {
        var workingFolders = new LinkedHashSet<>(List.of(top));
        var folders = new LinkedHashSet<>(workingFolders);
        folders.addAll(ownFolders);
        for (String word : ShellWords.afterCd(script)) {
            spend(folders.size(), top);
            for (Path path : ShellWords.meanings(word, home, List.copyOf(folders))) {
                if (Files.isDirectory(path)) {
                    workingFolders.add(path.normalize());
                    folders.add(path.normalize());
                }
            }
        }
        Set<String> words = ShellWords.of(script);
        spend(words.size() * workingFolders.size(), top);
        var files = new ArrayList<Path>();
        for (String word : words) {
            List<Object> question = List.of(word, workingFolders, folders);
            files.addAll(answers.computeIfAbsent(question, _ -> filesNamedBy(word, workingFolders, folders)));
        }
        return files;
    }

    private List<Path> filesNamedBy(String word, Set<Path> workingFolders, Set<Path> folders) {
        // A plain word is far more often a subcommand than a file, so it is looked for in fewer places.
        boolean plain = !word.contains("/") && !word.contains(".");
        var files = new ArrayList<Path>();
        boolean isFolder = false;
        for (Path path : ShellWords.meanings(word, home, List.copyOf(plain ? workingFolders : folders))) {
            if (Files.isRegularFile(path) || (!plain && isInInaccessibleFolder(path))) {
                files.add(path);
            }
            isFolder |= !plain && Files.isDirectory(path);
        }
        if (files.isEmpty() && !isFolder) {
            for (Path folder : workingFolders) {
                ShellWords.missingFile(word, home, folder).ifPresent(files::add);
            }
        }
        return files;
    }

    /**
     * Limits the work. A session may have supplied a file that the settings include, and must not be able to slow every
     * launch.
     */
    void spend(int words, Path place) {
        wordsLeft -= words;
        if (wordsLeft < 0) {
            throw new Failure("git's settings and hooks for " + place + " hold more than " + MAX_WORDS
                    + " words to look at. Shorten them, or the files that they include.");
        }
    }

    /**
     * A session could remove a folder's execute permission to hide a file in it, and restore that in the next session.
     */
    static boolean isInInaccessibleFolder(Path path) {
        // Most words name nothing, and one system call settles that.
        return !Files.notExists(path)
                && !Files.exists(path)
                && Route.of(path).inaccessible().isPresent();
    }
}
