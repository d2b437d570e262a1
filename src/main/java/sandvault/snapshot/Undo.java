package sandvault.snapshot;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sandvault.config.SnapshotLimits;
import sandvault.os.Background;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Handle;
import sandvault.os.Lock;
import sandvault.snapshot.Entry.Kind;

/** Takes a project back: plans that, checks and records the plan, and carries it out. */
public record Undo(Store store, SnapshotLimits limits) {
    /** A path that an undo did not bring to its goal, and why. */
    public record Leftover(String path, String reason) {}

    /**
     * The three states that a plan is made from, without the files that are the same in all of them.
     *
     * @param start what is to be taken back, if that is on record
     */
    private record Trees(Tree goal, Optional<Tree> start, Tree present) {}

    /** Snapshots the present, and changes nothing. Paths are from the project's top. */
    public UndoPlan plan(SessionSnapshots session, List<String> paths) throws IOException {
        List<String> named = paths.stream().map(Handle::name).toList();
        List<String> readOnly = session.readOnly().stream().map(Handle::name).toList();
        var after = Background.start(() -> session.after(store));
        Trees trees = trees(
                session.before(store),
                after.await(),
                Stream.concat(named.stream(), readOnly.stream()).toList());
        Tree before = trees.goal();
        Tree present = trees.present();
        for (String path : named) {
            if (before.at(path) == null && present.at(path) == null) {
                throw new Failure(Changes.shown(path)
                        + (Entry.is(before.nearest(path), Kind.LEFT_OUT)
                                ? " lies in a folder that snapshots leave out. See leave_out under [snapshots] in the settings."
                                : " is neither in the project nor in its snapshot."));
            }
            if (readOnly.stream().anyMatch(top -> Tree.isAtOrBelow(path, top) && present.at(top) != null)) {
                throw new Failure(Changes.shown(path)
                        + " was read-only for that session or hidden from it, so no undo changes it.");
            }
        }
        return trees.start().isPresent()
                ? UndoPlan.of(before, trees.start().get(), present, named, readOnly)
                : UndoPlan.of(before, present.withPartsOf(before, session.readOnly()), present, named, readOnly)
                        .withUnknownEnd();
    }

    /** For an undo that did not finish, whose snapshots are its start and its goal. */
    public UndoPlan planRest(SessionSnapshots undo) throws IOException {
        List<String> readOnly = undo.readOnly().stream().map(Handle::name).toList();
        Trees trees = trees(
                store.require(undo.id(), Store.Side.AFTER).movedTo(undo.project()),
                Optional.of(undo.before(store)),
                readOnly);
        UndoPlan rest = UndoPlan.of(trees.goal(), trees.start().orElseThrow(), trees.present(), List.of(), readOnly);
        // Its own first half may have left a folder open, or a place empty.
        var edits = new Changes(rest.later().all().stream()
                .filter(change -> change.to() != null && change.to().kind() != Kind.FOLDER)
                .toList());
        return new UndoPlan(rest.present(), rest.target(), rest.steps(), edits, rest.stay(), UndoPlan.Gaps.NONE, false);
    }

    /** Reads all the content that the plan, or a redo of it, relies on. */
    public void check(UndoPlan plan) throws IOException {
        try (Contents contents = store.contents()) {
            for (Changes.Change step : plan.steps().all()) {
                if (isDamaged(step.to(), contents)) {
                    throw new Failure("the stored copy of " + Changes.shown(step.path())
                            + " is damaged, so nothing was changed. Name other paths after `--` to undo those.");
                }
                if (isDamaged(step.from(), contents)) {
                    throw new Failure("the stored copy of the present " + Changes.shown(step.path())
                            + " is damaged, so nothing was changed. Run this again, which stores it anew.");
                }
            }
        }
    }

    /**
     * Saves both ends of the plan as the snapshots of a session with that id, and has its record written. Empty if the
     * disk has no room for that.
     */
    public <T> Optional<T> record(UndoPlan plan, String id, Lock.Query<T> writeRecord) throws IOException {
        var reserve = new Reserve(store.folder());
        try {
            var _ = reserve.spendingOn(() -> store.save(id, Store.Side.BEFORE, plan.present()));
            var _ = reserve.spendingOn(() -> store.save(id, Store.Side.AFTER, plan.target()));
            return Optional.of(reserve.spendingOn(writeRecord));
        } catch (IOException e) {
            store.remove(id);
            if (!Disk.isFull(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** What has come back may have filled the disk again. */
    public void recordEnd(Lock.Work writeRecord) throws IOException {
        var _ = new Reserve(store.folder()).spendingOn(() -> {
            writeRecord.run();
            return true;
        });
    }

    /** Goes on past a step that fails, and returns what is left. */
    public List<Leftover> carryOut(UndoPlan plan) throws IOException {
        try (var cursor = new Cursor(plan.target(), true);
                Contents contents = store.contents()) {
            return new Restoration(
                            plan,
                            new ProjectWriter(cursor, contents, plan.target().project()))
                    .run();
        }
    }

    /** Snapshots the present. The named paths have entries even if they are the same everywhere. */
    private Trees trees(StoredTree goal, Optional<StoredTree> start, List<String> named) throws IOException {
        var files = new HashSet<>(named);
        start.ifPresent(other -> files.addAll(goal.filesDifferingFrom(other)));
        Tree present = new Snapshotter(store, limits.forAnySize())
                .take(goal, Snapshotter.Occasion.BEFORE_UNDO)
                .listingAlso(files);
        Tree listed = goal.toCompareWith(present);
        listed.entries().forEach((path, entry) -> {
            if (entry.kind() == Kind.FILE) {
                files.add(path);
            }
        });
        return new Trees(listed, start.map(other -> other.listing(files)), present);
    }

    private static boolean isDamaged(@Nullable Entry entry, Contents contents) throws IOException {
        if (entry == null
                || entry.kind() != Kind.FILE
                || entry.isUnstored()
                || contents.read(entry, Hasher.Sink.NOWHERE)) {
            return false;
        }
        contents.markDamaged(entry.storedIn());
        return true;
    }
}
