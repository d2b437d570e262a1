package sandvault.config;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The settings for sessions that the user walks away from.
 *
 * @param detachable whether every session on a terminal runs in tmux
 * @param notifyCommand the user's program for events, or empty for the desktop's notifications
 * @param events those that the user is told of
 */
public record Supervision(boolean detachable, List<String> notifyCommand, Set<EventKind> events) {
    static final Supervision USUAL = new Supervision(false, List.of(), Set.of(EventKind.values()));

    public enum EventKind {
        WAITING,
        REFUSED,
        MEMORY,
        ENDED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Supervision read(Section top) {
        Section notify = top.section("notify").allowing("command", "events");
        return new Supervision(
                top.isTrue("detachable"),
                notify.command("command", "[\"~/bin/tell-me\"]"),
                notify.sets("events") ? events(notify) : USUAL.events);
    }

    private static Set<EventKind> events(Section notify) {
        List<String> known =
                Stream.of(EventKind.values()).map(EventKind::toString).toList();
        return notify.strings("events", known::contains, "one of " + String.join(", ", known)).stream()
                .map(name -> EventKind.values()[known.indexOf(name)])
                .collect(Collectors.toUnmodifiableSet());
    }
}
