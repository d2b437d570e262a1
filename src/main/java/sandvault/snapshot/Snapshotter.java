package sandvault.snapshot;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sandvault.config.SnapshotLimits;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Handle;

/** Takes snapshots: lists a project, and stores what the store lacks of it. */
record Snapshotter(Store store, SnapshotLimits limits, Budget budget) {
    Snapshotter(Store store, SnapshotLimits limits) {
        this(store, limits, Budget.UNLIMITED);
    }

    enum Occasion {
        /** All has to be stored, as the user is about to rely on it. */
        BEFORE_SESSION(32 << 20),
        /** A file for which there is no room is listed without its content, so that the rest can be undone. */
        AFTER_SESSION(32 << 20),
        /** The same, and what a session has closed to its owner is opened for a moment. */
        BEFORE_UNDO(4 << 20);

        /** So much of the disk stays free. */
        private final long spare;

        Occasion(long spare) {
            this.spare = spare;
        }
    }

    /** Returns the paths that could not be read. */
    List<String> takeBefore(String session, Path project, Optional<LinkedRepository> linked) throws IOException {
        Optional<Path> latest = store.latest(project);
        Budget.require(latest.isPresent() ? Files.size(latest.get()) : 0, budget.listBytes());
        StoredTree earlier = latest.flatMap(StoredTree::readIfWhole).orElse(StoredTree.empty(project));
        Tree tree = take(earlier.at(project, linked), Occasion.BEFORE_SESSION);
        Path file = store.save(session, Store.Side.BEFORE, tree);
        new Reserve(store.folder()).keep(Files.size(file));
        return tree.shownPaths(entry -> entry.kind() == Entry.Kind.UNREAD);
    }

    /** What changed at the paths that the session could only read is someone else's doing. */
    Comparison takeAfter(String session, List<String> readOnly) throws IOException {
        Path file = store.find(session, Store.Side.BEFORE)
                .orElseThrow(() -> new Failure("the one from before the session is gone."));
        Budget.require(Files.size(file), budget.listBytes());
        StoredTree stored = StoredTree.read(file);
        Tree scanned = take(stored, Occasion.AFTER_SESSION);
        Tree before = stored.toCompareWith(scanned);
        Tree after = scanned.withPartsOf(before, readOnly);
        Path saved = new Reserve(store.folder()).spendingOn(() -> store.save(session, Store.Side.AFTER, after));
        return Files.isSameFile(saved, file) ? Comparison.SAME : Comparison.of(before, after);
    }

    /** Lists the earlier one's project and stores its content. The list itself is not saved yet. */
    Tree take(StoredTree stored, Occasion occasion) throws IOException {
        Tree earlier = stored.skeleton();
        if (occasion != Occasion.BEFORE_SESSION && freeBytes() < occasion.spare) {
            new Reserve(store.folder()).release();
        }
        if (!Files.exists(Disk.parent(earlier.project()), NOFOLLOW_LINKS)) {
            return earlier.with(Map.of());
        }
        Openings openings = occasion == Occasion.BEFORE_UNDO ? new Openings() : null;
        try (var cursor = new Cursor(earlier, false);
                Contents contents = store.contents()) {
            try {
                Tree tree = new Scan(stored, occasion != Occasion.BEFORE_SESSION, limits, budget, openings)
                        .run(cursor, contents);
                var fresh = new ArrayList<Map.Entry<String, Entry>>();
                for (var one : tree.entries().entrySet()) {
                    if (one.getValue().kind() == Entry.Kind.FILE
                            && !contents.isUnchanged(one.getValue().storedIn())) {
                        fresh.add(one);
                    }
                }
                if (!fresh.isEmpty()) {
                    Budget.require(fresh.size(), budget.filesToRead());
                    Budget.require(
                            fresh.stream()
                                    .mapToLong(one -> one.getValue().size())
                                    .sum(),
                            budget.bytesToRead());
                    long room = room(occasion, stored.toCompareWith(tree), tree);
                    try (var intake = new Intake(store.folder(), contents, room)) {
                        storeFiles(mostValuableFirst(fresh, room), intake, cursor, openings, occasion);
                    }
                }
                return tree;
            } finally {
                if (openings != null) {
                    openings.closeAgain(cursor);
                }
            }
        }
    }

    /** The project may be on the same disk, and keeping its present must not take the room for what comes back. */
    private long room(Occasion occasion, Tree earlier, Tree tree) {
        long toComeBack = occasion == Occasion.BEFORE_SESSION ? 0 : Math.max(0, earlier.bytes() - tree.bytes());
        return freeBytes() - occasion.spare - toComeBack;
    }

    private long freeBytes() {
        return store.folder().toFile().getUsableSpace();
    }

    /** Where not all fit, the small ones go first, as those are what people write. */
    private static List<Map.Entry<String, Entry>> mostValuableFirst(List<Map.Entry<String, Entry>> files, long room) {
        if (files.stream().mapToLong(one -> one.getValue().size()).sum() > room) {
            files.sort(Comparator.comparingLong(one -> one.getValue().size()));
        }
        return files;
    }

    private void storeFiles(
            List<Map.Entry<String, Entry>> files,
            Intake intake,
            Cursor cursor,
            @Nullable Openings openings,
            Occasion occasion)
            throws IOException {
        for (var one : files) {
            one.setValue(read(one.getKey(), one.getValue(), intake, cursor, openings));
            requireRoom(one.getValue(), intake, occasion);
        }
        intake.commit();
        for (var one : files) {
            if (one.getValue().kind() == Entry.Kind.FILE) {
                requireRoom(one.getValue(), intake, occasion);
                one.setValue(one.getValue().with(intake.storeFileOf(one.getValue())));
            }
        }
    }

    private void requireRoom(Entry added, Intake intake, Occasion occasion) {
        if (occasion == Occasion.BEFORE_SESSION && added.kind() == Entry.Kind.FILE && !intake.hadRoomFor(added)) {
            throw new Failure("the disk of " + store.folder()
                    + " is too full. Free some of it, or lower max_store_mb under [snapshots] in the settings.");
        }
    }

    private static Entry read(String path, Entry entry, Intake intake, Cursor cursor, @Nullable Openings openings)
            throws IOException {
        Entry unread = Entry.of(Entry.Kind.UNREAD, entry.mode());
        Handle file;
        try {
            Handle holder = cursor.holder(path);
            if (openings != null) {
                openings.open(holder, cursor.name(path), path, entry.mode(), 0400);
            }
            file = holder.file(cursor.name(path));
        } catch (FileSystemException closedOrSwapped) {
            return status(cursor, path).map(Scan::unread).orElse(unread);
        }
        try (file) {
            return intake.add(file, entry).orElse(unread);
        }
    }

    private static Optional<Handle.Status> status(Cursor cursor, String path) throws IOException {
        try {
            return cursor.holder(path).status(cursor.name(path));
        } catch (FileSystemException closedOrSwapped) {
            return Optional.empty();
        }
    }
}
