package sandvault.cli;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import sandvault.history.History;
import sandvault.os.Text;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;
import sandvault.vault.SessionDirectory;

/** Words the cells that the tables of {@code sv log} and {@code sv ps} have in common. */
final class SessionCells {
    private SessionCells() {}

    static String command(SessionRecord record) {
        return text(record, Field.COMMAND)
                + record.text(Field.UNDOES)
                        .map(id -> " " + SessionDirectory.shortId(id))
                        .orElse("")
                + (record.all(Field.TRANSPORT).contains("ssh") ? " (ssh)" : "")
                + (record.isDetachable() ? " (detachable)" : "");
    }

    static String state(History history, SessionRecord record) {
        Optional<Long> since = record.number(Field.ACTIVITY_SINCE);
        return switch (history.state(record)) {
            case ENDED -> "exit " + text(record, Field.STATUS);
            case RUNNING ->
                since.isEmpty()
                        ? "running"
                        : text(record, Field.ACTIVITY) + " for "
                                + Text.duration(Duration.ofMillis(System.currentTimeMillis() - since.get()));
            case CRASHED -> "crashed";
        };
    }

    static String text(SessionRecord record, Field field) {
        return record.all(field).isEmpty() ? "-" : String.join(" ", record.all(field));
    }

    static String time(SessionRecord record, Field field) {
        return record.number(field)
                .map(millis -> DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss")
                        .format(Instant.ofEpochMilli(millis).atZone(ZoneId.systemDefault())))
                .orElse("-");
    }
}
