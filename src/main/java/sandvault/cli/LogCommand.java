package sandvault.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import sandvault.history.History;
import sandvault.os.Table;
import sandvault.os.Text;
import sandvault.session.Journal;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;
import sandvault.session.VaultContext;
import sandvault.tmux.Tmux;
import sandvault.tmux.TmuxFolder;
import sandvault.vault.SessionDirectory;
import sandvault.vault.Vault;

/** {@code sv log} and {@code sv ps}. */
record LogCommand(Invocation invocation) {
    private static final int MAX_ROWS = 30;
    private static final int MAX_LINES = 30;
    private static final int MAX_HOST = 40;

    int log() throws IOException {
        var history = invocation.history();
        if (invocation.line().operands().isEmpty()) {
            list(history, history.records());
        } else {
            SessionRecord record = history.named(invocation.line().operands().getFirst());
            String screen = screen(record);
            invocation.report(() -> details(history, record) + ending(record, screen), () -> {
                Map<String, Object> object = SessionJson.of(history, record);
                if (!screen.isEmpty()) {
                    object.put("screen", screen);
                }
                return List.of(object);
            });
        }
        return 0;
    }

    int ps() throws IOException {
        var history = invocation.history();
        List<SessionRecord> running = history.records().stream()
                .filter(record -> history.state(record) == History.State.RUNNING
                        && record.text(Field.PART_OF).isEmpty())
                .toList();
        invocation.report(
                () -> running.isEmpty() ? "No session is running.\n" : runningTable(history, running),
                () -> running.stream()
                        .map(record -> SessionJson.of(history, record))
                        .toList());
        return 0;
    }

    private static String runningTable(History history, List<SessionRecord> running) {
        var table = new Table("SESSION", "STARTED", "COMMAND", "VAULT", "STATE", "REFUSED", "FOLDER");
        for (SessionRecord record : running) {
            List<String> refused = record.all(Field.REFUSED);
            table.add(
                    record.shortId(),
                    time(record, Field.STARTED),
                    command(record),
                    text(record, Field.VAULT),
                    state(history, record),
                    refused.isEmpty()
                            ? "-"
                            : Text.abridged(refused.getLast(), MAX_HOST)
                                    + (refused.size() > 1 ? " and " + (refused.size() - 1) + " more" : ""),
                    text(record, Field.FOLDER));
        }
        return table.toString();
    }

    /** What sv said at the end, after the last lines of a detachable session. */
    private String ending(SessionRecord record, String screen) {
        var text = new StringBuilder();
        List<String> lines = screen.lines().toList();
        if (!lines.isEmpty()) {
            text.append("\nIts last lines")
                    .append(
                            lines.size() > MAX_LINES && Files.exists(journal().screenFile(record.id()))
                                    ? " (more are in " + journal().screenFile(record.id()) + ")"
                                    : "")
                    .append(":\n");
            // The bar keeps a line of the program's from passing for one of sv's.
            lines.stream()
                    .skip(Math.max(0, lines.size() - MAX_LINES))
                    .forEach(line -> text.append(("| " + line).strip()).append('\n'));
        }
        if (!record.all(Field.MESSAGES).isEmpty()) {
            text.append("\nIts closing messages:\n");
            record.all(Field.MESSAGES)
                    .forEach(message -> text.append("sv: ").append(message).append('\n'));
        }
        return text.toString();
    }

    private String screen(SessionRecord record) throws IOException {
        VaultContext context = invocation.context();
        for (Vault vault : record.isDetachable() && record.text(Field.ENDED).isEmpty()
                ? context.vaults().all()
                : List.<Vault>of()) {
            var folder = TmuxFolder.of(vault, record.id());
            if (folder.hasServer()) {
                return Tmux.of(context, folder).screen(MAX_LINES);
            }
        }
        return journal().screen(record.id());
    }

    private Journal journal() {
        return new Journal(invocation.context().host());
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
        record.all(Field.RUNS_ON_HOST).forEach(path -> table.add("runs on the host", path));
        record.replaced().forEach(path -> table.add("replaced", path));
        return table.toString();
    }

    private static String command(SessionRecord record) {
        return text(record, Field.COMMAND)
                + record.text(Field.UNDOES)
                        .map(id -> " " + SessionDirectory.shortId(id))
                        .orElse("")
                + (record.all(Field.TRANSPORT).contains("ssh") ? " (ssh)" : "")
                + (record.isDetachable() ? " (detachable)" : "");
    }

    private static String state(History history, SessionRecord record) {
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

    private static String refusals(SessionRecord record) {
        return record.all(Field.REFUSED).isEmpty()
                ? "-"
                : record.refusals().entrySet().stream()
                        .map(one -> one.getKey() + (one.getValue() > 1 ? " (" + one.getValue() + " times)" : ""))
                        .collect(Collectors.joining(" "));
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
