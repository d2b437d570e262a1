package sandvault.project;

import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.history.History;
import sandvault.network.AllowAdvice;
import sandvault.network.AllowChannel;
import sandvault.network.Allowed;
import sandvault.network.AllowedFile;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.policy.Destination;
import sandvault.policy.Network;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;
import sandvault.session.VaultContext;
import sandvault.vault.SessionDirectory;

/**
 * Changes what {@code sv allow} has added for one project, or for a vault's sessions outside the projects, and has the running
 * sessions follow.
 *
 * @param only the one session that the user has named, if any
 */
public record AllowListEditor(VaultContext context, History history, Optional<SessionRecord> only, Reporter reporter) {
    /** So many of the latest sessions that have ended count for {@link #refusals}. */
    private static final int ENDED_SESSIONS = 3;

    public Allowed lasting() throws IOException {
        return AllowedFile.of(context).read();
    }

    /** What the running sessions have for themselves alone. */
    public Allowed temporary() throws IOException {
        Allowed all = Allowed.NOTHING;
        for (SessionRecord session : chosen()) {
            all = all.plus(fileOf(session).read());
        }
        return all;
    }

    /** Returns whether every running session has followed. */
    public boolean add(Allowed entries) throws IOException {
        AllowedFile.of(context).change(allowed -> allowed.plus(entries));
        return refresh(running());
    }

    /** Adds to the running sessions alone, and returns whether each has followed. */
    public boolean addOnce(Allowed entries) throws IOException {
        List<SessionRecord> sessions = chosen();
        if (sessions.isEmpty()) {
            throw new Failure((only.isPresent()
                            ? "session " + only.get().shortId() + " is not running with an allow-list"
                            : "no session with an allow-list is running " + place())
                    + ", so --once would allow nothing.");
        }
        for (SessionRecord session : sessions) {
            fileOf(session).change(allowed -> allowed.plus(entries));
        }
        return refresh(sessions);
    }

    /** Returns whether every running session has followed. With {@code once} the lasting entries stay. */
    public boolean remove(Allowed entries, boolean once) throws IOException {
        if (!once) {
            AllowedFile.of(context).change(allowed -> allowed.minus(entries));
        }
        for (SessionRecord session : once ? chosen() : running()) {
            fileOf(session).change(allowed -> allowed.minus(entries));
        }
        return refresh(running());
    }

    /** The entries that would admit what the running and the latest sessions were refused, the most frequent first. */
    public Map<String, Long> refusals(Network network) {
        var counts = new HashMap<String, Long>();
        List<SessionRecord> sessions = only.map(List::of)
                .orElseGet(() -> Stream.concat(
                                here().filter(this::isRunning),
                                here().filter(session -> !isRunning(session)).limit(ENDED_SESSIONS))
                        .toList());
        for (SessionRecord session : sessions) {
            session.refusals().forEach((host, count) -> counts.merge(AllowAdvice.entryFor(host), count, Long::sum));
        }
        Network listed = network.with(Network.Mode.ALLOW_LIST, network.source());
        var sorted = new LinkedHashMap<String, Long>();
        counts.entrySet().stream()
                .filter(one -> Destination.parse(one.getKey(), 443)
                        .filter(host -> listed.grantFor(host).isEmpty())
                        .isPresent())
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
                .forEach(one -> sorted.put(one.getKey(), one.getValue()));
        return sorted;
    }

    /** The running sessions here whose allow-list can be changed. */
    public List<SessionRecord> running() {
        return here().filter(session -> isRunning(session) && AllowChannel.isOpen(directoryOf(session)))
                .toList();
    }

    /** Where the entries count, as words that begin with "in". */
    public String place() {
        return context.vault()
                .scope()
                .projectOfSettings()
                .map(project -> "in " + Text.oneLine(project))
                .orElse("in the vault " + context.vault().name() + ", outside its projects");
    }

    private List<SessionRecord> chosen() {
        return running().stream()
                .filter(session -> only.isEmpty() || only.get().sessionId().equals(session.id()))
                .toList();
    }

    private Stream<SessionRecord> here() {
        return history.ofAllVaults().stream()
                .filter(record -> record.text(Field.POLICY).isPresent()
                        && record.text(Field.PART_OF).isEmpty()
                        && record.all(Field.VAULT)
                                .contains(context.vault().name().text())
                        && record.path(Field.SETTINGS_OF)
                                .equals(context.vault().scope().projectOfSettings()));
    }

    private boolean isRunning(SessionRecord session) {
        return history.state(session) == History.State.RUNNING;
    }

    private boolean refresh(List<SessionRecord> sessions) {
        boolean followed = true;
        for (SessionRecord session : sessions) {
            for (String problem : AllowChannel.refresh(directoryOf(session))) {
                reporter.notice("session " + session.shortId() + ": " + problem);
                followed = false;
            }
        }
        return followed;
    }

    private AllowedFile fileOf(SessionRecord session) {
        return AllowedFile.of(directoryOf(session), context.host());
    }

    private SessionDirectory directoryOf(SessionRecord session) {
        return SessionDirectory.of(context.vault(), session.id());
    }
}
