package sandvault.notify;

import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import sandvault.config.Supervision;
import sandvault.os.Json;
import sandvault.os.Text;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;

/**
 * Something that a session's user is told.
 *
 * @param message one sentence
 * @param details further fields of the JSON object
 */
public record Event(Supervision.EventKind kind, SessionRecord session, String message, Map<String, Object> details) {
    private static final int FORMAT = 1;

    String title() {
        return Text.oneLine(Text.printable("SandVault: " + text(Field.COMMAND) + " in "
                + session.path(Field.FOLDER)
                        .map(Path::getFileName)
                        .map(Path::toString)
                        .orElse("/")));
    }

    String json() {
        var object = Json.object(
                "format", FORMAT,
                "event", kind.toString(),
                "time", Instant.now().truncatedTo(ChronoUnit.MILLIS).toString(),
                "session", session.id(),
                "command", text(Field.COMMAND),
                "vault", text(Field.VAULT),
                "folder", text(Field.FOLDER),
                "detachable", session.isDetachable(),
                "message", message);
        object.putAll(details);
        return Json.line(object) + "\n";
    }

    private String text(Field field) {
        return session.text(field).orElse("");
    }
}
