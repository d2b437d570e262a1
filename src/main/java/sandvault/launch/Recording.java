package sandvault.launch;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import sandvault.network.Traffic;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.session.Journal;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;
import sandvault.snapshot.SessionSnapshotter;
import sandvault.snapshot.SnapshotWork;

/** One record while its session runs, with the two snapshots of its project if it has one. */
final class Recording implements Closeable {
    private static final int MAX_NAMED = 5;

    private final SessionSnapshotter snapshotter;
    private final Reporter reporter;
    private final Journal journal;
    private final Closeable live;
    private SessionRecord record;

    Recording(SessionSnapshotter snapshotter, Reporter reporter, SessionRecord record) throws IOException {
        this.snapshotter = snapshotter;
        this.reporter = reporter;
        this.record = record;
        journal = new Journal(snapshotter.context().host());
        live = journal.begin(record);
    }

    SessionRecord record() {
        return record;
    }

    /** Returns whether the record was written. A write that fails is made up for at the end. */
    boolean update(SessionRecord newer) {
        record = newer;
        try {
            journal.write(record);
            return true;
        } catch (IOException fullDisk) {
            // The snapshot after the session frees some room.
            return false;
        }
    }

    void markNeverRan() {
        record = record.with(Field.NEVER_RAN, true);
    }

    void awaitSnapshot(FirstSnapshot snapshot, Reporter notices) throws IOException {
        Path project = snapshot.project();
        SnapshotWork.Start taken = snapshot.work().await();
        SessionRecord withProject = record.with(Field.PROJECT, project).withProjectId(taken.projectId());
        // Without this record no undo would find the snapshot.
        journal.write(withProject);
        record = withProject;
        if (!taken.unread().isEmpty()) {
            notices.notice("the snapshot lacks what you cannot read, so an undo leaves that alone: "
                    + Text.some(taken.unread(), MAX_NAMED));
        }
    }

    /** Takes the second snapshot, and tells the user what has changed. */
    void finish(int status, Traffic traffic, Supplier<List<String>> messages) {
        List<String> replaced = record.replaced().stream().map(Path::toString).toList();
        record = record.withTraffic(traffic.reached(), traffic.refusals())
                .withAll(Field.GITHUB, traffic.writes().lines())
                .withAll(Field.REPLACED, replaced)
                .with(Field.STATUS, status);
        Optional<Path> project = record.path(Field.PROJECT);
        if (project.isPresent()) {
            update(record);
            compare(project.get());
        }
        record = record.ended(status).withAll(Field.MESSAGES, messages.get());
        try {
            journal.write(record);
        } catch (IOException e) {
            reporter.notice(
                    "cannot write the session's record: " + Failure.of(e).text());
        }
    }

    @Override
    public void close() throws IOException {
        live.close();
    }

    private void compare(Path project) {
        String id = record.shortId();

        try {
            SnapshotWork.Outcome outcome = snapshotter.after(record.id(), project, record.readOnly());
            record = record.withProjectId(outcome.projectId())
                    .with(Field.CHANGED, outcome.changed())
                    .withAll(Field.RUNS_ON_HOST, outcome.runsOnHost());
            if (!outcome.runsOnHost().isEmpty()) {
                reporter.notice("warning: the session changed what can run on the host, as you: "
                        + Text.some(outcome.runsOnHost(), MAX_NAMED));
            }
            if (!outcome.installed().isEmpty()) {
                reporter.notice("the session installed programs in " + Text.some(outcome.installed(), MAX_NAMED)
                        + ". On the host they would run as you.");
            }
            if (!outcome.deleted().isEmpty()) {
                reporter.notice("the session moved or deleted " + Text.some(outcome.deleted(), MAX_NAMED)
                        + ", which snapshots leave out, so no undo brings that back.");
            }
            if (outcome.changed() > 0) {
                reporter.notice(Text.count(outcome.changed(), "file") + " changed"
                        + (record.text(Field.PART_OF).isPresent() ? " in " + Text.oneLine(project) : "")
                        + ". `sv diff " + id + "` shows that, and `sv undo " + id + "` takes it back.");
            }
        } catch (Failure | IOException failure) {
            reporter.notice("warning: cannot tell what the session changed, or whether that can run on the host: "
                    + failure.getMessage() + " The snapshot from before it is kept for `sv undo " + id + "`.");
        }
    }
}
