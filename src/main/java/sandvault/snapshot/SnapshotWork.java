package sandvault.snapshot;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import sandvault.config.SnapshotLimits;
import sandvault.os.Failure;
import sandvault.os.FileId;
import sandvault.session.Journal;
import sandvault.vault.Host;

/** The snapshots before and after a session, as far as the user is told of them. */
public record SnapshotWork(Host host, SnapshotLimits limits, Budget budget) {
    private static final int MAX_LISTED = 100;

    /** The second is the paths that could not be read. */
    public record Start(Optional<FileId> projectId, List<String> unread) {}

    /** The last two are folders that snapshots leave out. */
    public record Outcome(
            Optional<FileId> projectId,
            int changed,
            List<String> runsOnHost,
            List<String> installed,
            List<String> deleted) {}

    /** Cleans away old snapshots at the end of a command, but not those of these sessions. */
    public static void cleanUp(Host host, SnapshotLimits limits, List<String> spared) {
        try {
            Set<String> kept = new Journal(host).live();
            kept.addAll(spared);
            new CleanUp(Store.folder(host), limits, kept).run(Budget.UNLIMITED, CleanUp.Extent.QUICK);
        } catch (IOException | Failure e) {
            // Nothing is lost, and the next session tries again.
        }
    }

    void cleanUp(CleanUp.Extent extent) throws IOException {
        new CleanUp(Store.folder(host), limits, new Journal(host).live()).run(budget, extent);
    }

    Start before(String session, Path project, Optional<LinkedRepository> linked) throws IOException {
        try (var store = new Store(host)) {
            List<String> unread = new Snapshotter(store, limits, budget).takeBefore(session, project, linked);
            return new Start(ProjectFolder.id(project), some(unread.stream()));
        }
    }

    Outcome after(String session, Path project, List<String> readOnly) throws IOException {
        Comparison found;
        try (var store = new Store(host)) {
            found = new Snapshotter(store, limits, budget)
                    .takeAfter(session, readOnly)
                    .markingWhatGitUses(project, host);
        }
        // git runs its own files without a question, so those come first.
        var runsOnHost = new ArrayList<String>();
        for (boolean ofGit : new boolean[] {true, false}) {
            for (Changes.Line line : found.lines()) {
                if (!line.runsOnHost().isEmpty() && line.path().contains(".git") == ofGit) {
                    runsOnHost.add(line.path());
                }
            }
        }
        runsOnHost.addAll(paths(found, LeftOutChange.What.EDITED));
        return new Outcome(
                ProjectFolder.id(project),
                found.lines().size(),
                some(runsOnHost.stream()),
                paths(found, LeftOutChange.What.INSTALLED),
                paths(found, LeftOutChange.What.DELETED));
    }

    private static List<String> paths(Comparison found, LeftOutChange.What what) {
        return some(
                found.leftOut().stream().filter(change -> change.what() == what).map(LeftOutChange::path));
    }

    private static List<String> some(Stream<String> paths) {
        return paths.limit(MAX_LISTED).toList();
    }
}
