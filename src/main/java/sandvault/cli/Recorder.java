package sandvault.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sandvault.agent.AgentStarts;
import sandvault.config.Agent;
import sandvault.network.Traffic;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.policy.Policy;
import sandvault.policy.PolicyText;
import sandvault.session.Draft;
import sandvault.session.Extension;
import sandvault.session.Fingerprints;
import sandvault.session.Journal;
import sandvault.session.LiveSessions;
import sandvault.session.Session;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;
import sandvault.session.StartFolder;
import sandvault.session.VaultContext;
import sandvault.snapshot.ProjectFolder;
import sandvault.snapshot.Store;

/** Keeps a session's record, and has a snapshot taken of each project before an agent starts in it. */
final class Recorder implements Extension, AgentStarts.Listener {
    /** The session itself names these, and each takes time and room on the host. */
    private static final int MAX_PROJECTS = 10;

    final Traffic traffic = new Traffic();

    private final Invocation invocation;
    private final Optional<Agent> agent;
    private final StartFolder start;

    /** Those with a snapshot, in the order in which they got it. */
    private final List<Recording> withSnapshot = new ArrayList<>();

    /** With the projects for which that failed. */
    private final Set<Path> tried = new HashSet<>();

    private @Nullable Recording own;
    private boolean finished;

    Recorder(Invocation invocation, Optional<Agent> agent, StartFolder start) {
        this.invocation = invocation;
        this.agent = agent;
        this.start = start;
    }

    @Override
    public synchronized void prepare(Draft draft) throws IOException {
        VaultContext context = invocation.context();
        Path folder = draft.policy().shows(start.path())
                ? start.path()
                : context.vault().workspace();
        SessionRecord record = SessionRecord.starting(draft.sessionId())
                .with(Field.VAULT, context.vault().name())
                .with(Field.COMMAND, agent.map(Agent::name).orElse("shell"))
                .with(Field.FOLDER, folder)
                .with(Field.CALLED_FROM, context.host().workingFolder())
                .with(Field.TRANSPORT, invocation.line().has(Option.SSH) ? "ssh" : "sudo")
                .with(Field.POLICY, PolicyText.of(draft.policy()))
                .withAll(Field.FINGERPRINTS, Fingerprints.of(draft.policy()).lines());
        new LiveSessions(context).warnOfOtherProtection(draft.policy(), invocation.console());
        Recording recording;
        try {
            Path records = new Journal(context.host()).folder();
            if (context.trust().check(records).isEmpty()) {
                throw new IOException(records + " lies where a sandbox can change it");
            }
            recording = new Recording(invocation, record);
        } catch (IOException e) {
            // As on a full disk, or for a service's account with no home.
            withoutSnapshot(
                    "cannot keep a record of this session: " + Failure.of(e).text() + ".");
            return;
        }
        own = recording;
        if (wantsSnapshotAtStart()) {
            snapshotAtStart(recording, folder, draft);
        }
    }

    @Override
    public synchronized List<String> starting(AgentStarts.Start started) {
        Recording recording = own;
        if (finished || recording == null) {
            return finished || invocation.line().has(Option.NO_SNAPSHOT) || agent.isPresent()
                    ? List.of()
                    : List.of("this session has no record, so " + started.agent() + " cannot be undone.");
        }
        SessionRecord record = recording.record();
        if (record.all(Field.COMMAND).contains(started.agent())
                && record.text(Field.VERSION).isEmpty()
                && !started.version().isEmpty()) {
            recording.update(record.with(Field.VERSION, started.version()));
        }
        Optional<Path> project = ProjectFolder.around(
                        started.folder(), invocation.context().vault())
                .filter(Files::isDirectory);
        if (invocation.line().has(Option.NO_SNAPSHOT) || project.isEmpty() || isSettled(project.get())) {
            return List.of();
        }
        var notices = new ArrayList<String>();
        try {
            snapshotForAgent(recording, started, project.get(), (_, text) -> notices.add(text));
        } catch (Failure | IOException failure) {
            notices.add(cannotSnapshot(project.get(), failure) + " What " + started.agent()
                    + " does there cannot be undone.");
        }
        return notices;
    }

    @Override
    public boolean waitsForAgentToTakeSnapshot() throws IOException {
        return !invocation.line().has(Option.NO_SNAPSHOT) && !wantsSnapshotAtStart();
    }

    /** After the session, or after a start that failed. */
    synchronized void finish(int status) throws IOException {
        Recording recording = own;
        finished = true;
        if (recording == null) {
            return;
        }
        // A bare undo takes the record that ended last. Where projects overlap, the earliest snapshot takes the most
        // back.
        var all = new LinkedHashSet<>(withSnapshot.reversed());
        all.add(recording);
        all.forEach(one -> one.finish(status, traffic));
        for (Recording one : all) {
            one.close();
        }
        // Now and then, as it lists them all.
        if (recording.record().id().startsWith("00")) {
            new Journal(invocation.context().host())
                    .prune(Journal.KEPT, Store.sessions(invocation.context().host()));
        }
    }

    private boolean wantsSnapshotAtStart() throws IOException {
        return invocation.line().has(Option.SNAPSHOT)
                || (!invocation.line().has(Option.NO_SNAPSHOT) && (agent.isPresent() || runsAgent()));
    }

    /** As in `sv shell -- /usr/local/bin/claude`, which no launcher would report. */
    private boolean runsAgent() throws IOException {
        List<String> command = invocation.line().arguments();
        if (command.isEmpty()) {
            return false;
        }
        String name = command.getFirst().substring(command.getFirst().lastIndexOf('/') + 1);
        return invocation.context().settings().agents().containsKey(name)
                || invocation.context().agents().builtInNames().contains(name);
    }

    private void snapshotAtStart(Recording recording, Path folder, Draft draft) throws IOException {
        Optional<Path> project =
                ProjectFolder.around(folder, invocation.context().vault());
        if (project.isEmpty()) {
            if (invocation.line().has(Option.SNAPSHOT)) {
                withoutSnapshot("cannot take a snapshot of " + folder
                        + ", which is in neither the workspace nor a writable share.");
            }
            return;
        }
        try {
            tried.add(project.get());
            recording.takeSnapshot(project.get(), draft.policy(), invocation.console());
            withSnapshot.add(recording);
            draft.step("start-within", project.get());
        } catch (Failure | IOException failure) {
            withoutSnapshot(cannotSnapshot(project.get(), failure));
        }
    }

    /** Whether a snapshot holds it, or the user has been told that none does. */
    private boolean isSettled(Path project) {
        for (Recording recording : withSnapshot) {
            if (project.startsWith(recording.record().path(Field.PROJECT).orElseThrow())) {
                return true;
            }
        }
        return tried.contains(project);
    }

    /** The project that the session started in goes on its own record, and any other on a record of its own. */
    private void snapshotForAgent(Recording recording, AgentStarts.Start started, Path project, Reporter reporter)
            throws IOException {
        if (tried.size() == MAX_PROJECTS) {
            throw new Failure("one session gets snapshots of at most " + MAX_PROJECTS + " projects.");
        }
        tried.add(project);
        SessionRecord record = recording.record();
        Policy policy = PolicyText.parse(record.text(Field.POLICY).orElseThrow());
        if (record.path(Field.PROJECT).isEmpty()
                && ProjectFolder.around(
                                record.path(Field.FOLDER).orElseThrow(),
                                invocation.context().vault())
                        .equals(Optional.of(project))) {
            recording.takeSnapshot(project, policy, reporter);
            withSnapshot.add(recording);
            return;
        }
        SessionRecord part = SessionRecord.starting(Session.newId())
                .with(Field.PART_OF, record.id())
                .with(Field.COMMAND, started.agent())
                .with(Field.FOLDER, project);
        for (Field field : List.of(Field.VAULT, Field.CALLED_FROM, Field.TRANSPORT, Field.POLICY, Field.FINGERPRINTS)) {
            part = part.withAll(field, record.all(field));
        }
        var further = new Recording(invocation, part);
        try {
            further.takeSnapshot(project, policy, reporter);
            withSnapshot.add(further);
        } catch (Failure | IOException failure) {
            further.finish(1, traffic);
            further.close();
            throw failure;
        }
    }

    private static String cannotSnapshot(Path project, Exception cause) {
        return "cannot take a snapshot of " + project + ": "
                + (cause instanceof IOException e ? Failure.of(e).text() + "." : cause.getMessage());
    }

    private void withoutSnapshot(String cause) throws IOException {
        if (invocation.line().has(Option.SNAPSHOT)) {
            throw new Failure(cause + " Nothing ran.");
        }
        if (!wantsSnapshotAtStart()) {
            invocation.console().step(cause);
            return;
        }
        invocation.console().notice(cause + " This session cannot be undone. --no-snapshot says so beforehand.");
        // The agent would clear the screen before anyone had read that.
        if (invocation.console().isTerminal()
                && !invocation.line().has(Option.YES)
                && !invocation.console().confirm("Start it all the same?")) {
            throw new Failure("nothing ran");
        }
    }
}
