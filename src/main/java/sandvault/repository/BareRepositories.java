package sandvault.repository;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the folders that git would take for repositories, among the paths of a tree. No {@code .git} marks such a
 * folder, so it can be committed, and git still runs what its settings say. Letter case is ignored, as on a Mac's disk.
 */
public final class BareRepositories {
    private static final List<String> MARKS = List.of("HEAD", "objects", "refs", "commondir");
    private static final String INITIALS = MARKS.stream()
            .map(mark -> mark.substring(0, 1))
            .map(initial -> initial.toLowerCase(Locale.ROOT) + initial.toUpperCase(Locale.ROOT))
            .collect(Collectors.joining());
    private static final int LONGEST =
            MARKS.stream().mapToInt(String::length).max().orElseThrow();

    private BareRepositories() {}

    /** Whether the last name of a path is one of those that make a repository. */
    public static boolean isMark(String path) {
        int start = path.lastIndexOf('/') + 1;
        for (String mark : MARKS) {
            if (path.length() - start == mark.length() && path.regionMatches(true, start, mark, 0, mark.length())) {
                return true;
            }
        }
        return false;
    }

    /** A quick test by a name's length and first character, which rules out nearly every name. */
    public static boolean canBeMark(int length, char first) {
        return length <= LONGEST && INITIALS.indexOf(first) >= 0;
    }

    /**
     * Returns the repositories among the paths, which must include folders. Each result ends in a slash, or is empty
     * for the top folder.
     */
    public static Set<String> among(Collection<String> paths) {
        var marks = new HashSet<String>();
        var folders = new HashSet<String>();
        for (String path : paths) {
            if (isMark(path)) {
                marks.add(path.toLowerCase(Locale.ROOT));
                folders.add(path.substring(0, path.lastIndexOf('/') + 1));
            }
        }
        folders.removeIf(
                folder -> !Repository.isGitFolder(name -> marks.contains((folder + name).toLowerCase(Locale.ROOT))));
        return folders;
    }
}
