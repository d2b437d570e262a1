package sandvault.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import sandvault.git.CommitUndo;
import sandvault.history.History;
import sandvault.history.SessionChoice;
import sandvault.os.Failure;
import sandvault.os.Json;
import sandvault.os.Text;
import sandvault.policy.PolicyText;
import sandvault.session.HiddenPaths;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;
import sandvault.snapshot.Changes;
import sandvault.snapshot.LinkedRepository;
import sandvault.snapshot.Undo;
import sandvault.snapshot.UndoPlan;

/** Says what an undo will do, whose work besides the session's that touches, and how it went. */
record UndoReport(Invocation invocation, History history, SessionRecord session, UndoPlan plan, CommitUndo commits) {
    private static final int MAX_SHOWN = 50;

    boolean changesAnything() {
        return !plan.steps().all().isEmpty() || !commits.steps().isEmpty();
    }

    /** It is given the sentences of {@link UndoDoubts}. */
    void show(boolean finishing, List<String> doubts) throws IOException {
        List<Changes.Line> steps = steps();
        // With no end to compare with, any step may be at the user's own work.
        boolean endless = plan.endIsUnknown();
        var warnings = new ArrayList<>(doubts);
        SessionChoice.describeUndo(session)
                .filter(_ -> !finishing)
                .ifPresent(sentence ->
                        warnings.add(sentence + " So this is a redo: it brings back what that undo took away."));
        if (!plan.gaps().editedPrograms().isEmpty()) {
            warnings.add("These programs keep the session's edits, as snapshots leave their folders out: "
                    + Text.some(plan.gaps().editedPrograms(), MAX_SHOWN) + ". Install them again.");
        }
        warnings.addAll(ofLinkedRepository());
        warnings.addAll(commits.warnings());
        warnings.addAll(ofSecrets());
        if (!plan.steps().all().isEmpty() && !finishing) {
            warnings.addAll(warnings(endless));
        }
        Path project = plan.target().project();
        String heading = !changesAnything()
                ? "There is nothing to undo of session " + session.shortId() + ". " + whereElseToLook()
                : (finishing ? "To finish the last undo" : "To undo session " + session.shortId()) + " in " + project
                        + ":";
        invocation.report(
                () -> heading + "\n"
                        + DiffCommand.text(steps, endless ? Integer.MAX_VALUE : MAX_SHOWN)
                        + DiffCommand.text(
                                lines(
                                        "git",
                                        commits.steps().stream()
                                                .map(step -> step.text(project))
                                                .toList()),
                                Integer.MAX_VALUE)
                        + section(
                                "These have changed since the session ended, and go back too:",
                                plan.later().lines(),
                                Integer.MAX_VALUE)
                        + section("These have changed since too, and stay as they are:", staying(), MAX_SHOWN)
                        + section(
                                "These cannot be read, or could not be when the snapshot was taken, so they stay, with the folders above them:",
                                lines("kept", plan.unread()),
                                MAX_SHOWN)
                        + section(
                                "These were moved or deleted, and do not come back, as snapshots leave them out:",
                                lines("lost", plan.gaps().leftOut()),
                                MAX_SHOWN)
                        + section(
                                "These do not come back, as the snapshot could not read them or had no room:",
                                lines("lost", plan.gaps().unsaved()),
                                MAX_SHOWN)
                        + section(
                                "The disk has no room to keep these for a redo, so their present content is lost for good:",
                                lines("discard", plan.notKept()),
                                Integer.MAX_VALUE)
                        + warnings.stream().map(warning -> warning + "\n").collect(Collectors.joining()),
                () -> Json.object(
                        "steps",
                        actions(steps),
                        "refs",
                        commits.steps().stream()
                                .map(step -> Json.object(
                                        "repository",
                                        step.repository().toString(),
                                        "ref",
                                        step.ref(),
                                        "from",
                                        step.from(),
                                        "to",
                                        step.to()))
                                .toList(),
                        "changed_since",
                        DiffCommand.objects(plan.later().lines()),
                        "stay",
                        DiffCommand.objects(staying()),
                        "unread",
                        plan.unread(),
                        "lost",
                        plan.gaps().leftOut(),
                        "not_in_snapshot",
                        plan.gaps().unsaved(),
                        "not_kept",
                        plan.notKept(),
                        "warnings",
                        warnings));
    }

    /** Names every path, as the plan may have shown only the first of them. */
    void warnOfNoRecord() {
        invocation
                .console()
                .notice("the disk is too full to record this undo, so the present state of these is lost for good:\n"
                        + DiffCommand.text(steps(), Integer.MAX_VALUE).stripTrailing());
    }

    /**
     * Fails if the undo left something.
     *
     * @param undo its record, if the disk had room for one
     * @param earlier the attempts at the same undo before it, the latest first
     */
    void showOutcome(Optional<SessionRecord> undo, List<SessionRecord> earlier, List<Undo.Leftover> left) {
        if (undo.isPresent() && !earlier.isEmpty() && !plan.later().lines().isEmpty()) {
            invocation
                    .console()
                    .notice("`sv undo " + undo.get().shortId()
                            + " -- PATH` brings back what had changed since the attempt before.");
        }
        Optional<String> redo =
                undo.map(record -> "`sv undo " + (earlier.isEmpty() ? record : earlier.getLast()).shortId() + "`");
        if (!left.isEmpty()) {
            throw new Failure("the undo is not complete. These are left as they were:\n" + describe(left)
                    + "`sv undo` tries them again"
                    + redo.map(command -> ", and " + command + " takes back what was done.")
                            .orElse("."));
        }
        String redone = plan.notKept().isEmpty() ? " brings it back." : " brings back what was kept.";
        invocation
                .console()
                .notice((plan.isComplete() ? "undone." : "undone, except for what is named above.")
                        + redo.map(command -> " " + command + redone).orElse(""));
    }

    private static String describe(List<Undo.Leftover> left) {
        return left.stream()
                        .limit(MAX_SHOWN)
                        .map(one -> "  " + one.path() + ": " + one.reason() + "\n")
                        .collect(Collectors.joining())
                + (left.size() > MAX_SHOWN ? "  and " + (left.size() - MAX_SHOWN) + " more\n" : "");
    }

    private List<Changes.Line> steps() {
        return plan.steps().lines().stream()
                .map(line -> new Changes.Line(line.word().equals("deleted") ? "remove" : "restore", line.path(), ""))
                .toList();
    }

    /** A session that changed nothing is still the last one. */
    private String whereElseToLook() {
        return history.records().stream()
                .dropWhile(other -> !other.id().equals(session.id()))
                .filter(other -> other.number(Field.CHANGED).orElse(0L) > 0
                        && other.all(Field.PROJECT).equals(session.all(Field.PROJECT)))
                .findFirst()
                .filter(other -> !other.id().equals(session.id()))
                .map(other -> "The last one that changed files here is " + other.shortId()
                        + (history.undoable().contains(other.id()) ? "." : ", whose snapshot has been cleaned away."))
                .orElse("`sv log` lists the others.");
    }

    /** They are not spared, or a session could keep a file from an undo by giving it a secret's name. */
    private List<String> ofSecrets() throws IOException {
        Path project = plan.target().project();
        List<Path> hidden;
        try {
            hidden = invocation.context().vault().scope().project().isEmpty()
                    ? List.of()
                    : new HiddenPaths(invocation.context()).around(List.of(project));
        } catch (Failure nothingStartsThere) {
            // An undo may be what mends that.
            return List.of();
        }
        List<String> secrets = plan.changedPaths().stream()
                .filter(path -> hidden.stream().anyMatch(secret -> (project + "/" + path).equals(secret.toString())))
                .toList();
        return secrets.isEmpty()
                ? List.of()
                : List.of("These count as secrets now, but were not hidden from that session, so they go back too: "
                        + Text.some(secrets, MAX_SHOWN) + ".");
    }

    /** sv itself changes a project's .git after the session, when it brings the commits. */
    private List<Changes.Line> staying() {
        boolean hadPrivateGit = hadPrivateGit();
        return plan.stay().lines().stream()
                .filter(line -> !hadPrivateGit || !("/" + line.path()).endsWith("/.git/"))
                .toList();
    }

    private boolean hadPrivateGit() {
        return session.isUndo()
                ? !commits.steps().isEmpty()
                : session.all(Field.POLICY).stream()
                        .anyMatch(text -> !PolicyText.parse(text).privateGit().isEmpty());
    }

    private List<String> ofLinkedRepository() {
        if (plan.gaps().repository() && !hadPrivateGit()) {
            return List.of(
                    "The repository that .git points to cannot be taken back in full, so the session's commits may stay. See `git reflog`.");
        }
        return plan
                .changedRepository()
                .map(linked -> linked.isOfWorktree()
                        ? "This is a linked worktree: its HEAD, index and branch in " + linked.folder()
                                + " go back. Other branches, tags and stashes stay as they are."
                        : "Here .git stands for " + linked.folder() + ", which goes back as a whole.")
                .stream()
                .toList();
    }

    private List<String> warnings(boolean endless) {
        var warnings = new ArrayList<String>();
        Path project = plan.target().project();
        Path recorded = SessionChoice.project(history.named(session.id()));
        if (!recorded.equals(project)) {
            warnings.add("The project has been moved there from " + recorded + ".");
        } else if (session.projectId().filter(id -> !id.isAt(project)).isPresent()) {
            warnings.add(
                    "The folder that the session worked in is no longer there. If you have moved it, run this in its new place instead.");
        }
        if (endless) {
            warnings.add(
                    "The session has no end on record, so this takes back all that has changed since it started, your own work too.");
        }
        if (plan.later().lines().stream().anyMatch(line -> line.path().endsWith(".git/"))) {
            warnings.add(
                    plan.changedRepository()
                                    .filter(LinkedRepository::isOfWorktree)
                                    .isPresent()
                            ? "Commits made on that branch since the session leave it."
                            : "The repository goes back as a whole, so commits made since the session leave it.");
        }
        if (!plan.droppedWorktrees().isEmpty()) {
            warnings.add("git will stop working in these linked worktrees, which are newer than the snapshot: "
                    + Text.some(plan.droppedWorktrees(), MAX_SHOWN) + ". Their files outside the project stay.");
        }
        for (SessionRecord other : history.ofAllVaults()) {
            if (!other.runningId().equals(session.runningId()) && ranBeside(other)) {
                warnings.add("Session " + other.shortId()
                        + " ran here at the same time, and what it changed meanwhile goes back too.");
            }
            if (mayBeAtWork(other)) {
                warnings.add("Session " + other.shortId() + " is running, and may have moved into this project.");
            }
        }
        return warnings;
    }

    /** One that started in the project stops the undo. Where the others have gone since, the host cannot see. */
    private boolean mayBeAtWork(SessionRecord other) {
        return history.state(other) == History.State.RUNNING
                && other.all(Field.VAULT).equals(session.all(Field.VAULT))
                && (other.all(Field.COMMAND).contains(History.LOGIN)
                        || other.path(Field.FOLDER)
                                .filter(plan.target().project()::startsWith)
                                .isPresent());
    }

    private boolean ranBeside(SessionRecord other) {
        return other.isIn(plan.target().project())
                && other.number(Field.STARTED).orElse(0L)
                        < session.number(Field.ENDED).orElse(0L)
                && session.number(Field.STARTED).orElse(0L)
                        < other.number(Field.ENDED).orElse(0L)
                && !other.isUndo();
    }

    private static List<Map<String, Object>> actions(List<Changes.Line> steps) {
        return steps.stream()
                .map(line -> Json.object("path", line.path(), "action", line.word()))
                .toList();
    }

    private static List<Changes.Line> lines(String word, List<String> paths) {
        return paths.stream().map(path -> new Changes.Line(word, path, "")).toList();
    }

    private static String section(String heading, List<Changes.Line> lines, int most) {
        return lines.isEmpty() ? "" : heading + "\n" + DiffCommand.text(lines, most);
    }
}
