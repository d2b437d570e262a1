package sandvault.snapshot;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.snapshot.Changes.Change;
import sandvault.snapshot.Entry.Kind;

/**
 * Carries out the steps of an undo, in an order that loses the least if one fails. First comes all that can be restored
 * at once, then the removals, and then what needed the place or the room that those have freed.
 */
final class Restoration {
    private final UndoPlan plan;
    private final ProjectWriter writer;

    /** The reason for each path that is not at its goal. */
    private final NavigableMap<String, String> left = new TreeMap<>();

    /** Those whose modes are set at the end. */
    private final NavigableSet<String> folders = new TreeSet<>();

    /** The content of the files that could not be restored, for a reason that no removal mends. */
    private final Set<String> unrestored = new HashSet<>();

    Restoration(UndoPlan plan, ProjectWriter writer) {
        this.plan = plan;
        this.writer = writer;
    }

    List<Undo.Leftover> run() {
        openFolders();
        List<Change> postponed = restoreAtOnce();
        plan.steps().all().reversed().forEach(this::remove);
        postponed.forEach(this::restoreLast);
        for (String path : folders.reversed()) {
            Entry entry = plan.target().at(path);
            if (entry != null && entry.kind() == Kind.FOLDER && !left.containsKey(path)) {
                attempt(path, () -> writer.setMode(path, entry.mode()));
            }
        }
        return left.entrySet().stream()
                .map(one -> new Undo.Leftover(Changes.shown(one.getKey()), one.getValue()))
                .toList();
    }

    /** Opens the folders on the way to each step to their owner, from the top down. */
    private void openFolders() {
        var onTheWay = new TreeSet<String>();
        for (Change step : plan.steps().all()) {
            String path = step.path();
            while (onTheWay.add(path)) {
                path = Tree.parent(path);
            }
        }
        for (String path : onTheWay) {
            Entry entry = plan.present().at(path);
            if (entry != null && entry.kind() == Kind.FOLDER && (entry.mode() & 0700) != 0700) {
                try {
                    writer.setMode(path, entry.mode() | 0700);
                    folders.add(path);
                } catch (IOException anothersFolder) {
                    // The steps in it fail, and say why.
                }
            }
        }
    }

    /** Returns the steps that have to wait for the removals. */
    private List<Change> restoreAtOnce() {
        var postponed = new LinkedHashMap<String, Change>();
        for (Change step : plan.steps().all()) {
            Entry to = step.to();
            if (to == null) {
                continue;
            }
            if (to.kind() == Kind.FOLDER) {
                folders.add(step.path());
            }
            if (takesPlaceOfFolder(step) || postponed.containsKey(Tree.parent(step.path()))) {
                postponed.put(step.path(), step);
            } else if (!Entry.is(step.from(), Kind.FOLDER)) {
                try {
                    writer.replace(step.path(), step.from(), to);
                } catch (IOException e) {
                    postponed.put(step.path(), step);
                    // On a disk that ignores letter case, what is in the way may be a file that is yet to be removed.
                    if (!Disk.isFull(e) && !(e instanceof ProjectWriter.ChangedMeanwhile) && to.kind() == Kind.FILE) {
                        unrestored.add(to.content());
                    }
                }
            }
        }
        return List.copyOf(postponed.values());
    }

    private void remove(Change step) {
        Entry from = step.from();
        if (from == null || (step.to() != null && !takesPlaceOfFolder(step))) {
            return;
        }
        if (from.kind() == Kind.FILE && unrestored.contains(from.content())) {
            left.put(step.path(), "it has the content of a file that could not be restored");
        } else if (!hasLeftoverBelow(step.path())) {
            attempt(step.path(), () -> writer.remove(step.path(), from));
        } else if (step.to() != null) {
            left.put(step.path(), "a folder that could not be emptied is in its place");
        }
    }

    private void restoreLast(Change step) {
        Entry to = Objects.requireNonNull(step.to());
        Entry from = takesPlaceOfFolder(step) ? null : step.from();
        if (left.containsKey(step.path())) {
            return;
        }
        attempt(step.path(), () -> {
            try {
                writer.replace(step.path(), from, to);
            } catch (IOException e) {
                // There may be room for either version, but not for both.
                if (!Disk.isFull(e) || from == null || writer.freeBytes() + from.size() < to.size()) {
                    throw e;
                }
                writer.remove(step.path(), from);
                writer.replace(step.path(), null, to);
            }
        });
    }

    private static boolean takesPlaceOfFolder(Change step) {
        return Entry.is(step.from(), Kind.FOLDER)
                && step.to() != null
                && step.to().kind() != Kind.FOLDER;
    }

    private boolean hasLeftoverBelow(String folder) {
        String next = left.ceilingKey(Tree.child(folder, ""));
        return next != null && Tree.isAtOrBelow(next, folder);
    }

    private void attempt(String path, Lock.Work work) {
        try {
            work.run();
        } catch (AccessDeniedException e) {
            left.put(path, "permission denied");
        } catch (FileSystemException e) {
            left.put(path, Objects.requireNonNullElse(e.getReason(), "its folder is missing"));
        } catch (IOException e) {
            left.put(path, Failure.of(e).text());
        }
    }
}
