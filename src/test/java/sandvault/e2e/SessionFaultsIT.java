package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sessions whose parts are killed, stalled or cut off. */
@EndToEnd
class SessionFaultsIT {
    @AutoClose
    private static HostUser user;

    @BeforeAll
    static void install() {
        user = HostUser.create().install();
    }

    @BeforeEach
    void clearSettings() {
        user.settings("");
        user.command("rm", "-f", user.workspace().resolve("user/.bashrc")).output();
    }

    @ParameterizedTest
    @LinuxOnly("it picks the processes by their names there")
    @ValueSource(strings = {"sudo", "bwrap"})
    void whenSvReturnsTheSessionHasEndedThoughAPartWasKilledAsItStarted(String part) {
        var random = new Random(14);
        for (int run = 0; run < 40; run++) {
            Path written = user.workspace().resolve(part + run);
            // With its streams elsewhere, the end of sv is all that the caller waits for.
            try (Running session = user.outside(
                            "exec sv shell -- sh -c 'while :; do echo >>$0; done' $1 >/dev/null 2>&1", written)
                    .start()) {
                ProcessHandle victim = awaitPart(session, part);
                LockSupport.parkNanos(random.nextInt(part.equals("sudo") ? 25_000_000 : 6_000_000));
                victim.destroyForcibly();
                session.finish().assertStatus(137);
            }
            long size = written.toFile().length();

            user.awaitNoSession();
            assertThat(written.toFile().length()).as("run %d", run).isEqualTo(size);
        }
    }

    @ParameterizedTest
    @LinuxOnly("it picks the processes by their names there")
    @ValueSource(booleans = {false, true})
    void anIntWhileTheSessionStartsIsNotLost(boolean agentWithDotfiles) {
        user.settings("[agents.idle]\ncommand = '/bin/sleep'");
        if (agentWithDotfiles) {
            user.write(user.workspace().resolve("user/.bashrc"), "sleep 0.05\n");
        }
        var random = new Random(15);
        for (int run = 0; run < 30; run++) {
            Command command = agentWithDotfiles
                    ? user.sv("--no-snapshot", "idle", "--", 1000)
                    : user.sv("shell", "--", "sleep", 1000);
            try (Running session = command.timeout(Duration.ofSeconds(20)).start()) {
                awaitPart(session, "sudo");
                LockSupport.parkNanos(random.nextInt(agentWithDotfiles ? 300_000_000 : 40_000_000));

                session.signal("INT").finish().assertStatus(130);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"yes", "head -c 100000 /dev/zero"})
    void termEndsSvWhileTheReaderOfItsOutputIsStalled(String program) {
        Path folder = user.folderIn(user.workspace());
        try (Running session = user.outside(
                        "mkfifo ~/$1; exec sv --snapshot shell -- sh -c \"touch ran; exec $2\" 1<>~/$1 2>&1",
                        Scratch.name(),
                        program)
                .in(folder)
                .timeout(Duration.ofSeconds(20))
                .start()) {
            Await.until("the program runs", () -> Files.exists(folder.resolve("ran")));
            LockSupport.parkNanos(Duration.ofMillis(500).toNanos());

            session.signal("TERM").finish().assertStatus(143);
        }
        assertThat(user.sv("diff").in(folder).run().assertQuiet().out()).contains("ran");
    }

    @Test
    @LinuxOnly("a Mac shares its /dev")
    void noFileCanBeAddedToDevWhoseDevicesStillWork() {
        user.inside(
                        "echo >/dev/null && echo >/dev/shm/file && script -qc true /dev/null && { echo >/dev/nul; } 2>&1 | grep -o 'Read-only.*'")
                .run()
                .assertPrints("Read-only file system");
    }

    @Test
    void theFolderOfASupervisorThatWasKilledBeforeItsProgramStartedIsSweptButNotThatOfALiveOne() {
        user.settings("snapshots.max_project_files = 1\n[agents.idle]\ncommand = '/bin/sleep'");
        Path sessions = Machine.CURRENT.sessions(user.name());
        Path project = user.folderIn(user.workspace());
        user.write(project.resolve("file"), "");
        try (var terminal = new Terminal(user)) {
            terminal.type("cd " + project + "; sh -c 'echo $$ >pid; exec sv idle -- 1'")
                    .await("Start it without a snapshot?");
            user.inside("true").output();
            assertThat(Command.of("ls", sessions).output()).matches("[0-9a-f]{8}");

            user.outside("kill -KILL $(cat pid)").in(project).output();
            terminal.awaitPrompt();
        }

        user.inside("true").output();
        assertThat(Command.of("ls", sessions).output()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--snapshot shell",
                // A read of the closed terminal may fail before the HUP comes, and a failure keeps its own status.
                "--snapshot shell -- sh -c 'cat; true'",
                "--snapshot shell -- sh -c 'trap \"exit 0\" HUP; while :; do sleep 0.1; done'"
            })
    void closingTheTerminalIsOnRecordAsAHangUp(String words) {
        Path project = user.folderIn(user.workspace());
        try (var terminal = new Terminal(user)) {
            terminal.type("cd " + project + "; sv " + words);
            Await.until("the session runs", () -> !user.sandboxProcesses().isEmpty());
            LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
        }

        Await.untilAsserted(() -> assertThat(user.sv("log").output()).containsPattern("exit 129 +0 +" + project));
    }

    @Test
    @LinuxOnly("it is Linux's sudo that leaves its child stopped")
    void closingTheTerminalEndsASessionThatCtrlZHasStopped() {
        Path project = user.folderIn(user.workspace());
        try (var terminal = new Terminal(user)) {
            terminal.type("cd " + project + "; sv --snapshot shell -- sh -c 'touch ran; echo ready; sleep 1000'")
                    .awaitLine("ready")
                    .press("C-z")
                    .await("Stopped");
        }

        user.awaitNoSession();
        Await.untilAsserted(() -> assertThat(user.sv("log").output()).containsPattern("exit \\d+ +1 +" + project));
    }

    @Test
    @LinuxOnly("on a Mac it takes a second Ctrl-Z")
    void killSaysWhatIsLeftToDoForASessionThatCtrlZHasStopped() {
        try (var terminal = new Terminal(user)) {
            terminal.type("sv shell -- sh -c 'echo \"id $SV_SESSION_ID\"; echo ready; sleep 1000'")
                    .awaitLine("ready")
                    .press("C-z")
                    .await("Stopped");
            String id = terminal.screen().replaceFirst("(?s).*\\nid (\\p{XDigit}{8}).*", "$1");

            user.sv("kill", id).run().assertRefused("type `fg`");

            terminal.type("fg; echo status $?").awaitLine("status 137");
        }
    }

    @ParameterizedTest
    @CsvSource({"INT, 130", "TERM, 143"})
    void aSignalAfterTheProgramsEndWaitsForTheLastSnapshotAndItsWarning(String signal, int status) {
        Path project = user.folderIn(user.workspace());
        Path lock = user.home().resolve(".local/state/sandvault/snapshots/lock");
        String script = "echo >.envrc; echo ready; until rm go 2>/dev/null; do sleep 0.1; done";
        // The last snapshot has to wait for whoever holds this.
        String hold =
                "import fcntl, sys, time; f = open(sys.argv[1], 'w'); fcntl.lockf(f, fcntl.LOCK_EX); print('held', flush=True); time.sleep(99)";
        try (Running session = user.sv("-v", "--snapshot", "shell", "--", "sh", "-c", script)
                .in(project)
                .start()) {
            session.awaitOut("ready");
            try (Running holder = user.command("python3", "-c", hold, lock).start()) {
                holder.awaitOut("held");
                user.write(project.resolve("go"), "");
                Await.until("sv looks for changes", () -> session.err().contains("looking for changes"));

                session.signal(signal);
                Await.until("sv has the signal", () -> session.err().contains("Another Ctrl-C"));
            }

            session.finish().assertStatus(status).assertErrContains("can run on the host, as you: .envrc");
        }
        assertThat(user.sv("log").output()).containsPattern("exit 0 +1 +" + project);
    }

    @Test
    void underNohupAProgramThatIgnoresHupOutlivesItsTerminalAndKeepsItsStatus() {
        Path project = user.folderIn(user.workspace());
        try (var terminal = new Terminal(user)) {
            terminal.type(
                    "cd " + project
                            + "; nohup sv --snapshot shell -- sh -c 'trap \"\" HUP; touch ran; until rm go; do sleep 0.1; done' >/dev/null");
            Await.until("the program runs", () -> Files.exists(project.resolve("ran")));
        }
        // Longer than a session gets after a hang-up.
        LockSupport.parkNanos(Duration.ofSeconds(3).toNanos());
        user.write(project.resolve("go"), "");

        Await.untilAsserted(() -> assertThat(user.sv("log").output()).containsPattern("exit 0 +1 +" + project));
        assertThat(project.resolve("go")).doesNotExist();
    }

    @Test
    @LinuxOnly("macOS has no /dev/full")
    void outputThatCannotBeWrittenIsAnErrorButAReaderMayLeave() {
        Path project = user.folderIn(user.workspace());
        user.sv("--snapshot", "shell", "--", "sh", "-c", "seq 19000 | tee a >b")
                .in(project)
                .output();

        for (String words : List.of("diff --patch", "log --json", "--version")) {
            user.outside("sv " + words + " >/dev/full").in(project).run().assertRefused("No space left on device");
        }
        user.outside("sv diff --patch | head -1").in(project).run().assertPrints("diff --git a/a b/a");
    }

    @Test
    void settingsAtTheirLimitsStartASession() {
        String many =
                IntStream.range(1, 2000).mapToObj("V%d = 'x'\n"::formatted).collect(Collectors.joining());
        user.settings("[env.set]\n" + many + "L".repeat(1000) + " = '" + "x".repeat(130_000) + "'");

        user.inside("echo $V1999; printenv $1 | wc -c", "L".repeat(1000)).run().assertPrints("x", 130_001);
    }

    /** The first process of that program below sv. */
    private static ProcessHandle awaitPart(Running session, String name) {
        for (long start = System.nanoTime();
                System.nanoTime() - start < Duration.ofSeconds(30).toNanos(); ) {
            for (List<Long> level = List.of(session.pid()); !level.isEmpty(); level = children(level)) {
                for (long pid : level) {
                    if (read("/proc/" + pid + "/comm").equals(name)) {
                        return ProcessHandle.of(pid).orElseThrow();
                    }
                }
            }
        }
        throw new AssertionError("no " + name + " started");
    }

    /** Far quicker than a ProcessHandle, which reads all of /proc. */
    private static List<Long> children(List<Long> parents) {
        return parents.stream()
                .flatMap(pid -> Stream.of(
                        Objects.requireNonNullElse(new File("/proc/" + pid + "/task").listFiles(), new File[0])))
                .flatMap(task -> Stream.of(read(task + "/children").split(" ", -1)))
                .filter(word -> !word.isEmpty())
                .map(Long::parseLong)
                .toList();
    }

    private static String read(String file) {
        try {
            return Files.readString(Path.of(file)).strip();
        } catch (IOException ended) {
            return "";
        }
    }
}
