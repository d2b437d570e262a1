package sandvault.network;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sandvault.policy.Destination;

/** The hosts that a session reached and was refused, as entries of an allow-list, in the order of their first use. */
public final class Traffic {
    /** A session chooses the names, so their number needs a bound. */
    public static final int MAX_HOSTS = 200;

    private final Set<String> reached = new LinkedHashSet<>();
    private final Set<String> learned = new LinkedHashSet<>();
    private final Map<String, Long> refusals = new LinkedHashMap<>();
    private volatile Runnable onChange = () -> {};
    private final WriteLog writes = new WriteLog(() -> onChange.run());

    /** The listener runs on the connection's thread, so it must not wait. */
    public void onChange(Runnable listener) {
        onChange = listener;
    }

    synchronized void noteReached(Destination destination) {
        if (reached.size() < MAX_HOSTS && reached.add(destination.entry())) {
            onChange.run();
        }
    }

    /** For a host that only {@code --learn} has admitted. */
    synchronized void noteLearned(Destination destination) {
        if (learned.size() < MAX_HOSTS) {
            learned.add(destination.entry());
        }
        noteReached(destination);
    }

    synchronized void noteRefused(Destination destination) {
        if (refusals.size() < MAX_HOSTS || refusals.containsKey(destination.entry())) {
            refusals.merge(destination.entry(), 1L, Long::sum);
            onChange.run();
        }
    }

    public WriteLog writes() {
        return writes;
    }

    public synchronized List<String> reached() {
        return List.copyOf(reached);
    }

    public synchronized List<String> learned() {
        return List.copyOf(learned);
    }

    public synchronized List<String> refused() {
        return List.copyOf(refusals.keySet());
    }

    /** How often each was refused. */
    public synchronized Map<String, Long> refusals() {
        return new LinkedHashMap<>(refusals);
    }
}
