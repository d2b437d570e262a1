package sandvault.cli;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.config.SnapshotLimits;
import sandvault.git.CommitUndo;
import sandvault.git.PrivateGit;
import sandvault.git.ReusedNames;
import sandvault.history.History;
import sandvault.history.SessionChoice;
import sandvault.history.UndoAttempts;
import sandvault.history.UndoDoubts;
import sandvault.os.Failure;
import sandvault.session.Journal;
import sandvault.session.SessionIds;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;
import sandvault.snapshot.ProjectFolder;
import sandvault.snapshot.SessionSnapshots;
import sandvault.snapshot.SnapshotWork;
import sandvault.snapshot.Store;
import sandvault.snapshot.Undo;
import sandvault.snapshot.UndoPlan;
import sandvault.vault.Project;
import sandvault.vault.Projects;

/** An undo is a session of its own: its snapshots are the present and the goal, so it can be finished and undone. */
final class UndoCommand {
    private final Invocation invocation;
    private final History history;
    private final SessionChoice choice;
    private final UndoAttempts attempts;
    private final Journal journal;

    /**
     * What the command is to take back.
     *
     * @param undoes a session's id, and then the paths that were named
     * @param unfinished the latest attempt at this same undo, if it did not reach its goal
     */
    private record Goal(SessionRecord session, List<String> undoes, Optional<SessionRecord> unfinished) {
        Path project() {
            return SessionChoice.project(session);
        }

        List<String> paths() {
            return undoes.subList(1, undoes.size());
        }

        UndoPlan plan(Undo undo) throws IOException {
            var snapshots = new SessionSnapshots(unfinished.orElse(session).id(), project(), session.readOnly());
            return unfinished.isPresent() ? undo.planRest(snapshots) : undo.plan(snapshots, paths());
        }
    }

    private record Planned(Goal goal, UndoPlan plan) {}

    UndoCommand(Invocation invocation) throws IOException {
        this.invocation = invocation;
        history = invocation.history();
        choice = invocation.sessionChoice(history);
        attempts = new UndoAttempts(history);
        journal = new Journal(invocation.context().host());
    }

    int run() throws IOException {
        Goal goal = goal();
        SnapshotLimits limits = invocation.context().settings().snapshots();
        try (var store = new Store(invocation.context().host())) {
            if (!store.claimForUndo(goal.project())) {
                throw new Failure("another undo is running or waiting for an answer in " + goal.project()
                        + ", so nothing was changed.");
            }
            // A crashed session's commits have to reach the repository before they can be taken back.
            Optional<PrivateGit> privateGit = privateGitOf(goal);
            var undo = new Undo(store, limits);
            Planned planned = plan(undo, goal);
            goal = planned.goal();
            UndoPlan plan = planned.plan();

            var commits =
                    new CommitUndo(sessionOfCommits(goal), goal.project(), invocation.context(), invocation.console());
            var report = new UndoReport(invocation, history, goal.session(), plan, commits);
            show(goal, report);
            if (report.changesAnything()) {
                try (var _ = invocation.console().progress("checking the stored files", Duration.ofSeconds(1))) {
                    undo.check(plan);
                }
                confirm("Do that?", undo, goal, plan);
                carryOut(undo, goal, report);
                if (privateGit.isPresent()) {
                    privateGit.get().markUndone();
                }
            }
        }
        if (goal.unfinished().isPresent()) {
            attempts.finish(goal.undoes(), journal);
        }
        // The undo's own snapshots are the newest now, but the user may be taking the session back piece by piece.
        SnapshotWork.cleanUp(invocation.context().host(), limits, choice.withThoseUndone(goal.session()));
        return 0;
    }

    /** Where an interrupted undo is finished, the goal's session is that undo, and the commits are still the first session's. */
    private Optional<String> sessionOfCommits(Goal goal) {
        return history.ofAllVaults().stream()
                .filter(record -> goal.paths().isEmpty()
                        && record.id().equals(goal.undoes().getFirst()))
                .map(SessionRecord::sessionId)
                .findFirst();
    }

    private Optional<PrivateGit> privateGitOf(Goal goal) throws IOException {
        Optional<Project> project = new Projects(invocation.context().vault())
                .around(goal.project())
                .filter(_ -> goal.paths().isEmpty());
        return project.isEmpty() ? Optional.empty() : new ProjectCommits(invocation, project.get()).bringLeftovers();
    }

    private Goal goal() throws IOException {
        SessionRecord latest = choice.session();
        Path project = SessionChoice.project(latest);
        refuseLive(history, project);
        List<String> paths = paths(history.here(), project);
        if (!choice.isNamed() && attempts.isUnfinished(latest)) {
            List<String> undoes = latest.all(Field.UNDOES);
            if (paths.isEmpty() || paths.equals(undoes.subList(1, undoes.size()))) {
                return new Goal(latest, undoes, Optional.of(latest));
            }
            if (attempts.wasInterrupted(latest)) {
                throw new Failure("the last undo here was interrupted. Run `sv undo` with no path to finish it.");
            }
        }
        return goal(choice.forPaths(latest, paths), paths);
    }

    private Goal goal(SessionRecord session, List<String> paths) {
        List<String> undoes = CommandLine.joined(List.of(session.id()), paths);
        return new Goal(session, undoes, attempts.at(undoes).stream().findFirst());
    }

    private Planned plan(Undo undo, Goal goal) throws IOException {
        var clones = new ReusedNames(invocation.context());
        long started = goal.session().number(Field.STARTED).orElse(Long.MAX_VALUE);
        clones.refuseEarlierSnapshot(goal.project(), started);
        UndoPlan plan;
        try (var _ = invocation.console().progress("taking a snapshot of " + goal.project(), Duration.ofSeconds(1))) {
            plan = goal.plan(undo);
        }
        clones.refuseChangesToLaterClones(goal.project(), started, plan.changedPaths());
        // Paths that the last undo did not change are not meant for a redo, but for the session that it took back.
        Optional<SessionRecord> undone = choice.undoneBy(goal.session());
        if (undone.isPresent()
                && plan.steps().all().isEmpty()
                && !choice.isNamed()
                && !goal.paths().isEmpty()
                && goal.unfinished().isEmpty()) {
            return plan(undo, goal(undone.get(), goal.paths()));
        }
        return new Planned(goal, plan);
    }

    private void show(Goal goal, UndoReport report) throws IOException {
        var doubts = new UndoDoubts(choice, goal.session(), report.plan());
        report.show(goal.unfinished().isPresent(), doubts.sentences());
        // With --yes nobody reads those before the wrong work is gone. An unfinished undo was chosen when it began.
        if (invocation.line().has(Option.YES)
                && report.changesAnything()
                && goal.unfinished().isEmpty()) {
            doubts.requireId(invocation.line().arguments());
        }
    }

    private void confirm(String question, Undo undo, Goal goal, UndoPlan plan) throws IOException {
        if (!invocation.line().has(Option.YES)) {
            invocation.requireConsent(question, "nothing was changed");
            // An edit made while the question stood is in no snapshot.
            if (!plan.hasSameSteps(goal.plan(undo))) {
                throw new Failure("the project changed meanwhile, so nothing was undone. Run this again.");
            }
        }
        refuseLive(history.upToDate(), goal.project());
    }

    private void carryOut(Undo undo, Goal goal, UndoReport report) throws IOException {
        UndoPlan plan = report.plan();
        SessionRecord record = SessionRecord.starting(SessionIds.create())
                .with(Field.COMMAND, "undo")
                .withAll(Field.VAULT, goal.session().all(Field.VAULT))
                .with(Field.FOLDER, goal.project())
                .with(Field.CALLED_FROM, invocation.context().host().workingFolder())
                .with(Field.CHANGED, plan.steps().lines().size())
                .withAll(Field.READ_ONLY, goal.session().readOnly())
                .withAll(Field.UNDOES, goal.undoes())
                .with(Field.PROJECT, goal.project())
                .withProjectId(ProjectFolder.id(goal.project()));
        Optional<Closeable> recorded = undo.record(plan, record.id(), () -> journal.begin(record));
        if (recorded.isEmpty()) {
            report.warnOfNoRecord();
            confirm("Undo all the same?", undo, goal, plan);
        }
        List<Undo.Leftover> left;
        try (var _ = recorded.orElse(null);
                var _ = invocation.console().progress("restoring " + goal.project(), Duration.ofSeconds(1))) {
            report.commits().carryOut(record.id());
            left = undo.carryOut(plan);
            if (recorded.isPresent()) {
                undo.recordEnd(() -> journal.write(record.withProjectId(ProjectFolder.id(goal.project()))
                        .ended(left.isEmpty() ? 0 : UndoAttempts.INCOMPLETE)));
            }
        }
        report.showOutcome(recorded.map(_ -> record), attempts.at(goal.undoes()), left);
    }

    private static void refuseLive(History history, Path project) {
        for (SessionRecord record : history.ofAllVaults()) {
            if (history.state(record) == History.State.RUNNING && record.isIn(project)) {
                throw new Failure("session " + record.runningId() + " is running in " + project
                        + ". Wait for it, or end it with `sv kill " + record.runningId() + "`.");
            }
        }
    }

    /** From the project's top. They are relative to the current folder, or to the project from outside it. */
    private List<String> paths(Path here, Path project) {
        var paths = new ArrayList<String>();
        for (String word : invocation.line().arguments()) {
            Path path =
                    (here.startsWith(project) ? here : project).resolve(word).normalize();
            if (word.isEmpty() || !path.startsWith(project)) {
                throw new Failure("\"" + word + "\" is not in the project " + project + ".");
            }
            paths.add(project.relativize(path).toString());
        }
        return paths;
    }
}
