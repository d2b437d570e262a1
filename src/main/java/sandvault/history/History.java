package sandvault.history;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.session.Journal;
import sandvault.session.RunningSession;
import sandvault.session.RunningSessions;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;
import sandvault.session.VaultContext;
import sandvault.snapshot.Store;
import sandvault.vault.Host;
import sandvault.vault.Vault;

/** The user's sessions of every vault: those on record, and those that have only a session directory, such as plain SSH logins. */
public final class History {
    public enum State {
        RUNNING,
        ENDED,
        CRASHED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The command of a plain SSH login. */
    public static final String LOGIN = "login";

    /** Those of the vault that was asked for, or else of all. */
    private final List<SessionRecord> records = new ArrayList<>();

    private final List<SessionRecord> ofAllVaults;
    private final Set<String> undoable;

    private final VaultContext context;
    private final Host host;
    private final Set<String> supervised;
    private final Map<String, RunningSession> running = new HashMap<>();

    public History(VaultContext context, Optional<String> onlyVault) throws IOException {
        this(context, onlyVault, List.of());
    }

    private History(VaultContext context, Optional<String> onlyVault, List<SessionRecord> known) throws IOException {
        this.context = context;
        host = context.host();
        var journal = new Journal(context.host());
        // Asked before and after, so that a session that starts or ends meanwhile does not look crashed.
        supervised = journal.live();
        records.addAll(journal.all(known));
        undoable = Store.sessions(context.host());
        for (Vault vault : context.vaults().all()) {
            for (RunningSession session : new RunningSessions(context.with(vault)).all()) {
                running.put(session.shortId(), session);
                if (session.description().supervisor().isEmpty()
                        && records.stream().noneMatch(record -> record.shortId().equals(session.shortId()))) {
                    records.addFirst(login(session, vault));
                }
            }
        }
        supervised.addAll(journal.live());
        ofAllVaults = List.copyOf(records);
        onlyVault.ifPresent(
                name -> records.removeIf(record -> !record.all(Field.VAULT).contains(name)));
    }

    /** Of all vaults, with the sessions that have started or ended since this was read. */
    public History upToDate() throws IOException {
        return new History(context, Optional.empty(), ofAllVaults);
    }

    public List<SessionRecord> records() {
        return Collections.unmodifiableList(records);
    }

    public List<SessionRecord> ofAllVaults() {
        return ofAllVaults;
    }

    /** The ids of those that have a snapshot. */
    public Set<String> undoable() {
        return undoable;
    }

    public State state(SessionRecord record) {
        if (running.containsKey(record.runningId())) {
            return State.RUNNING;
        }
        return record.text(Field.ENDED).isPresent()
                ? State.ENDED
                : supervised.contains(record.id()) ? State.RUNNING : State.CRASHED;
    }

    Optional<RunningSession> processes(SessionRecord record) {
        return Optional.ofNullable(running.get(record.runningId()));
    }

    /** By the start of its id. */
    public SessionRecord named(String word) {
        List<SessionRecord> found = records.stream()
                .filter(record -> !word.isEmpty()
                        && (record.id().startsWith(word) || (word.length() == 36 && word.startsWith(record.id()))))
                .toList();
        if (found.size() != 1) {
            throw new Failure(
                    found.isEmpty()
                            ? "there is no session " + word + ". `sv log` lists them."
                            : found.size() + " sessions begin with " + word + ". Give more of the id.");
        }
        return found.getFirst();
    }

    /** The current folder, even if a session has deleted it. */
    public Path here() {
        return host.variable("DELETED_FOLDER").startsWith("/")
                ? Disk.real(Path.of(host.variable("DELETED_FOLDER")))
                : host.workingFolder();
    }

    private static SessionRecord login(RunningSession session, Vault vault) {
        return new SessionRecord(session.shortId(), Map.of())
                .with(
                        Field.STARTED,
                        session.holder()
                                .info()
                                .startInstant()
                                .orElse(Instant.now())
                                .toEpochMilli())
                .with(Field.VAULT, vault.name())
                .with(Field.COMMAND, LOGIN)
                .with(Field.FOLDER, vault.workspace())
                .with(Field.TRANSPORT, "ssh");
    }
}
