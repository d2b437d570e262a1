package sandvault.snapshot;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sandvault.config.SnapshotLimits;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Handle;
import sandvault.os.Lock;
import sandvault.snapshot.Entry.Kind;

/** Takes a project back: plans that, checks and records the plan, and carries it out. */
public record Undo(Store store, SnapshotLimits limits) {
    /** A path that an undo did not bring to its goal, and why. */
    public record Leftover(String path, String reason) {}

    /** Snapshots the present, and changes nothing. Paths are from the project's top. */
    public UndoPlan plan(SessionSnapshots session, List<String> paths) throws IOException {
        Tree before = session.before(store);
        List<String> named = paths.stream().map(Handle::name).toList();
        List<String> readOnly = session.readOnly().stream().map(Handle::name).toList();
        Tree present = present(before);
        for (String path : named) {
            if (before.at(path) == null && present.at(path) == null) {
                throw new Failure(Changes.shown(path)
                        + (Entry.is(before.nearest(path), Kind.LEFT_OUT)
                                ? " lies in a folder that snapshots leave out. See leave_out under [snapshots] in the settings."
                                : " is neither in the project nor in its snapshot."));
            }
            if (readOnly.stream().anyMatch(top -> Tree.isAtOrBelow(path, top) && present.at(top) != null)) {
                throw new Failure(Changes.shown(path) + " was read-only for that session, so no undo changes it.");
            }
        }
        Optional<Tree> after = session.after(store);
        return after.isPresent()
                ? UndoPlan.of(before, after.get(), present, named, readOnly)
                : UndoPlan.of(before, present.withPartsOf(before, session.readOnly()), present, named, readOnly)
                        .withUnknownEnd();
    }

    /** For an undo that did not finish, whose snapshots are its start and its goal. */
    public UndoPlan planRest(SessionSnapshots undo) throws IOException {
        Tree goal = store.require(undo.id(), Store.Side.AFTER).movedTo(undo.project());
        UndoPlan rest = UndoPlan.of(
                goal,
                undo.before(store),
                present(goal),
                List.of(),
                undo.readOnly().stream().map(Handle::name).toList());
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

    private Tree present(Tree reference) throws IOException {
        return new Snapshotter(store, limits.forAnySize()).take(reference, Snapshotter.Occasion.BEFORE_UNDO);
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
