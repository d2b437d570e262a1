package sandvault.snapshot;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sandvault.config.SnapshotLimits;
import sandvault.os.Failure;
import sandvault.os.Handle;
import sandvault.os.Lock;
import sandvault.snapshot.Entry.Kind;

/** Lists a project without reading its files. A file whose stamp is as it was keeps its earlier content. */
final class Scan {
    /** Each level holds a folder open. */
    private static final int MAX_DEPTH = 200;

    private static final long SECOND = 1_000_000_000L;

    /** Longer than a tick of the kernel's clock for files. */
    private static final long TICK = SECOND / 50;

    /** Restored by the host user, a set-uid file would run as them. */
    private static final int FILE_MODES = 01777;

    /** A path, and the top of the repository that it lies in, if any. */
    private record Place(String path, String name, @Nullable String repository, int depth) {}

    private final StoredTree stored;

    /** The stored entries, less the regular files that have not been found changed. */
    private final Tree earlier;

    private final BitSet intactStoreFiles = new BitSet();
    private final boolean likeEarlier;
    private final SnapshotLimits limits;
    private final Budget budget;
    private final Set<String> leaveOut;
    private final @Nullable Openings openings;
    private final Map<String, Predicate<String>> tracked = new ConcurrentHashMap<>();
    private final Set<Long> outOfReach = new HashSet<>();
    private final ScanWorkers workers;
    private final long started = System.currentTimeMillis() * 1_000_000;
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong count = new AtomicLong();
    private final AtomicLong listed = new AtomicLong();

    /**
     * @param likeEarlier whether to look into the same folders as the earlier one did, so that the two compare
     * @param openings with these, what its owner has closed is opened
     */
    Scan(StoredTree stored, boolean likeEarlier, SnapshotLimits limits, Budget budget, @Nullable Openings openings) {
        this.stored = stored;
        this.earlier =
                stored.skeleton().with(new ConcurrentHashMap<>(stored.skeleton().entries()));
        this.likeEarlier = likeEarlier;
        this.limits = limits;
        this.budget = budget;
        this.leaveOut = limits.leaveOut().stream().map(Handle::name).collect(Collectors.toSet());
        this.openings = openings;
        this.workers = new ScanWorkers(earlier);
        for (Entry entry : earlier.entries().values()) {
            if (likeEarlier && (entry.kind() == Kind.UNREAD || entry.kind() == Kind.SPECIAL) && entry.stamp() != 0) {
                outOfReach.add(entry.stamp());
            }
        }
    }

    /** The tree omits the files that are as they were. Files that have yet to be read have no content. */
    Tree run(Cursor cursor, Contents contents) throws IOException {
        for (int i = 0; i < stored.storeFiles().size(); i++) {
            intactStoreFiles.set(i, contents.isUnchanged(stored.storeFiles().get(i)));
        }
        var found = new ScanResult();
        workers.runAll(
                own -> {
                    visitTop(own, "", 0, found);
                    for (String part :
                            earlier.linked().map(LinkedRepository::paths).orElse(List.of())) {
                        visitLinked(own, part, found);
                    }
                },
                cursor);
        var entries = new LinkedHashMap<String, Entry>();
        var unchanged = new BitSet();
        found.collect(entries, unchanged);
        return new Tree(earlier.project(), earlier.linked(), entries, new OmittedFiles(Optional.of(stored), unchanged));
    }

    /** Lists one part of the linked repository. Of the folders above it, nothing else is listed. */
    private void visitLinked(Cursor cursor, String part, ScanResult found) throws IOException {
        try {
            for (int slash = part.indexOf('/'); slash >= 0; slash = part.indexOf('/', slash + 1)) {
                String above = part.substring(0, slash);
                Optional<Handle.Status> folder =
                        cursor.holder(above).status(cursor.name(above)).filter(Handle.Status::isFolder);
                if (folder.isEmpty()) {
                    return;
                }
                add(above, Entry.of(Kind.FOLDER, folder.get().mode() & 07777), found);
            }
            visitTop(cursor, part, 1, found);
        } catch (FileSystemException goneOrClosed) {
            // An undo then leaves the repository alone, and says so.
        }
    }

    private void visitTop(Cursor cursor, String path, int depth, ScanResult found) throws IOException {
        Optional<Handle.Status> status = cursor.holder(path).status(cursor.name(path));
        if (status.isPresent()) {
            visit(() -> cursor.holder(path), new Place(path, cursor.name(path), null, depth), status.get(), found);
        }
    }

    private void visit(Lock.Query<Handle> holder, Place place, Handle.Status status, ScanResult found)
            throws IOException {
        ScanResult.Mark start = found.mark();
        try {
            Entry entry = entry(holder.run(), place, status);
            add(place.path(), entry, found);
            if (entry.kind() == Kind.FOLDER) {
                enter(holder.run(), place, status, found);
            }
        } catch (NoSuchFileException removedMeanwhile) {
            found.goBackTo(start);
        } catch (FileSystemException closedOrSwapped) {
            found.goBackTo(start);
            add(place.path(), unread(status), found);
        }
    }

    private Entry entry(Handle holder, Place place, Handle.Status status) throws IOException {
        if (isOutOfReach(status) && !isSameSpecialFile(earlier.at(place.path()), status)) {
            return unread(status);
        }
        if (status.isFile()) {
            return file(place.path(), status);
        }
        if (status.isSymlink()) {
            return Entry.of(Kind.SYMLINK, holder.readSymlink(place.name()));
        }
        if (!status.isFolder()) {
            return Entry.of(Kind.SPECIAL, 0).withStamp(Stamps.ofIdentity(status));
        }
        return isLeftOut(place.path(), place.name(), place.repository())
                ? Entry.of(
                        Kind.LEFT_OUT,
                        InstalledPrograms.in(holder, place.name()).text())
                : Entry.of(Kind.FOLDER, status.mode() & 07777);
    }

    private void enter(Handle holder, Place place, Handle.Status status, ScanResult found) throws IOException {
        if (openings != null) {
            openings.open(holder, place.name(), place.path(), status.mode(), 0500);
        }
        if (place.depth() == MAX_DEPTH) {
            throw new FileSystemException(place.path(), null, "too deep");
        }
        try (Handle folder = holder.folder(place.name())) {
            List<String> names = folder.listUnsorted();
            String repository = names.contains(".git") ? place.path() : place.repository();
            Map<String, Integer> storedFiles = stored.filesIn(place.path());
            var others = new ArrayList<String>();
            for (String name : names) {
                if (!omitsIfUnchanged(folder, name, storedFiles.get(name), found)) {
                    others.add(name);
                }
            }
            Collections.sort(others);
            for (String name : others) {
                var inner = new Place(Tree.child(place.path(), name), name, repository, place.depth() + 1);
                visitListed(folder, inner, storedFiles.get(name), found);
            }
        }
    }

    /** The number is that of the stored file at this path. */
    private void visitListed(Handle folder, Place place, @Nullable Integer number, ScanResult found)
            throws IOException {
        Handle.Status status = folder.status(place.name()).orElse(null);
        if (status == null) {
            return;
        }
        if (number != null) {
            earlier.entries().put(place.path(), stored.entry(number));
        }
        if (!status.isFolder() || !handsOver(place, status, found)) {
            visit(() -> folder, place, status, found);
        }
    }

    private boolean omitsIfUnchanged(Handle folder, String name, @Nullable Integer number, ScanResult found)
            throws IOException {
        Handle.Status status = number == null ? null : folder.status(name).orElse(null);
        if (number == null || status == null) {
            return false;
        }
        long stamp = stamp(status);
        if (!status.isFile()
                || stamp == 0
                || isOutOfReach(status)
                || !stored.hasVersion(number, status.mode() & FILE_MODES, status.size(), stamp, intactStoreFiles)) {
            return false;
        }
        countBytes(status);
        countPath();
        found.addUnchanged(number);
        return true;
    }

    private boolean handsOver(Place folder, Handle.Status status, ScanResult found) {
        var part = new ScanResult();
        boolean taken = workers.handOver(cursor -> visit(() -> cursor.holder(folder.path()), folder, status, part));
        if (taken) {
            found.add(part);
        }
        return taken;
    }

    /** What the earlier snapshot could not save cannot come back, so it has to stay wherever it has been moved. */
    private boolean isOutOfReach(Handle.Status status) {
        return !outOfReach.isEmpty() && outOfReach.contains(Stamps.ofIdentity(status));
    }

    private Entry file(String path, Handle.Status status) {
        countBytes(status);
        long stamp = stamp(status);
        int mode = status.mode() & FILE_MODES;
        Entry known = earlier.at(path);
        return known != null
                        && known.kind() == Kind.FILE
                        && stamp != 0
                        && known.stamp() == stamp
                        && known.size() == status.size()
                        && known.mode() == mode
                ? known
                : new Entry(Kind.FILE, mode, status.size(), "", stamp, StoreFile.NONE);
    }

    /** 0 for a file that changed just now, which could change again and keep its time. */
    private long stamp(Handle.Status status) {
        return status.changed() < started - (status.changed() % SECOND == 0 ? 2 * SECOND : TICK)
                ? Stamps.ofVersion(status)
                : 0;
    }

    private void add(String path, Entry entry, ScanResult found) {
        found.add(path, entry);
        countPath();
        Budget.require(listed.incrementAndGet(), budget.entries());
    }

    private void countPath() {
        if (count.incrementAndGet() > limits.projectFiles()) {
            throw tooLarge(limits.projectFiles() + " files", "max_project_files");
        }
    }

    private void countBytes(Handle.Status file) {
        if (bytes.addAndGet(file.size()) > limits.projectBytes()) {
            throw tooLarge(limits.projectBytes() / 1_000_000 + " MB", "max_project_mb");
        }
    }

    static Entry unread(Handle.Status status) {
        return Entry.of(Kind.UNREAD, status.mode() & 07777).withStamp(Stamps.ofIdentity(status));
    }

    private static boolean isSameSpecialFile(@Nullable Entry known, Handle.Status status) {
        return known != null && known.kind() == Kind.SPECIAL && known.stamp() == Stamps.ofIdentity(status);
    }

    private boolean isLeftOut(String path, String name, @Nullable String repository) {
        Entry known = likeEarlier ? earlier.at(path) : null;
        if (known != null) {
            return known.kind() == Kind.LEFT_OUT;
        }
        if (path.isEmpty()
                || !leaveOut.contains(name)
                || Changes.repositoryFolder(path).isPresent()) {
            return false;
        }
        // Where a file was, an undo has to clear all away, and so has to have saved it.
        Entry above = likeEarlier ? earlier.nearest(path) : null;
        if (above != null && above.kind() != Kind.FOLDER && above.kind() != Kind.UNREAD) {
            return false;
        }
        return repository == null
                || !tracked.computeIfAbsent(repository, top -> GitIndex.trackedFolders(earlier, top))
                        .test(repository.isEmpty() ? path : path.substring(repository.length() + 1));
    }

    private static Failure tooLarge(String limit, String setting) {
        return new Failure("it has more than " + limit + ". Raise " + setting
                + ", or add to leave_out, under [snapshots] in the settings.");
    }
}
