package sandvault.cli;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sandvault.git.Delivered;
import sandvault.git.Pull;
import sandvault.os.Json;
import sandvault.os.Text;

/** What {@code sv pull} prints, as text and as JSON. */
final class PullReport {
    private static final int SHORT_ID = 10;

    private PullReport() {}

    static String text(Pull pull) {
        var text = new StringBuilder(pull.branches().isEmpty() ? "No new commits in " + pull.folder() + "\n" : "");
        for (Pull.Branch branch : pull.branches()) {
            text.append(branch.name() + ": " + Text.count(branch.count(), "new commit") + "\n");
            branch.commits()
                    .forEach(commit ->
                            text.append("  " + commit.id().substring(0, SHORT_ID) + " " + commit.subject() + "\n"));
            text.append(branch.count() > branch.commits().size() ? "  ...\n" : "")
                    .append("\n" + branch.diffstat() + "\n\n");
            if (!branch.runsOnHost().isEmpty()) {
                text.append("Read these before you merge, as they can run on the host:\n");
                branch.runsOnHost()
                        .forEach((path, kind) -> text.append("  " + Text.oneLine(path) + " (" + kind + ")\n"));
                text.append('\n');
            }
            if (!branch.overwrites().isEmpty()) {
                text.append(
                        "A merge would overwrite these files of yours, which are ignored or in a submodule, and git would not ask:\n");
                branch.overwrites().forEach(path -> text.append("  " + Text.oneLine(path) + "\n"));
                text.append('\n');
            }
        }
        text.append(pull.uncommitted()
                        .map(number -> Text.count(number, "uncommitted file") + " in the clone")
                        .orElse("The clone did not say what is uncommitted"))
                .append(".\n");
        if (!pull.branches().isEmpty()) {
            text.append("Nothing was merged. To take it: git merge "
                    + Text.shellWord(pull.branches().getFirst().nameToMerge()) + "\n");
        }
        return text.toString();
    }

    static Map<String, @Nullable Object> object(Pull pull) {
        var object = new LinkedHashMap<String, @Nullable Object>(
                Json.object("clone", pull.folder().toString(), "remote", pull.remote()));
        object.put("uncommitted", pull.uncommitted().orElse(null));
        object.put(
                "branches",
                pull.branches().stream()
                        .map(branch -> Json.object(
                                "name",
                                branch.name(),
                                "count",
                                branch.count(),
                                "commits",
                                branch.commits().stream()
                                        .map(commit -> Json.object("id", commit.id(), "subject", commit.subject()))
                                        .toList(),
                                "diffstat",
                                branch.diffstat(),
                                "runs_on_host",
                                branch.runsOnHost(),
                                "overwrites",
                                branch.overwrites(),
                                "merge",
                                branch.nameToMerge()))
                        .toList());
        return object;
    }

    static String text(List<Delivered> all, List<String> waiting, Path project) {
        List<String> lines = all.stream()
                .flatMap(delivered -> delivered.lines(project).stream())
                .toList();
        return (lines.isEmpty() ? "No new commits from the sessions in " + project : String.join("\n", lines)) + "\n"
                + (waiting.isEmpty() || !lines.isEmpty()
                        ? ""
                        : "Work still waits on " + String.join(", ", waiting)
                                + ". Delete such a branch once you have taken or discarded it.\n");
    }

    static Map<String, Object> object(Delivered delivered) {
        Map<String, Object> object = Json.object(
                "path",
                delivered.repository().toString(),
                "moved",
                delivered.moved().stream()
                        .map(one -> Json.object(
                                "branch", one.branch(), "from", one.from(), "to", one.to(), "count", one.count()))
                        .toList(),
                "waiting",
                delivered.waiting().stream()
                        .map(one -> Json.object(
                                "branch",
                                one.branch(),
                                "commit",
                                one.commit(),
                                "reason",
                                one.reason(),
                                "take",
                                one.take()))
                        .toList(),
                "notices",
                delivered.notices());
        delivered.head().ifPresent(head -> object.put("head", head));
        return object;
    }
}
