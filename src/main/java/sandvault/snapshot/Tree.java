package sandvault.snapshot;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sandvault.os.Handle;

/**
 * One snapshot's list of a project.
 *
 * @param entries by path from the project's top, which is the empty path. A folder comes before its content
 * @param omitted unchanged files, which are saved with the rest. Two trees compare only if they omit the same files
 */
public record Tree(Path project, Optional<LinkedRepository> linked, Map<String, Entry> entries, OmittedFiles omitted) {
    Tree(Path project, Optional<LinkedRepository> linked, Map<String, Entry> entries) {
        this(project, linked, entries, OmittedFiles.NONE);
    }

    static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    static String child(String folder, String name) {
        return folder.isEmpty() ? name : folder + "/" + name;
    }

    static boolean isAtOrBelow(String path, String folder) {
        return folder.isEmpty()
                || path.equals(folder)
                || (path.startsWith(folder) && path.charAt(folder.length()) == '/');
    }

    /** Whether the path is one of those, or lies below one. */
    public static boolean isInAny(String path, List<String> tops) {
        for (String top : tops) {
            if (isAtOrBelow(path, top)) {
                return true;
            }
        }
        return false;
    }

    @Nullable
    Entry at(String path) {
        return entries.get(path);
    }

    /** The entry at the path, or else at the nearest one above it. */
    @Nullable
    Entry nearest(String path) {
        String step = path;
        while (!step.isEmpty() && !entries.containsKey(step)) {
            step = parent(step);
        }
        return entries.get(step);
    }

    /** With the other's entries at and below those paths. */
    Tree withPartsOf(Tree other, List<String> paths) {
        List<String> tops = paths.stream()
                .map(Handle::name)
                .filter(top -> Entry.is(at(parent(top)), Entry.Kind.FOLDER))
                .toList();
        if (tops.isEmpty()) {
            return this;
        }
        Predicate<String> inPart = path -> isInAny(path, tops);
        var all = new LinkedHashMap<String, Entry>();
        entries.forEach((path, entry) -> {
            if (!inPart.test(path)) {
                all.put(path, entry);
            }
        });
        other.entries.forEach((path, entry) -> {
            if (inPart.test(path)) {
                all.put(path, entry);
            }
        });
        return with(all);
    }

    /** With the stamps, too. */
    boolean isSameAs(Tree other) {
        for (var one : entries.entrySet()) {
            Entry twin = other.at(one.getKey());
            if (twin == null
                    || !Entry.same(one.getValue(), twin)
                    || !one.getValue().content().equals(twin.content())
                    || one.getValue().stamp() != twin.stamp()
                    || one.getValue().storedIn().stamp() != twin.storedIn().stamp()) {
                return false;
            }
        }
        return entries.size() == other.entries.size()
                && linked.map(LinkedRepository::words).equals(other.linked.map(LinkedRepository::words));
    }

    Tree with(Map<String, Entry> others) {
        return new Tree(project, linked, others, omitted);
    }

    /** With entries for those of the paths that were omitted. */
    Tree listingAlso(Collection<String> paths) {
        if (omitted.source().isEmpty()) {
            return this;
        }
        BitSet wanted = omitted.source().get().numbersOf(paths);
        wanted.and(omitted.numbers());
        var rest = (BitSet) omitted.numbers().clone();
        rest.andNot(wanted);
        var all = new LinkedHashMap<>(entries);
        omitted.source().get().addTo(all, wanted);
        return new Tree(project, linked, all, new OmittedFiles(omitted.source(), rest));
    }

    /** The paths of the entries that pass the test, for a reader. */
    List<String> shownPaths(Predicate<Entry> test) {
        return entries.entrySet().stream()
                .filter(one -> test.test(one.getValue()))
                .map(one -> Changes.shown(one.getKey()))
                .toList();
    }

    /** The size of its files together, less the omitted ones. */
    long bytes() {
        return entries.values().stream().mapToLong(Entry::size).sum();
    }
}
