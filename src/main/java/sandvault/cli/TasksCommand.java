package sandvault.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sandvault.container.ImageStore;
import sandvault.git.Tasks;
import sandvault.os.Failure;
import sandvault.os.Json;
import sandvault.os.Table;

/** {@code sv tasks} and {@code sv tasks remove NAME}. */
record TasksCommand(Invocation invocation) {
    int run() throws IOException {
        List<String> words = invocation.line().operands();
        var tasks = new Tasks(invocation.context(), invocation.console());
        if (words.size() == 2
                && words.getFirst().equals("remove")
                && !words.getLast().isEmpty()) {
            Path folder = tasks.remove(
                    words.getLast(),
                    invocation.line().has(Option.FORCE),
                    invocation.runningSessions(),
                    invocation.setup()::ensure);
            new ImageStore(invocation.context(), invocation.console()).removeVolumesOf(folder);
        } else if (words.isEmpty() && !invocation.line().has(Option.FORCE)) {
            list(tasks.list(invocation.setup()::ensure));
        } else {
            throw new Failure("use `sv tasks`, or `sv tasks remove NAME [--force]`.");
        }
        return 0;
    }

    private void list(List<Tasks.Task> tasks) throws IOException {
        var table = new Table("TASK", "BRANCH", "AHEAD", "BEHIND", "UNCOMMITTED", "SESSION", "CLONE");
        var objects = new ArrayList<Object>();
        for (Tasks.Task task : tasks) {
            List<String> sessions = invocation.runningSessions().in(task.folder());
            table.add(
                    task.name(),
                    cell(task.branch()),
                    cell(task.ahead()),
                    cell(task.behind()),
                    cell(task.uncommitted()),
                    sessions.isEmpty() ? "-" : String.join(",", sessions),
                    task.folder() + (task.exists() ? "" : " (deleted)"));
            var object = new LinkedHashMap<String, @Nullable Object>(Json.object(
                    "name",
                    task.name(),
                    "task",
                    task.task(),
                    "repository",
                    task.repository(),
                    "clone",
                    task.folder().toString(),
                    "exists",
                    task.exists(),
                    "sessions",
                    sessions));
            object.put("branch", task.branch().orElse(null));
            object.put("base", task.base().orElse(null));
            object.put("ahead", task.ahead().orElse(null));
            object.put("behind", task.behind().orElse(null));
            object.put("uncommitted", task.uncommitted().orElse(null));
            objects.add(object);
        }
        invocation.report(
                () -> tasks.isEmpty()
                        ? "There are no tasks. `sv claude --task NAME` in a repository starts one.\n"
                        : table.toString(),
                () -> objects);
    }

    private static String cell(Optional<?> value) {
        return value.map(Object::toString).orElse("-");
    }
}
