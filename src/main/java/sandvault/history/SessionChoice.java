package sandvault.history;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import sandvault.git.ReusedNames;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.FileId;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;
import sandvault.session.VaultContext;
import sandvault.snapshot.MovedProjects;
import sandvault.snapshot.Tree;
import sandvault.vault.SessionDirectory;

/** Which session {@code sv undo} and {@code sv diff} mean. Its record names the project where that is now. */
public record SessionChoice(VaultContext context, History history, Optional<String> typedId, Reporter reporter) {
    private static final int MAX_NAMED = 10;

    /** The one that the command names, or else the last with a snapshot of the project around the current folder. */
    public SessionRecord session() throws IOException {
        return isNamed() ? located(named(typedId.orElseThrow())) : latest();
    }

    public boolean isNamed() {
        return typedId.isPresent();
    }

    /**
     * For an undo of those paths, from the project's top. If the last undo was of other paths, the user is taking the
     * same session back piece by piece, and does not mean that undo.
     */
    public SessionRecord forPaths(SessionRecord chosen, List<String> paths) {
        if (isNamed() || covers(chosen, paths)) {
            return chosen;
        }
        return undoneBy(chosen)
                .map(undone -> forPaths(undone, paths))
                .orElseThrow(() ->
                        tooOld(SessionDirectory.shortId(chosen.all(Field.UNDOES).getFirst())));
    }

    /** Empty unless the record is that of an undo, and the session that it took back still has its snapshot. */
    public Optional<SessionRecord> undoneBy(SessionRecord undo) {
        return undo.text(Field.UNDOES)
                .flatMap(id -> history.records().stream()
                        .filter(record -> record.id().equals(id))
                        .findFirst())
                .filter(this::hasSnapshot)
                .map(undone -> undone.movedTo(project(undo)));
    }

    /** Its id and, if it is an undo, that of the session which it took back, and so on. */
    public List<String> withThoseUndone(SessionRecord session) {
        var ids = new ArrayList<>(List.of(session.id()));
        undoneBy(session).ifPresent(undone -> ids.addAll(withThoseUndone(undone)));
        return ids;
    }

    /** The repository around the current folder, if that is only a part of the session's project. */
    Optional<Path> repositoryWithin(SessionRecord session) {
        for (Path folder = history.here();
                folder.startsWith(project(session)) && !folder.equals(project(session));
                folder = Disk.parent(folder)) {
            if (Files.exists(folder.resolve(".git"), NOFOLLOW_LINKS)) {
                return Optional.of(folder);
            }
        }
        return Optional.empty();
    }

    /** The sessions that have run in the project after the one that was chosen for want of an id, the latest first. */
    public List<SessionRecord> passedOver(SessionRecord chosen) {
        if (isNamed()) {
            return List.of();
        }
        Path recorded = project(history.named(chosen.id()));
        return history.ofAllVaults().stream()
                .takeWhile(record -> !record.id().equals(chosen.id()))
                .filter(record -> (record.isIn(project(chosen)) || record.isIn(recorded))
                        && !record.isUndo()
                        && !record.neverRan()
                        && !record.runningId().equals(chosen.runningId()))
                .toList();
    }

    /** A sentence for one of {@link #passedOver}. */
    public String describe(SessionRecord later) {
        return "Session " + later.shortId() + " (" + later.text(Field.COMMAND).orElse("") + ") ran here later"
                + (history.undoable().contains(later.id())
                        ? ", with a snapshot of " + later.text(Field.PROJECT).orElse("its own") + "."
                        : " and has no snapshot, so what it changed cannot be undone.");
    }

    /** Whether another folder has the name of its project now. */
    static boolean hasOtherFolder(SessionRecord record) {
        return Files.isDirectory(project(record), NOFOLLOW_LINKS)
                && record.projectId()
                        .filter(id -> id.isUnique() && !id.isAt(project(record)))
                        .isPresent();
    }

    /** A sentence, if the record is that of an undo. */
    public static Optional<String> describeUndo(SessionRecord record) {
        return record.text(Field.UNDOES)
                .map(undone -> "Session " + record.shortId() + " is itself an undo, of session "
                        + SessionDirectory.shortId(undone) + ".");
    }

    public static Path project(SessionRecord record) {
        return record.path(Field.PROJECT).orElseThrow();
    }

    /** An undo of no path covers what the one that it takes back did. */
    private boolean covers(SessionRecord record, List<String> paths) {
        List<String> undoes = record.all(Field.UNDOES);
        if (undoes.size() > 1) {
            return paths.stream().allMatch(path -> Tree.isInAny(path, undoes.subList(1, undoes.size())));
        }
        return history.records().stream()
                .filter(undone -> undoes.contains(undone.id()))
                .allMatch(undone -> covers(undone, paths));
    }

    private SessionRecord named(String word) {
        if (!word.matches("[0-9a-f-]+")) {
            throw new Failure(word + " is no session's id. `sv log` lists them, and paths follow `--`.");
        }
        SessionRecord record = history.named(word);
        if (!hasSnapshot(record)) {
            throw withoutSnapshot(record);
        }
        return record;
    }

    private static Failure withoutSnapshot(SessionRecord record) {
        if (record.neverRan()) {
            return new Failure("session " + record.shortId() + " ended before anything ran, so it changed nothing.");
        }
        if (record.path(Field.PROJECT).isPresent()) {
            return tooOld(record.shortId());
        }
        return new Failure("session " + record.shortId() + " has no snapshot."
                + (record.all(Field.COMMAND).contains("shell") ? " A shell gets one with --snapshot." : ""));
    }

    private static Failure tooOld(String id) {
        return new Failure("session " + id + " is too old: its snapshot has been cleaned away.");
    }

    private boolean hasSnapshot(SessionRecord record) {
        return history.undoable().contains(record.id())
                && record.path(Field.PROJECT).isPresent();
    }

    private SessionRecord latest() throws IOException {
        Path here = history.here();
        var byProject = new LinkedHashMap<Path, SessionRecord>();
        var movedAway = new ArrayList<Path>();
        for (SessionRecord record : history.records()) {
            if (!hasSnapshot(record) || !mayBeFor(here, record)) {
                continue;
            }
            SessionRecord located = located(record);
            boolean holdsHere = here.startsWith(project(located));
            if (holdsHere && byProject.isEmpty()) {
                return located;
            }
            if (holdsHere || !here.startsWith(project(record))) {
                byProject.putIfAbsent(project(located), located);
            } else {
                movedAway.add(project(located));
            }
        }
        if (byProject.isEmpty()) {
            throw new Failure("no session has a snapshot of " + here + ". "
                    + (movedAway.isEmpty()
                            ? whyNoneIsOf(here)
                            : "The project that was here has been moved to " + movedAway.getFirst() + "."));
        }
        return chooseAmong(List.copyOf(byProject.values()));
    }

    private String whyNoneIsOf(Path here) {
        return history.records().stream()
                .filter(record ->
                        record.path(Field.PROJECT).filter(here::startsWith).isPresent())
                .findFirst()
                .map(record -> "That of session " + record.shortId() + " has been cleaned away.")
                .orElse("Name one of those that `sv log` lists.");
    }

    private static boolean mayBeFor(Path here, SessionRecord record) {
        return here.startsWith(project(record))
                || record.path(Field.CALLED_FROM).equals(Optional.of(here))
                || record.projectId()
                        .flatMap(id -> MovedProjects.around(here, id))
                        .isPresent();
    }

    /** For the last sessions of the projects that were started from the current folder, the latest first. */
    private SessionRecord chooseAmong(List<SessionRecord> sessions) throws IOException {
        SessionRecord latest = sessions.getFirst();
        List<SessionRecord> present = sessions.stream()
                .filter(record -> record.equals(latest) || Files.isDirectory(project(record), NOFOLLOW_LINKS))
                .toList();
        if (present.size() == 1) {
            return latest;
        }
        String list = Text.some(
                present.stream()
                        .map(record -> record.shortId() + " in " + Text.oneLine(project(record)))
                        .toList(),
                MAX_NAMED);
        List<Path> clones = new ReusedNames(context).clonesBeside(project(latest));
        if (clones.stream().anyMatch(project(latest)::startsWith)) {
            throw new Failure(
                    "the sessions that were started from here worked in several places. Name one: " + list + ".");
        }
        reporter.notice("the sessions that were started from here worked in several places, and this is the first of: "
                + list + ".");
        return latest;
    }

    /** A project that is not found counts as deleted, or as replaced by the folder that has its name now. */
    private SessionRecord located(SessionRecord record) throws IOException {
        Path recorded = project(record);
        FileId id = record.projectId().orElse(null);
        if (id == null || id.isAt(recorded)) {
            return record;
        }
        var places = new LinkedHashSet<>(List.of(Disk.parent(recorded)));
        context.vaults().all().forEach(vault -> places.add(vault.workspace()));
        return MovedProjects.around(history.here(), id)
                .or(() -> MovedProjects.below(List.copyOf(places), id))
                .map(record::movedTo)
                .orElse(record);
    }
}
