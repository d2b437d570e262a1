package sandvault.snapshot;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import sandvault.snapshot.Entry.Kind;

/** What became of a folder that snapshots leave out, or of a program in it. No undo takes it back. */
public record LeftOutChange(What what, String path) {
    public enum What {
        /** The whole folder. */
        DELETED,
        /** The folder's programs changed as they do in an install. */
        INSTALLED,
        /** One program or start-up file changed in another way. */
        EDITED
    }

    static List<LeftOutChange> between(Tree before, Tree after) {
        var folders = new TreeSet<String>();
        for (Tree tree : List.of(before, after)) {
            tree.entries().forEach((path, entry) -> {
                if (entry.kind() == Kind.LEFT_OUT) {
                    folders.add(path);
                }
            });
        }
        // In a workspace of several packages, only the top node_modules has the record.
        boolean installed = folders.stream()
                .flatMap(folder -> changedPaths(before, after, folder).stream())
                .anyMatch(path -> path.matches(InstalledPrograms.INSTALL_RECORDS));
        var changes = new ArrayList<LeftOutChange>();
        for (String folder : folders) {
            if (Entry.is(after.at(folder), Kind.LEFT_OUT)) {
                changes.addAll(inFolder(before, after, folder, installed));
            } else if (!Entry.is(after.nearest(folder), Kind.UNREAD)) {
                changes.add(new LeftOutChange(What.DELETED, Changes.shown(folder)));
            }
        }
        return changes;
    }

    static List<String> editedPrograms(Tree before, Tree after) {
        return between(before, after).stream()
                .filter(change -> change.what() == What.EDITED)
                .map(LeftOutChange::path)
                .toList();
    }

    public Changes.Line line() {
        return switch (what) {
            case DELETED -> new Changes.Line("deleted", path + "/", "");
            case INSTALLED -> new Changes.Line("installed", path + "/", "installed programs");
            case EDITED -> new Changes.Line("changed", path, "installed programs");
        };
    }

    private static List<LeftOutChange> inFolder(Tree before, Tree after, String folder, boolean installed) {
        List<String> changed = changedPaths(before, after, folder);
        Map<String, String> earlier = stamps(before, folder).orElse(Map.of());
        Map<String, String> later = stamps(after, folder).orElse(Map.of());
        boolean isNew = !Entry.is(before.at(folder), Kind.LEFT_OUT);
        boolean madeAnew = changed.containsAll(List.of("pyvenv.cfg", "bin/python"));
        boolean expected = isNew || madeAnew || (installed && Tree.name(folder).equals("node_modules"));
        var changes = new ArrayList<LeftOutChange>();
        for (String path : changed) {
            boolean runsUnasked = Tree.name(path).matches("(?is)" + InstalledPrograms.START_UP_FILES);
            boolean noInstallDoesThat = path.matches("(?i)" + InstalledPrograms.REPOSITORY_MARKS)
                    || later.getOrDefault(path, "").startsWith(InstalledPrograms.UNSEEN);
            if (noInstallDoesThat || (!expected && (runsUnasked || earlier.containsKey(path)))) {
                changes.add(new LeftOutChange(What.EDITED, Changes.shown(Tree.child(folder, path))));
            }
        }
        if (changes.size() < changed.size()) {
            changes.add(new LeftOutChange(What.INSTALLED, Changes.shown(folder)));
        }
        return changes;
    }

    /** Those that are new or different. One that is gone runs nothing. */
    private static List<String> changedPaths(Tree before, Tree after, String folder) {
        Optional<Map<String, String>> earlier = stamps(before, folder);
        return stamps(after, folder).orElse(Map.of()).entrySet().stream()
                .filter(one -> earlier.isPresent()
                        && !one.getValue().equals(earlier.get().get(one.getKey())))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Empty where the snapshot did not look. */
    private static Optional<Map<String, String>> stamps(Tree tree, String folder) {
        return Entry.is(tree.at(folder), Kind.LEFT_OUT)
                ? InstalledPrograms.parse(
                                Objects.requireNonNull(tree.at(folder)).content())
                        .map(InstalledPrograms::stamps)
                : Optional.of(Map.of());
    }
}
