package sandvault.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.history.History;
import sandvault.os.Json;
import sandvault.os.Table;
import sandvault.os.Text;
import sandvault.policy.Access;
import sandvault.policy.Policy;
import sandvault.policy.PolicyText;
import sandvault.policy.Source;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;
import sandvault.vault.SessionDirectory;

/** {@code sv log} and {@code sv ps}. */
record LogCommand(Invocation invocation) {
    private static final int MAX_ROWS = 30;

    int log() throws IOException {
        var history = invocation.history();
        if (invocation.line().operands().isEmpty()) {
            list(history, history.records(), "No session is on record.\n");
        } else {
            SessionRecord record = history.named(invocation.line().operands().getFirst());
            invocation.report(() -> details(history, record), () -> List.of(object(history, record)));
        }
        return 0;
    }

    int ps() throws IOException {
        var history = invocation.history();
        list(
                history,
                history.records().stream()
                        .filter(record -> history.state(record) == History.State.RUNNING
                                && record.text(Field.PART_OF).isEmpty())
                        .toList(),
                "No session is running.\n");
        return 0;
    }

    private void list(History history, List<SessionRecord> records, String ifNone) {
        invocation.report(
                () -> {
                    var table = new Table("SESSION", "STARTED", "COMMAND", "VAULT", "STATE", "CHANGED", "FOLDER");
                    List<SessionRecord> shown = records.stream()
                            .filter(record -> records.indexOf(record) < MAX_ROWS
                                    || history.state(record) == History.State.RUNNING)
                            .toList();
                    for (SessionRecord record : shown) {
                        table.add(
                                record.shortId(),
                                time(record, Field.STARTED),
                                command(record),
                                text(record, Field.VAULT),
                                state(history, record),
                                text(record, Field.CHANGED),
                                text(record, Field.FOLDER));
                    }
                    int rest = records.size() - shown.size();
                    return records.isEmpty()
                            ? ifNone
                            : table
                                    + (rest > 0
                                            ? "`sv log --json` also lists " + Text.count(rest, "earlier session")
                                                    + ".\n"
                                            : "");
                },
                () -> records.stream().map(record -> object(history, record)).toList());
    }

    private static String details(History history, SessionRecord record) {
        var table = new Table("session", record.id());
        table.add(
                "command",
                command(record)
                        + record.text(Field.VERSION)
                                .map(version -> " " + version)
                                .orElse(""));
        record.text(Field.PART_OF).ifPresent(session -> table.add("part of", session));
        table.add("vault", text(record, Field.VAULT));
        table.add("folder", text(record, Field.FOLDER));
        table.add("started", time(record, Field.STARTED));
        table.add("ended", time(record, Field.ENDED));
        table.add("state", state(history, record));
        policy(record).ifPresent(policy -> {
            table.add("sandbox", policy.confined() ? "on" : "off (-x)");
            table.add("writable", String.join(" ", writable(policy)));
            table.add("network", policy.network().mode() + " " + String.join(" ", allowed(policy)));
            table.add(
                    "reached",
                    policy.network().isRestricted() ? text(record, Field.REACHED) : "not recorded in an open network");
            table.add("refused", text(record, Field.REFUSED));
        });
        table.add(
                "snapshot",
                record.text(Field.PROJECT)
                        .map(project -> project + (history.undoable().contains(record.id()) ? "" : " (cleaned away)"))
                        .orElse("none"));
        table.add(
                "changed",
                record.number(Field.CHANGED)
                        .map(count -> Text.count(count, "file"))
                        .orElse("-"));
        record.all(Field.RUNS_ON_HOST).forEach(path -> table.add("runs on the host", path));
        record.replaced().forEach(path -> table.add("replaced", path));
        return table.toString();
    }

    private static Object object(History history, SessionRecord record) {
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
        for (Field field : List.of(Field.STATUS, Field.CHANGED)) {
            record.number(field).ifPresent(number -> object.put(key(field), number));
        }
        for (Field field : List.of(Field.REACHED, Field.REFUSED, Field.RUNS_ON_HOST)) {
            object.put(key(field), record.all(field));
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

    private static String key(Field field) {
        return field.name().toLowerCase(Locale.ROOT);
    }

    private static Optional<Policy> policy(SessionRecord record) {
        return record.text(Field.POLICY).map(PolicyText::parse);
    }

    private static List<String> writable(Policy policy) {
        // Not the folder of the launchers' socket, which is gone. Older records do not mark it as the session's.
        return policy.rules().stream()
                .filter(rule -> rule.access() == Access.WRITE
                        && rule.source() != Source.SESSION
                        && !rule.reason().equals("where an agent's launcher asks for a snapshot")
                        && !rule.path().endsWith("version"))
                .map(rule -> rule.path().toString())
                .toList();
    }

    private static List<String> allowed(Policy policy) {
        return Stream.concat(
                        policy.network().listed().stream()
                                .map(grant -> grant.pattern().toString()),
                        policy.network().reached().stream().map(port -> "127.0.0.1:" + port))
                .distinct()
                .toList();
    }

    private static String command(SessionRecord record) {
        return text(record, Field.COMMAND)
                + record.text(Field.UNDOES)
                        .map(id -> " " + SessionDirectory.shortId(id))
                        .orElse("")
                + (record.all(Field.TRANSPORT).contains("ssh") ? " (ssh)" : "");
    }

    private static String state(History history, SessionRecord record) {
        return history.state(record) == History.State.ENDED
                ? "exit " + text(record, Field.STATUS)
                : history.state(record).toString();
    }

    private static String text(SessionRecord record, Field field) {
        return record.all(field).isEmpty() ? "-" : String.join(" ", record.all(field));
    }

    private static String time(SessionRecord record, Field field) {
        return record.number(field)
                .map(millis -> DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss")
                        .format(Instant.ofEpochMilli(millis).atZone(ZoneId.systemDefault())))
                .orElse("-");
    }
}
