package sandvault.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sandvault.network.Traffic;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.policy.Policy;
import sandvault.policy.PolicyText;
import sandvault.session.SessionIds;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;
import sandvault.snapshot.ProjectFolder;
import sandvault.snapshot.SessionSnapshotter;

/** The folders of which one session has a snapshot, each on a record. The {@link Recorder}'s lock guards it. */
final class SnapshotsOfSession {
    /** The session itself names these, and each takes time and room on the host. */
    private static final int MAX_PROJECTS = 10;

    private final SessionSnapshotter snapshotter;
    private final Traffic traffic;
    private final Reporter reporter;
    /** In the order in which they got their snapshots. */
    private final List<Recording> recordings = new ArrayList<>();
    /** With the folders for which that failed. */
    private final Set<Path> tried = new HashSet<>();

    SnapshotsOfSession(SessionSnapshotter snapshotter, Traffic traffic, Reporter reporter) {
        this.snapshotter = snapshotter;
        this.traffic = traffic;
        this.reporter = reporter;
    }

    /** Whether a snapshot holds it, or the user has been told that none does. */
    boolean isSettled(Path project) {
        for (Recording recording : recordings) {
            if (project.startsWith(recording.record().path(Field.PROJECT).orElseThrow())) {
                return true;
            }
        }
        return tried.contains(project);
    }

    /** Puts a snapshot that has been begun on that record. */
    void await(FirstSnapshot snapshot, Recording recording, Reporter notices) throws IOException {
        tried.add(snapshot.project());
        recording.awaitSnapshot(snapshot, notices);
        recordings.add(recording);
    }

    /** The project that the session started in goes on the session's own record, and any other on a record of its own. */
    void take(Recording own, String command, Path project, Reporter notices) throws IOException {
        if (tried.size() == MAX_PROJECTS) {
            throw new Failure("one session gets snapshots of at most " + MAX_PROJECTS + " projects.");
        }
        tried.add(project);
        SessionRecord record = own.record();
        Policy policy = PolicyText.parse(record.text(Field.POLICY).orElseThrow());
        if (record.path(Field.PROJECT).isEmpty()
                && ProjectFolder.around(
                                record.path(Field.FOLDER).orElseThrow(),
                                snapshotter.context().vault())
                        .equals(Optional.of(project))) {
            await(FirstSnapshot.begin(snapshotter, record.id(), project, policy), own, notices);
            return;
        }
        SessionRecord part = SessionRecord.starting(SessionIds.create())
                .with(Field.PART_OF, record.id())
                .with(Field.COMMAND, command)
                .with(Field.FOLDER, project);
        for (Field field : List.of(Field.VAULT, Field.CALLED_FROM, Field.TRANSPORT, Field.POLICY, Field.FINGERPRINTS)) {
            part = part.withAll(field, record.all(field));
        }
        var further = new Recording(snapshotter, reporter, part);
        try {
            await(FirstSnapshot.begin(snapshotter, part.id(), project, policy), further, notices);
        } catch (Failure | IOException failure) {
            further.finish(1, traffic, List::of);
            further.close();
            throw failure;
        }
    }

    /** A bare undo takes the record that ended last. Where projects overlap, the earliest snapshot takes the most back. */
    List<Recording> inOrderOfEnding(Recording own) {
        var all = new LinkedHashSet<>(recordings.reversed());
        all.add(own);
        return List.copyOf(all);
    }
}
