package sandvault.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.platform.RunningSession;
import sandvault.session.Journal;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;
import sandvault.session.VaultContext;
import sandvault.snapshot.Store;
import sandvault.vault.Host;
import sandvault.vault.Vault;

/** The user's sessions of every vault: those on record, and those that only the system shows, such as plain SSH logins. */
final class History {
    enum State {
        RUNNING,
        ENDED,
        CRASHED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The command of a plain SSH login. */
    static final String LOGIN = "login";

    /** Those of the vault that the call names, if it names one. */
    final List<SessionRecord> records = new ArrayList<>();

    final List<SessionRecord> ofAllVaults;
    final Set<String> undoable;

    private final Invocation invocation;
    private final Set<String> supervised;
    private final Map<String, RunningSession> running = new HashMap<>();

    History(Invocation invocation) throws IOException {
        this.invocation = invocation;
        VaultContext context = invocation.context();
        var journal = new Journal(context.host());
        // Asked before and after, so that a session that starts or ends meanwhile does not look crashed.
        supervised = journal.live();
        records.addAll(journal.all());
        undoable = Store.sessions(context.host());
        for (Vault vault : context.vaults().all()) {
            for (RunningSession session : context.platform().runningSessions(vault)) {
                running.put(session.shortId(), session);
                if (session.overSsh()
                        && records.stream().noneMatch(record -> record.shortId().equals(session.shortId()))) {
                    records.addFirst(login(session, vault));
                }
            }
        }
        supervised.addAll(journal.live());
        ofAllVaults = List.copyOf(records);
        invocation
                .line()
                .vault(context.host())
                // An id is unique, so the commands that sv prints with one work whatever the environment names.
                .filter(choice -> choice.typed() || invocation.line().operands().isEmpty())
                .ifPresent(choice ->
                        records.removeIf(record -> !record.all(Field.VAULT).contains(choice.name())));
    }

    State state(SessionRecord record) {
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
    SessionRecord named(String word) {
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
    Path here() {
        Host host = invocation.context().host();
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
