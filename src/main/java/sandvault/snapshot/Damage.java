package sandvault.snapshot;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Handle;

/**
 * What reading all of the store has found.
 *
 * @param sessions those with a damaged list, or with a file whose content is missing or damaged
 * @param projects those that still exist, and whose latest snapshot is among the damaged ones
 */
public record Damage(List<String> sessions, List<String> projects) {
    /** Later snapshots do not rely on what this finds damaged. */
    public static Damage in(Store store) throws IOException {
        var sessions = new LinkedHashSet<String>();
        var latestIsWhole = new LinkedHashMap<String, Boolean>();
        var lists = new HashMap<Long, Boolean>();
        var ids = new HashMap<String, Boolean>();
        try (Contents contents = store.contents()) {
            for (Path file : Store.trees(store.folder())) {
                Boolean whole = lists.get(Disk.inode(file));
                if (whole == null) {
                    whole = isWhole(file, contents, ids);
                    lists.put(Disk.inode(file), whole);
                }
                if (!whole) {
                    sessions.add(Store.sessionOf(file));
                }
                Optional<Path> project = TreeFile.projectOf(file);
                if (project.isPresent() && Files.isDirectory(project.get())) {
                    latestIsWhole.put(Changes.shown(Handle.name(project.get().toString())), whole);
                }
            }
        }
        latestIsWhole.values().removeIf(whole -> whole);
        return new Damage(List.copyOf(sessions), List.copyOf(latestIsWhole.keySet()));
    }

    private static boolean isWhole(Path list, Contents contents, Map<String, Boolean> ids) throws IOException {
        Optional<Tree> tree = TreeFile.readIfWhole(list);
        boolean whole = tree.isPresent() || TreeFile.isOfNewerFormat(list);
        for (Entry entry : tree.map(Tree::entries).orElse(Map.of()).values()) {
            if (entry.kind() == Entry.Kind.FILE && !entry.isUnstored()) {
                Boolean intact = ids.get(entry.content());
                if (intact == null) {
                    intact = contents.read(entry, Hasher.Sink.NOWHERE);
                    ids.put(entry.content(), intact);
                }
                if (!intact) {
                    contents.markDamaged(entry.storedIn());
                    whole = false;
                }
            }
        }
        return whole;
    }
}
