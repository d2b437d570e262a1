package sandvault.cli;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sandvault.history.SessionChoice;
import sandvault.os.Json;
import sandvault.os.Text;
import sandvault.session.SessionRecord;
import sandvault.snapshot.Changes;
import sandvault.snapshot.Comparison;
import sandvault.snapshot.LeftOutChange;
import sandvault.snapshot.Patch;
import sandvault.snapshot.SessionSnapshots;
import sandvault.snapshot.Store;

record DiffCommand(Invocation invocation) {
    private static final int MAX_NAMED = 10;

    int run() throws IOException {
        var choice = invocation.sessionChoice(invocation.history());
        SessionRecord record = choice.session();
        choice.passedOver(record)
                .forEach(later -> invocation
                        .console()
                        .notice("this is session " + record.shortId() + ". " + choice.describe(later)));
        try (var store = new Store(invocation.context().host())) {
            Patch patch = Patch.of(
                    store,
                    new SessionSnapshots(record.id(), SessionChoice.project(record), record.readOnly()),
                    invocation.context().settings().snapshots(),
                    () -> invocation
                            .console()
                            .notice("session " + record.shortId()
                                    + " has no end on record, so this is all that has changed since it started"));
            if (invocation.line().has(Option.PATCH)) {
                patch.print(invocation.console()::print);
                List<String> edited = patch.editedPrograms();
                if (!edited.isEmpty()) {
                    invocation
                            .console()
                            .notice(
                                    "warning: the patch lacks the edits of programs in folders that snapshots leave out: "
                                            + Text.some(edited, MAX_NAMED));
                }
                return 0;
            }
            Comparison found = patch.comparison()
                    .markingWhatGitUses(
                            patch.before().project(), invocation.context().host());
            List<Changes.Line> leftOut =
                    found.leftOut().stream().map(LeftOutChange::line).toList();
            invocation.report(
                    () -> text(found.lines(), Integer.MAX_VALUE)
                            + Text.count(found.lines().size(), "file") + " changed in session "
                            + record.shortId() + ", in " + patch.before().project() + "\n"
                            + SessionChoice.describeUndo(record)
                                    .map(sentence -> sentence + "\n")
                                    .orElse("")
                            + (leftOut.isEmpty() ? "" : "Snapshots leave these out, so no undo takes them back:\n")
                            + text(leftOut, Integer.MAX_VALUE),
                    () -> objects(Stream.concat(found.lines().stream(), leftOut.stream())
                            .toList()));
        }
        return 0;
    }

    static String text(List<Changes.Line> lines, int most) {
        return lines.stream()
                        .limit(most)
                        .map(line -> "%-10s  %s%s\n"
                                .formatted(
                                        line.word(),
                                        line.path(),
                                        line.runsOnHost().isEmpty()
                                                ? ""
                                                : "  (runs on the host: " + line.runsOnHost() + ")"))
                        .collect(Collectors.joining())
                + (lines.size() > most ? "and " + (lines.size() - most) + " more\n" : "");
    }

    static List<Map<String, Object>> objects(List<Changes.Line> lines) {
        return lines.stream()
                .map(line -> Json.object(
                        "path",
                        line.path(),
                        "change",
                        line.word(),
                        "runs_on_host",
                        !line.runsOnHost().isEmpty()))
                .toList();
    }
}
