package sandvault.launch;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import sandvault.agent.ActivityReport;
import sandvault.config.Supervision.EventKind;
import sandvault.network.Traffic;
import sandvault.notify.Event;
import sandvault.notify.Notifier;
import sandvault.os.Json;
import sandvault.os.Text;
import sandvault.os.Throttle;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;

/**
 * Keeps a running session's record up to date, and notifies its user. The session can cause events as fast as it likes, so each
 * kind has a {@link Throttle}.
 */
final class SessionEvents {
    private static final Duration BETWEEN_WRITES = Duration.ofMillis(200);
    private static final Duration BETWEEN_NOTIFICATIONS = Duration.ofSeconds(10);

    /** A headless agent ends right after its turn, and refusals come in bursts. */
    private static final Duration BEFORE_NOTIFICATION = Duration.ofSeconds(2);

    /** A session in the foreground that is shorter than this ends while its user looks on. */
    private static final Duration WORTH_A_NOTIFICATION = Duration.ofSeconds(30);

    private static final int MAX_NAMED = 3;

    private final Recorder recorder;
    private final Traffic traffic;
    private final Notifier notifier;
    private final Throttle writing = new Throttle(Duration.ZERO, BETWEEN_WRITES, this::write);
    private final Throttle waiting = notifying(this::notifyOfWaiting);
    private final Throttle refused = notifying(this::notifyOfRefusals);
    private final Throttle memory = notifying(this::notifyOfMemory);
    private final Set<String> toldHosts = ConcurrentHashMap.newKeySet();

    /** How often each host was refused before the first prompt. Agents look for updates and plugins then, and do without. */
    private volatile Map<String, Long> refusalsAtStart = Map.of();

    private volatile Activity activity = Activity.UNKNOWN;
    private volatile boolean userKnowsThatItWaits;

    private volatile long memoryKills;
    private volatile long memoryMb;

    SessionEvents(Recorder recorder, Traffic traffic, Notifier notifier) {
        this.recorder = recorder;
        this.traffic = traffic;
        this.notifier = notifier;
        traffic.onChange(this::trafficChanged);
    }

    synchronized void report(ActivityReport report) {
        Activity earlier = activity;
        if (earlier.state() == Activity.State.READY) {
            refusalsAtStart = traffic.refusals();
        }
        activity = earlier.after(report, System.currentTimeMillis());
        if (!activity.equals(earlier)) {
            userKnowsThatItWaits = activity.state() == Activity.State.READY;
            writing.request();
            if (activity.needsUser()) {
                waiting.request();
            }
        }
    }

    void hitMemoryCap(long kills, long megabytes) {
        memoryKills = kills;
        memoryMb = megabytes;
        writing.request();
        memory.request();
    }

    /** Once the program has ended, and before its record does. */
    void stopWriting() {
        if (writing.stop()) {
            write();
        }
    }

    /**
     * Sends what is still due, and then the end.
     *
     * @param isPromptingShell whether the program was a shell that its user typed into
     */
    void notifyOfEnd(boolean isPromptingShell, boolean timedOut) {
        var _ = waiting.stop();
        boolean refusalsAreDue = refused.stop();
        boolean memoryIsDue = memory.stop();
        SessionRecord record = recorder.record().orElse(null);
        if (record == null || !(notifier.hasCommand() || mayHaveEndedUnseen(record, isPromptingShell))) {
            return;
        }
        if (refusalsAreDue) {
            notifyOfRefusals();
        }
        if (memoryIsDue) {
            notifyOfMemory();
        }
        long status = record.number(Field.STATUS).orElse(1L);
        send(
                EventKind.ENDED,
                (timedOut ? "has reached its timeout." : "has ended with status " + status + ".")
                        + (record.all(Field.MESSAGES).stream().anyMatch(SessionEvents::isWarning)
                                ? " sv has a warning about it."
                                : "")
                        + " `sv log " + record.shortId() + "` has the details.",
                Json.object("status", status, "messages", record.all(Field.MESSAGES)));
    }

    private static boolean isWarning(String message) {
        return message.toLowerCase(Locale.ROOT).startsWith("warning:");
    }

    private boolean mayHaveEndedUnseen(SessionRecord record, boolean isPromptingShell) {
        long millis = record.number(Field.ENDED).orElse(0L)
                - record.number(Field.STARTED).orElse(0L);
        return record.isDetachable()
                || (millis >= WORTH_A_NOTIFICATION.toMillis() && !isPromptingShell && !userKnowsThatItWaits);
    }

    private void trafficChanged() {
        writing.request();
        if (!untoldRefusals().isEmpty()) {
            refused.request();
        }
    }

    private void write() {
        recorder.amend(record -> {
            SessionRecord newer = activity.addTo(record)
                    .withTraffic(traffic.reached(), traffic.refusals())
                    .withAll(Field.GITHUB, traffic.writes().lines());
            return memoryKills == 0 ? newer : newer.with(Field.OOM_KILLS, memoryKills);
        });
    }

    private void notifyOfWaiting() {
        if (activity.needsUser()) {
            userKnowsThatItWaits = true;
            String attach = recorder.record()
                    .filter(SessionRecord::isDetachable)
                    .map(record -> " `sv attach " + record.shortId() + "` shows it.")
                    .orElse("");
            send(EventKind.WAITING, "is waiting for input." + attach, Map.of());
        }
    }

    private void notifyOfRefusals() {
        List<String> hosts = untoldRefusals();
        toldHosts.addAll(hosts);
        Optional<SessionRecord> record = recorder.record();
        if (!hosts.isEmpty() && record.isPresent()) {
            send(
                    EventKind.REFUSED,
                    "was refused " + Text.some(hosts, MAX_NAMED) + ". `sv allow --session "
                            + record.get().shortId() + "` lets you choose.",
                    Map.of("hosts", hosts));
        }
    }

    private List<String> untoldRefusals() {
        var hosts = new ArrayList<String>();
        if (activity.state() != Activity.State.READY) {
            traffic.refusals().forEach((host, count) -> {
                if (count > refusalsAtStart.getOrDefault(host, 0L) && !toldHosts.contains(host)) {
                    hosts.add(host);
                }
            });
        }
        return hosts;
    }

    private void notifyOfMemory() {
        send(
                EventKind.MEMORY,
                "hit its memory cap of " + memoryMb + " MB.",
                Json.object("memory_mb", memoryMb, "oom_kills", memoryKills));
    }

    private void send(EventKind kind, String predicate, Map<String, Object> details) {
        recorder.record()
                .ifPresent(record -> notifier.send(
                        new Event(kind, record, "Session " + record.shortId() + " " + predicate, details)));
    }

    private static Throttle notifying(Runnable work) {
        return new Throttle(BEFORE_NOTIFICATION, BETWEEN_NOTIFICATIONS, work);
    }
}
