package sandvault.cli;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.github.Write;
import sandvault.history.History;
import sandvault.os.Json;
import sandvault.policy.Access;
import sandvault.policy.Policy;
import sandvault.policy.PolicyText;
import sandvault.policy.Source;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;

/** A session's record as {@code sv log} and {@code sv ps} print it with --json. */
final class SessionJson {
    private SessionJson() {}

    static Map<String, Object> of(History history, SessionRecord record) {
        var object =
                Json.object("id", record.id(), "state", history.state(record).toString());
        for (Field field : List.of(
                Field.COMMAND,
                Field.VERSION,
                Field.VAULT,
                Field.FOLDER,
                Field.PROJECT,
                Field.TRANSPORT,
                Field.PART_OF,
                Field.UNDOES)) {
            record.text(field).ifPresent(text -> object.put(key(field), text));
        }
        for (Field field : List.of(Field.STARTED, Field.ENDED)) {
            record.number(field)
                    .ifPresent(millis ->
                            object.put(key(field), Instant.ofEpochMilli(millis).toString()));
        }
        for (Field field : List.of(Field.STATUS, Field.CHANGED, Field.OOM_KILLS)) {
            record.number(field).ifPresent(number -> object.put(key(field), number));
        }
        for (Field field : List.of(Field.REACHED, Field.REFUSED, Field.RUNS_ON_HOST, Field.MESSAGES)) {
            object.put(key(field), record.all(field));
        }
        object.put(key(Field.REFUSED_COUNTS), record.refusals());
        object.put(
                key(Field.GITHUB), writes(record).stream().map(SessionJson::of).toList());
        object.put(key(Field.DETACHABLE), record.isDetachable());
        if (history.state(record) == History.State.RUNNING) {
            record.text(Field.ACTIVITY).ifPresent(activity -> object.put(key(Field.ACTIVITY), activity));
            record.number(Field.ACTIVITY_SINCE)
                    .ifPresent(millis -> object.put(
                            key(Field.ACTIVITY_SINCE),
                            Instant.ofEpochMilli(millis).toString()));
        }
        List<String> replaced = record.replaced().stream().map(Path::toString).toList();
        if (!replaced.isEmpty()) {
            object.put(key(Field.REPLACED), replaced);
        }
        object.put("undoable", history.undoable().contains(record.id()));
        policy(record)
                .ifPresent(policy -> object.put(
                        "policy",
                        Json.object(
                                "confined",
                                policy.confined(),
                                "write",
                                writable(policy),
                                "network",
                                policy.network().mode().toString(),
                                "allow",
                                allowed(policy))));
        return object;
    }

    static List<Write> writes(SessionRecord record) {
        return record.all(Field.GITHUB).stream()
                .flatMap(line -> Write.parse(line).stream())
                .toList();
    }

    private static Map<String, Object> of(Write write) {
        return Json.object(
                "time",
                Instant.ofEpochMilli(write.time()).toString(),
                "repository",
                write.repository(),
                "action",
                write.action(),
                "allowed",
                write.isAllowed(),
                "reason",
                write.refusal());
    }

    private static String key(Field field) {
        return field.name().toLowerCase(Locale.ROOT);
    }

    static Optional<Policy> policy(SessionRecord record) {
        return record.text(Field.POLICY).map(PolicyText::parse);
    }

    static List<String> writable(Policy policy) {
        // Not the folder of the launchers' socket, which is gone. Older records do not mark it as the session's.
        return policy.rules().stream()
                .filter(rule -> rule.access() == Access.WRITE
                        && rule.source() != Source.SESSION
                        && !rule.reason().equals("where an agent's launcher asks for a snapshot")
                        && !rule.path().endsWith("version"))
                .map(rule -> rule.path().toString())
                .toList();
    }

    static List<String> allowed(Policy policy) {
        return Stream.concat(
                        policy.network().listed().stream()
                                .map(grant -> grant.pattern().toString()),
                        policy.network().reached().stream().map(port -> "127.0.0.1:" + port))
                .distinct()
                .toList();
    }
}
