package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The sandbox is set up while the first snapshot is taken, and old snapshots are removed while the session runs. */
@EndToEnd
class FirstSnapshotIT extends InProject {
    @Test
    void notEvenAHookRunsBeforeASlowSnapshotIsWhole() {
        // Files are stored in the order of their names.
        makeSparseFile("a-slow", "1G");
        Path hook = user.writeProgram(
                user.workspace().resolve("_sandvault/setup/early"), "echo hook >" + project.resolve("src/a"));
        try {
            agent("echo agent >src/b").run().assertSuccess();
        } finally {
            user.command("rm", hook).output();
        }
        assertThat(project.resolve("src/a")).hasContent("hook");

        sv("undo", "--yes").output();

        assertThat(List.of("src/a", "src/b"))
                .allSatisfy(name -> assertThat(project.resolve(name)).hasContent("old"));
    }

    @Test
    void termEndsTheWaitForItAndLeavesNothingAtWork() {
        makeSparseFile("slow", "9G");
        try (Running session = agent("touch ran").start()) {
            Await.until(
                    "a second JVM reads the file",
                    () -> session.descendants().stream().anyMatch(FirstSnapshotIT::takesSnapshot));
            ProcessHandle reader = session.descendants().stream()
                    .filter(FirstSnapshotIT::takesSnapshot)
                    .findFirst()
                    .orElseThrow();
            Await.until("the sandbox waits", () -> !user.sandboxProcesses().isEmpty());

            session.signal("TERM").finish().assertStatus(143);

            Await.until("the second JVM has ended", () -> !takesSnapshot(reader));
        }
        assertThat(project.resolve("ran")).doesNotExist();
        assertThat(listsOfProject()).isEmpty();
    }

    @Test
    void soDoesCtrlC() {
        makeSparseFile("slow", "9G");
        try (var terminal = new Terminal(user)) {
            terminal.type("cd " + project + "; sv wreck -- 'touch ran'")
                    .await("taking a snapshot")
                    .press("C-c")
                    .awaitPrompt();
            terminal.type("echo status $?").awaitLine("status 130");
        }
        user.awaitNoSession();
        assertThat(project.resolve("ran")).doesNotExist();
    }

    @Test
    void aStoreThatIsTooLargeForTheSupervisorToSweepIsKeptWithinItsLimit() {
        settings("snapshots.max_store_mb = 30");
        for (int session = 0; session < 3; session++) {
            here(user.outside("head -c 20000000 /dev/urandom >large")).output();
            agent("true").run().assertSuccess();
        }

        assertThat(user.command("ls", store().resolve("large")).output().lines())
                .hasSize(1);
        here(user.outside("cp large ~/expected && rm large")).output();
        sv("undo", "--yes", "--", "large").output();
        here(user.outside("cmp large ~/expected")).run().assertSuccess();
    }

    private void makeSparseFile(String name, String size) {
        here(user.command("truncate", "-s", size, name)).output();
    }

    private String listsOfProject() {
        return user.outside("grep -rlF \"$1\" \"$2\" || :", project, store().resolve("trees"))
                .output();
    }

    private static Path store() {
        return user.home().resolve(".local/state/sandvault/snapshots");
    }

    private static boolean takesSnapshot(ProcessHandle process) {
        return process.isAlive() && process.info().commandLine().orElse("").contains("SnapshotProcess before");
    }
}
