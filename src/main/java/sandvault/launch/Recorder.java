package sandvault.launch;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import sandvault.agent.AgentListener;
import sandvault.network.Traffic;
import sandvault.os.Failure;
import sandvault.os.Prompter;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.plan.Launch;
import sandvault.plan.ServiceSpec;
import sandvault.plan.ServiceSpec.Snapshots;
import sandvault.plan.SessionStep;
import sandvault.policy.Policy;
import sandvault.policy.PolicyText;
import sandvault.session.Fingerprints;
import sandvault.session.Journal;
import sandvault.session.RunningSessions;
import sandvault.session.Service;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;
import sandvault.session.VaultContext;
import sandvault.snapshot.ProjectFolder;
import sandvault.snapshot.SessionSnapshotter;
import sandvault.snapshot.Store;
import sandvault.tmux.TmuxFolder;
import sandvault.vault.Scope;

/** Keeps a session's record, and has a snapshot taken of each project before an agent starts in it. */
final class Recorder implements Service, AgentListener.Receiver {

    /** Pruning reads every record, so it waits until there are this many more than it would keep. */
    private static final int SPARE_RECORDS = 100;

    private static final String NOTHING_RAN = " Nothing ran.";

    private final VaultContext context;
    private final LaunchOptions options;
    private final ServiceSpec.Recorder spec;
    private final Traffic traffic;
    private final LateSteps lateSteps;
    private final Prompter prompter;
    private final SessionSnapshotter snapshotter;

    private final SnapshotsOfSession snapshots;

    private @Nullable Recording own;

    /** Until the record takes it over. */
    private @Nullable FirstSnapshot begun;

    private boolean finished;

    Recorder(
            VaultContext context,
            LaunchOptions options,
            ServiceSpec.Recorder spec,
            Traffic traffic,
            LateSteps lateSteps,
            Prompter prompter) {
        this.context = context;
        this.options = options;
        this.spec = spec;
        this.traffic = traffic;
        this.lateSteps = lateSteps;
        this.prompter = prompter;
        this.snapshotter = new SessionSnapshotter(context, prompter);
        this.snapshots = new SnapshotsOfSession(snapshotter, traffic, prompter);
    }

    /** Begins the snapshot that {@link #start} would take, so that it runs while the other services start. */
    synchronized void beginSnapshot(Launch launch) {
        if (spec.snapshots().isAtStart()
                && context.trust().check(new Journal(context.host()).folder()).isPresent()) {
            begun = ProjectFolder.around(spec.folder(), context.vault())
                    .map(project ->
                            FirstSnapshot.begin(snapshotter, launch.places().id(), project, launch.policy()))
                    .orElse(null);
        }
    }

    @Override
    public synchronized Launch start(Launch launch) throws IOException {
        Policy policy = launch.policy();
        SessionRecord record = SessionRecord.starting(launch.places().id())
                .with(Field.VAULT, context.vault().name())
                .with(Field.COMMAND, spec.command())
                .with(Field.FOLDER, spec.folder())
                .with(Field.CALLED_FROM, context.host().workingFolder())
                .with(Field.TRANSPORT, options.overSsh() ? "ssh" : "sudo")
                .with(Field.POLICY, PolicyText.of(policy))
                .withAll(Field.FINGERPRINTS, Fingerprints.of(policy).lines());
        Optional<Path> project = context.vault().scope().projectOfSettings();
        if (project.isPresent()) {
            record = record.with(Field.SETTINGS_OF, project.get());
        }
        if (Files.exists(TmuxFolder.of(context.vault(), record.id()).path())) {
            record = record.with(Field.DETACHABLE, true);
        }
        new RunningSessions(context).warnOfOtherProtection(policy, prompter);
        Recording recording;
        try {
            Path records = new Journal(context.host()).folder();
            if (context.trust().check(records).isEmpty()) {
                throw new IOException(records + " lies where a sandbox can change it");
            }
            recording = new Recording(snapshotter, prompter, record);
        } catch (IOException e) {
            // As on a full disk, or for a service's account with no home.
            discardBegun();
            String cause =
                    "cannot keep a record of this session: " + Failure.of(e).text() + ".";
            if (spec.snapshots().isAtStart()) {
                return launch.with(lateSteps.sendWhenKnown(() -> withoutSnapshot(cause)));
            }
            prompter.step(cause);
            return launch;
        }
        own = recording;
        if (policy.gitHub().isPresent()) {
            traffic.writes().storeWith(this::storeWrites);
        }
        return spec.snapshots().isAtStart() ? snapshotAtStart(recording, launch) : launch;
    }

    @Override
    public void close() throws IOException {
        lateSteps.close();
    }

    @Override
    public synchronized void runs(String agent, String version) {
        Recording recording = own;
        if (!finished
                && recording != null
                && spec.command().equals(agent)
                && recording.record().text(Field.VERSION).isEmpty()) {
            recording.update(recording.record().with(Field.VERSION, version));
        }
    }

    @Override
    public synchronized List<String> starting(String agent, Path folder) {
        Recording recording = own;
        if (finished || spec.snapshots() == Snapshots.NEVER) {
            return List.of();
        }
        if (recording == null) {
            return spec.snapshots().isAtStart()
                    ? List.of()
                    : List.of("this session has no record, so " + agent + " cannot be undone.");
        }
        Optional<Path> project = ProjectFolder.around(folder, context.vault());
        if (project.isEmpty() || snapshots.isSettled(project.get())) {
            return List.of();
        }
        if (!Files.isDirectory(project.get(), NOFOLLOW_LINKS)) {
            return List.of("cannot take a snapshot of " + Text.oneLine(project.get())
                    + ", which is gone or has a name that is not UTF-8. What " + agent
                    + " does there cannot be undone.");
        }
        var notices = new ArrayList<String>();
        try {
            snapshots.take(recording, agent, project.get(), (_, text) -> notices.add(text));
        } catch (Failure | IOException failure) {
            notices.add(cannotSnapshot(project.get(), failure) + " What " + agent + " does there cannot be undone.");
        }
        return notices;
    }

    /** Changes the session's record, if it has one. */
    synchronized void amend(UnaryOperator<SessionRecord> edit) {
        if (own != null) {
            own.update(edit.apply(own.record()));
        }
    }

    private synchronized boolean storeWrites() {
        return own != null
                && !finished
                && own.update(
                        own.record().withAll(Field.GITHUB, traffic.writes().lines()));
    }

    /** Empty before the start, and if no record could be kept. */
    synchronized Optional<SessionRecord> record() {
        return own == null ? Optional.empty() : Optional.of(own.record());
    }

    /** After the session, or after a start that failed. */
    synchronized void finish(int status, Supplier<List<String>> messages) throws IOException {
        Recording recording = own;
        finished = true;
        discardBegun();
        if (recording == null) {
            return;
        }
        List<Recording> all = snapshots.inOrderOfEnding(recording);
        for (Recording one : all) {
            if (lateSteps.wereLeftUnread()) {
                one.markNeverRan();
            }
            one.finish(status, traffic, one.equals(recording) ? messages : List::of);
        }
        for (Recording one : all) {
            one.close();
        }
        var journal = new Journal(context.host());
        if (journal.size() > Journal.KEPT + context.settings().snapshots().keep() + SPARE_RECORDS) {
            journal.prune(Journal.KEPT, Store.sessions(context.host()));
        }
    }

    private Launch snapshotAtStart(Recording recording, Launch launch) throws IOException {
        if (begun == null) {
            beginSnapshot(launch);
        }
        FirstSnapshot snapshot = begun;
        if (snapshot != null) {
            return launch.with(lateSteps.sendWhenKnown(() -> stepsAfter(snapshot, recording)));
        }
        if (spec.snapshots() == Snapshots.REQUIRED) {
            recording.markNeverRan();
            throw new Failure("cannot take a snapshot of " + Text.oneLine(spec.folder())
                    + ", which is in neither the workspace nor a writable share." + NOTHING_RAN);
        }
        return launch;
    }

    /** Waits for the snapshot without the lock, so that a session which is ended meanwhile does not have to. */
    private List<SessionStep> stepsAfter(FirstSnapshot snapshot, Recording recording) {
        snapshot.work().awaitEnd();
        return putOnRecord(snapshot, recording);
    }

    private synchronized List<SessionStep> putOnRecord(FirstSnapshot snapshot, Recording recording) {
        if (finished) {
            return List.of(new SessionStep.Refuse("the session has ended."));
        }
        begun = null;
        var steps = new ArrayList<SessionStep>();
        Reporter notices = (_, text) -> steps.add(new SessionStep.Say(Text.printable(text)));
        var failures = new ArrayList<String>();
        try {
            snapshots.await(snapshot, recording, notices);
            steps.add(new SessionStep.StayWithin(snapshot.project()));
        } catch (Failure | IOException failure) {
            failures.add(cannotSnapshot(snapshot.project(), failure));
        }
        for (Scope.Addition addition : context.vault().scope().additions()) {
            try {
                if (context.vault().holds(addition.folder()) && !snapshots.isSettled(addition.folder())) {
                    snapshots.take(recording, spec.command(), addition.folder(), notices);
                }
            } catch (Failure | IOException failure) {
                failures.add(cannotSnapshot(addition.folder(), failure));
            }
        }
        if (!failures.isEmpty()) {
            steps.addAll(withoutSnapshot(String.join(" And ", failures)));
        }
        return steps;
    }

    private void discardBegun() {
        if (begun != null) {
            begun.discard(snapshotter);
            begun = null;
        }
    }

    private static String cannotSnapshot(Path project, Exception cause) {
        return Text.oneLine("cannot take a snapshot of " + project + ": " + Failure.textOf(cause));
    }

    private List<SessionStep> withoutSnapshot(String cause) {
        String shown = Text.printable(cause);
        if (spec.snapshots() == Snapshots.REQUIRED) {
            return List.of(new SessionStep.Refuse(shown + NOTHING_RAN));
        }
        var notice = new SessionStep.Say(
                shown + " This session cannot be undone. --no-snapshot starts one without this warning.");
        // The agent would clear the screen before anyone had read that.
        return prompter.isTerminal() && !options.assumeYes()
                ? List.of(notice, new SessionStep.Confirm("Start it without a snapshot?"))
                : List.of(notice);
    }
}
