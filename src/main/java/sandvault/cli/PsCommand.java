package sandvault.cli;

import java.io.IOException;
import java.util.List;
import sandvault.history.History;
import sandvault.os.Table;
import sandvault.os.Text;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;

/** {@code sv ps}. */
record PsCommand(Invocation invocation) {
    private static final int MAX_HOST = 40;

    int run() throws IOException {
        History history = invocation.history();
        List<SessionRecord> running = history.records().stream()
                .filter(record -> history.state(record) == History.State.RUNNING
                        && record.text(Field.PART_OF).isEmpty())
                .toList();
        invocation.report(
                () -> running.isEmpty() ? "No session is running.\n" : table(history, running),
                () -> running.stream()
                        .map(record -> SessionJson.of(history, record))
                        .toList());
        return 0;
    }

    private static String table(History history, List<SessionRecord> running) {
        var table = new Table("SESSION", "STARTED", "COMMAND", "VAULT", "STATE", "REFUSED", "FOLDER");
        for (SessionRecord record : running) {
            table.add(
                    record.shortId(),
                    SessionCells.time(record, Field.STARTED),
                    SessionCells.command(record),
                    SessionCells.text(record, Field.VAULT),
                    SessionCells.state(history, record),
                    latestOf(record.all(Field.REFUSED)),
                    SessionCells.text(record, Field.FOLDER));
        }
        return table.toString();
    }

    private static String latestOf(List<String> hosts) {
        if (hosts.isEmpty()) {
            return "-";
        }
        return Text.abridged(hosts.getLast(), MAX_HOST)
                + (hosts.size() > 1 ? " and " + (hosts.size() - 1) + " more" : "");
    }
}
