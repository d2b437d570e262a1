package sandvault.snapshot;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sandvault.config.SnapshotLimits;
import sandvault.os.Failure;
import sandvault.os.Handle;
import sandvault.snapshot.Entry.Kind;

/** Lists a project without reading its files. A file whose stamp is as it was keeps its earlier content. */
final class Scan {
    /** Each level holds a folder open. */
    private static final int MAX_DEPTH = 200;

    /** Enough to keep every processor busy though the parts differ in size. */
    private static final int PARTS = 32;

    private static final long SECOND = 1_000_000_000L;

    /** Longer than a tick of the kernel's clock for files. */
    private static final long TICK = SECOND / 50;

    /** Restored by the host user, a set-uid file would run as them. */
    private static final int FILE_MODES = 01777;

    private final Tree earlier;
    private final boolean likeEarlier;
    private final SnapshotLimits limits;
    private final Set<String> leaveOut;
    private final @Nullable Openings openings;
    private final List<Map.Entry<String, Entry>> entries = new ArrayList<>();
    private final Map<String, Predicate<String>> tracked;
    private final Set<Long> outOfReach;
    private final long started;
    private final AtomicLong bytes;
    private final AtomicLong count;

    /**
     * @param likeEarlier whether to look into the same folders as the earlier one did, so that the two compare
     * @param openings with these, what its owner has closed is opened
     */
    Scan(Tree earlier, boolean likeEarlier, SnapshotLimits limits, @Nullable Openings openings) {
        this.earlier = earlier;
        this.likeEarlier = likeEarlier;
        this.limits = limits;
        this.leaveOut = limits.leaveOut().stream().map(Handle::name).collect(Collectors.toSet());
        this.openings = openings;
        this.tracked = new ConcurrentHashMap<>();
        this.outOfReach = !likeEarlier
                ? Set.of()
                : earlier.entries().values().stream()
                        .filter(entry ->
                                (entry.kind() == Kind.UNREAD || entry.kind() == Kind.SPECIAL) && entry.stamp() != 0)
                        .map(Entry::stamp)
                        .collect(Collectors.toSet());
        this.started = System.currentTimeMillis() * 1_000_000;
        this.bytes = new AtomicLong();
        this.count = new AtomicLong();
    }

    /** For a part of the whole, on another thread. */
    private Scan(Scan whole) {
        earlier = whole.earlier;
        likeEarlier = whole.likeEarlier;
        limits = whole.limits;
        leaveOut = whole.leaveOut;
        openings = null;
        outOfReach = whole.outOfReach;
        started = whole.started;
        bytes = whole.bytes;
        count = whole.count;
        tracked = whole.tracked;
    }

    /** Files that have yet to be read have no content. */
    Map<String, Entry> run(Cursor cursor) throws IOException {
        visit(cursor.holder(""), cursor.name(""), "", null, 0);
        for (String part : earlier.linked().map(LinkedRepository::paths).orElse(List.of())) {
            visitLinked(cursor, part);
        }
        Map<String, Entry> all = LinkedHashMap.newLinkedHashMap(entries.size());
        entries.forEach(one -> all.put(one.getKey(), one.getValue()));
        return all;
    }

    /** Lists one part of the linked repository. Of the folders above it, nothing else is listed. */
    private void visitLinked(Cursor cursor, String part) throws IOException {
        try {
            for (int slash = part.indexOf('/'); slash >= 0; slash = part.indexOf('/', slash + 1)) {
                String above = part.substring(0, slash);
                Optional<Handle.Status> folder =
                        cursor.holder(above).status(cursor.name(above)).filter(Handle.Status::isFolder);
                if (folder.isEmpty()) {
                    return;
                }
                add(above, Entry.of(Kind.FOLDER, folder.get().mode() & 07777));
            }
            visit(cursor.holder(part), cursor.name(part), part, null, 1);
        } catch (FileSystemException goneOrClosed) {
            // An undo then leaves the repository alone, and says so.
        }
    }

    private void visit(Handle holder, String name, String path, @Nullable String repository, int depth)
            throws IOException {
        Handle.Status status = holder.status(name).orElse(null);
        if (status == null) {
            return;
        }
        int start = entries.size();
        try {
            if (wasNeverSaved(path, status)) {
                add(path, unread(status));
            } else if (status.isFile()) {
                add(path, file(path, status));
            } else if (status.isSymlink()) {
                add(path, Entry.of(Kind.SYMLINK, holder.readSymlink(name)));
            } else if (!status.isFolder()) {
                add(path, Entry.of(Kind.SPECIAL, 0).withStamp(Stamps.ofIdentity(status)));
            } else if (isLeftOut(path, name, repository)) {
                add(
                        path,
                        Entry.of(
                                Kind.LEFT_OUT,
                                InstalledPrograms.in(holder, name).text()));
            } else {
                add(path, Entry.of(Kind.FOLDER, status.mode() & 07777));
                if (openings != null) {
                    openings.open(holder, name, path, status.mode(), 0500);
                }
                enter(holder, name, path, repository, depth);
            }
        } catch (NoSuchFileException removedMeanwhile) {
            entries.subList(start, entries.size()).clear();
        } catch (FileSystemException closedOrSwapped) {
            entries.subList(start, entries.size()).clear();
            add(path, unread(status));
        }
    }

    static Entry unread(Handle.Status status) {
        return Entry.of(Kind.UNREAD, status.mode() & 07777).withStamp(Stamps.ofIdentity(status));
    }

    /** What the earlier snapshot could not save cannot come back, so it has to stay wherever it has been moved. */
    private boolean wasNeverSaved(String path, Handle.Status status) {
        return !outOfReach.isEmpty()
                && outOfReach.contains(Stamps.ofIdentity(status))
                && !isSameSpecialFile(earlier.at(path), status);
    }

    private static boolean isSameSpecialFile(@Nullable Entry known, Handle.Status status) {
        return known != null && known.kind() == Kind.SPECIAL && known.stamp() == Stamps.ofIdentity(status);
    }

    private void enter(Handle holder, String name, String path, @Nullable String repository, int depth)
            throws IOException {
        if (depth == MAX_DEPTH) {
            throw new FileSystemException(path, null, "too deep");
        }
        try (Handle folder = holder.folder(name)) {
            List<String> names = folder.list();
            String inner = Collections.binarySearch(names, ".git") >= 0 ? path : repository;
            if (depth == 0 && openings == null) {
                visitInParts(names, inner);
                return;
            }
            for (String below : names) {
                visit(folder, below, Tree.child(path, below), inner, depth + 1);
            }
        }
    }

    private void visitInParts(List<String> names, @Nullable String repository) throws IOException {
        try {
            IntStream.range(0, PARTS)
                    .parallel()
                    .mapToObj(part -> new Scan(this)
                            .part(
                                    names.subList(names.size() * part / PARTS, names.size() * (part + 1) / PARTS),
                                    repository))
                    .toList()
                    .forEach(entries::addAll);
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    private List<Map.Entry<String, Entry>> part(List<String> names, @Nullable String repository) {
        try (var cursor = new Cursor(earlier, false)) {
            for (String name : names) {
                visit(cursor.holder(name), name, name, repository, 1);
            }
            return entries;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Entry file(String path, Handle.Status status) {
        if (bytes.addAndGet(status.size()) > limits.projectBytes()) {
            throw tooLarge(limits.projectBytes() / 1_000_000 + " MB", "max_project_mb");
        }
        // A file that changed just now could change again and keep its time.
        boolean sure = status.changed() < started - (status.changed() % SECOND == 0 ? 2 * SECOND : TICK);
        long stamp = sure ? Stamps.ofVersion(status) : 0;
        int mode = status.mode() & FILE_MODES;
        Entry known = earlier.at(path);
        return known != null
                        && known.kind() == Kind.FILE
                        && sure
                        && known.stamp() == stamp
                        && known.size() == status.size()
                        && known.mode() == mode
                ? known
                : new Entry(Kind.FILE, mode, status.size(), "", stamp, StoreFile.NONE);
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

    private void add(String path, Entry entry) {
        entries.add(Map.entry(path, entry));
        if (count.incrementAndGet() > limits.projectFiles()) {
            throw tooLarge(limits.projectFiles() + " files", "max_project_files");
        }
    }

    private static Failure tooLarge(String limit, String setting) {
        return new Failure("it has more than " + limit + ". Raise " + setting
                + ", or add to leave_out, under [snapshots] in the settings.");
    }
}
