package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
            ProcessHandle reader = awaitSecondJvm(session);
            Await.until("the sandbox waits", () -> !user.sandboxProcesses().isEmpty());

            session.signal("TERM").finish().assertStatus(143);

            assertThat(takesSnapshot(reader)).isFalse();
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

    @ParameterizedTest
    @ValueSource(strings = {"mkdir \"$1\"", "mkdir \"$1.other\" && ln -s \"$1.other\" \"$1\""})
    void aProjectThatIsReplacedMeanwhileHasNoSnapshot(String replace) {
        makeSparseFile("slow", "1G");
        try (Running session = sv("--snapshot", "shell", "--", "touch", "ran").start()) {
            long reader = awaitSecondJvm(session).pid();
            Command.of("kill", "-STOP", reader).output();
            user.outside("mv \"$1\" \"$1.old\" && " + replace, project).output();
            Command.of("kill", "-CONT", reader).output();

            session.finish().assertRefused("cannot take a snapshot", "Nothing ran");
        }
        assertThat(project.resolve("ran")).doesNotExist();
        assertThat(listsOfProject()).isEmpty();
    }

    @Test
    void aSessionInWhichNothingRanDoesNotStandInTheWayOfAnUndo() {
        agent("echo agent >src/a").run().assertSuccess();
        settings("snapshots.max_project_files = 5");
        sv("--snapshot", "shell", "--", "true").run().assertRefused("Nothing ran");
        try (var terminal = new Terminal(user)) {
            terminal.type("cd " + project + "; sv wreck -- true")
                    .await("without a snapshot?")
                    .type("n")
                    .await("nothing ran")
                    .awaitPrompt();
        }
        settings("");
        user.write(project.resolve("mine"), "");

        sv("diff").run().assertSuccess().assertQuiet();
        sv("undo", "--yes").output();
        assertThat(project.resolve("src/a")).hasContent("old");

        settings("snapshots.max_project_files = 5");
        agent("cd \"$SV_AGENT_CHANNEL\" && test -p late-steps && ! (echo unread >late-steps)")
                .run()
                .assertSuccess();
        settings("");
        sv("diff").run().assertSuccess().assertErrContains("ran here later");
    }

    @ParameterizedTest
    @ValueSource(strings = {"keep = 1", "max_store_mb = 1"})
    void anUndoDoesNotCleanAwayTheSessionThatItTakesAPieceOf(String limit) {
        settings("snapshots." + limit);
        agent("head -c 2000000 /dev/urandom >junk; rm src/a src/b old").run().assertSuccess();

        for (String name : List.of("src/a", "src/b", "old")) {
            sv("undo", "--yes", "--", name).output();
            assertThat(project.resolve(name)).hasContent("old");
        }

        sv("--snapshot", "shell", user.folderIn(user.workspace()), "--", "touch", "new")
                .output();
        sv("undo", "--yes").in(project.resolve("src")).run().assertRefused("has been cleaned away");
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

    private static ProcessHandle awaitSecondJvm(Running session) {
        Await.until(
                "a second JVM reads the project",
                () -> session.descendants().stream().anyMatch(FirstSnapshotIT::takesSnapshot));
        return session.descendants().stream()
                .filter(FirstSnapshotIT::takesSnapshot)
                .findFirst()
                .orElseThrow();
    }

    private static boolean takesSnapshot(ProcessHandle process) {
        return process.isAlive() && process.info().commandLine().orElse("").contains("SnapshotProcess before");
    }
}
