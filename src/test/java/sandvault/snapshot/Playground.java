package sandvault.snapshot;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import sandvault.config.SnapshotLimits;
import sandvault.os.Digests;
import sandvault.os.Disk;
import sandvault.os.Lock;
import sandvault.os.Programs;

/** A project and a store in a temporary folder, with sessions as plain edits between two snapshots. */
final class Playground implements AutoCloseable {
    final Path top = Files.createTempDirectory("svt").toRealPath();
    final Path project = Files.createDirectory(top.resolve("project"));
    final Path store = top.resolve("store");

    SnapshotLimits limits = SnapshotLimits.USUAL;
    List<String> readOnly = List.of();

    /** What the last session's first snapshot said that it could not read. */
    List<String> unread = List.of();

    Playground() throws IOException {}

    /** Returns the session's id. */
    String session(Lock.Work edits) throws IOException {
        String id = UUID.randomUUID().toString();
        try (var open = new Store(store)) {
            var snapshotter = new Snapshotter(open, limits);
            unread =
                    snapshotter.takeBefore(id, project, LinkedRepository.of(project, folder -> folder.startsWith(top)));
            edits.run();
            snapshotter.takeAfter(id, readOnly);
        }
        // Snapshots are ordered by the millisecond.
        Programs.pause(2);
        return id;
    }

    String session(String script) throws IOException {
        return session(() -> sh(script));
    }

    record Outcome(String id, boolean recorded, UndoPlan plan, List<Undo.Leftover> left) {}

    /** Returns the id of the undo, which has to leave nothing. */
    String undo(String session, String... paths) throws IOException {
        Outcome outcome = undoAround(() -> {}, session, paths);
        if (!outcome.left().isEmpty()) {
            throw new AssertionError("the undo left " + outcome.left());
        }
        return outcome.id();
    }

    /** Does that work between the undo's snapshot and its first change. */
    Outcome undoAround(Lock.Work meanwhile, String session, String... paths) throws IOException {
        String id = UUID.randomUUID().toString();
        try (var open = new Store(store)) {
            var undo = new Undo(open, limits);
            UndoPlan plan = undo.plan(snapshotsOf(session), List.of(paths));
            undo.check(plan);
            boolean recorded = undo.record(plan, id, () -> true).isPresent();
            meanwhile.run();
            return new Outcome(id, recorded, plan, undo.carryOut(plan));
        }
    }

    SessionSnapshots snapshotsOf(String session) {
        return new SessionSnapshots(session, project, readOnly);
    }

    List<String> lines(String session) throws IOException {
        try (var open = new Store(store)) {
            return Patch.of(open, snapshotsOf(session), limits, () -> {}).comparison().lines().stream()
                    .map(line -> (line.word() + " " + line.path()
                            + (line.runsOnHost().isEmpty() ? "" : " !")))
                    .toList();
        }
    }

    List<String> leftOut(String session) throws IOException {
        try (var open = new Store(store)) {
            return Patch.of(open, snapshotsOf(session), limits, () -> {}).comparison().leftOut().stream()
                    .map(change -> change.what() + " " + change.path())
                    .toList();
        }
    }

    String sh(String script) throws IOException {
        return Programs.check(
                "sh",
                "-ec",
                "cd \"$0\"; git() { command git -c user.name=Test -c user.email=test@example.com \"$@\"; }; " + script,
                project.toString());
    }

    /** All that an undo has to bring back, read without the product. */
    Map<String, String> state() throws IOException {
        var state = new TreeMap<String, String>();
        if (Files.exists(project, NOFOLLOW_LINKS)) {
            try (var paths = Files.walk(project)) {
                for (Path path : paths.toList()) {
                    state.put(
                            project.relativize(path).toString(),
                            Files.isSymbolicLink(path)
                                    ? "-> " + Files.readSymbolicLink(path)
                                    : PosixFilePermissions.toString(Files.getPosixFilePermissions(path))
                                            + (Files.isRegularFile(path)
                                                    ? HexFormat.of()
                                                            .formatHex(Digests.sha256()
                                                                    .digest(Files.readAllBytes(path)))
                                                    : "/"));
                }
            }
        }
        return state;
    }

    @Override
    public void close() throws IOException {
        Disk.deleteTree(top);
    }
}
