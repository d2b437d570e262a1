package sandvault.cli;

import static sandvault.cli.SessionCells.command;
import static sandvault.cli.SessionCells.state;
import static sandvault.cli.SessionCells.text;
import static sandvault.cli.SessionCells.time;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import sandvault.github.Write;
import sandvault.history.History;
import sandvault.os.Table;
import sandvault.os.Text;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;

/** {@code sv log}. */
record LogCommand(Invocation invocation) {
    private static final int MAX_ROWS = 30;

    int run() throws IOException {
        var history = invocation.history();
        if (invocation.line().operands().isEmpty()) {
            list(history, history.records());
        } else {
            SessionRecord record = history.named(invocation.line().operands().getFirst());
            LastWords words = LastWords.of(record, invocation.context());
            invocation.report(() -> details(history, record) + words.text(), () -> {
                Map<String, Object> object = SessionJson.of(history, record);
                if (!words.screen().isEmpty()) {
                    object.put("screen", words.screen());
                }
                return List.of(object);
            });
        }
        return 0;
    }

    private void list(History history, List<SessionRecord> records) {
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
                            ? "No session is on record.\n"
                            : table
                                    + (rest > 0
                                            ? "`sv log --json` also lists " + Text.count(rest, "earlier session")
                                                    + ".\n"
                                            : "");
                },
                () -> records.stream()
                        .map(record -> SessionJson.of(history, record))
                        .toList());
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
        SessionJson.policy(record).ifPresent(policy -> {
            table.add("sandbox", policy.confined() ? "on" : "off (-x)");
            table.add("writable", String.join(" ", SessionJson.writable(policy)));
            table.add("network", policy.network().mode() + " " + String.join(" ", SessionJson.allowed(policy)));
            table.add(
                    "reached",
                    policy.network().isRestricted() ? text(record, Field.REACHED) : "not recorded in an open network");
            table.add("refused", refusals(record));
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
        SessionJson.writes(record).forEach(write -> table.add("github", described(write)));
        record.all(Field.RUNS_ON_HOST).forEach(path -> table.add("runs on the host", path));
        record.replaced().forEach(path -> table.add("replaced", path));
        return table.toString();
    }

    private static String described(Write write) {
        String what = write.action() + (write.repository().isEmpty() ? "" : " in " + write.repository());
        return write.isAllowed() ? "allowed: " + what : "refused: " + what + " (" + write.refusal() + ")";
    }

    private static String refusals(SessionRecord record) {
        return record.all(Field.REFUSED).isEmpty()
                ? "-"
                : record.refusals().entrySet().stream()
                        .map(one -> one.getKey() + (one.getValue() > 1 ? " (" + one.getValue() + " times)" : ""))
                        .collect(Collectors.joining(" "));
    }
}
