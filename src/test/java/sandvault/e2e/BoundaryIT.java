package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a session cannot reach. Each test runs one script on both sides, so a broken script cannot pass for a wall. */
@EndToEnd
class BoundaryIT {
    private final HostUser user = user();

    HostUser user() {
        return HostUser.shared();
    }

    /** The words before a command that is to run in a session. */
    List<Object> session() {
        return List.of("sv", "shell", "--");
    }

    @Test
    void theProgramRunsAsTheAccountAndInNoOtherGroup() {
        assertThat(inside("id -un; id -Gn").output().split("\\s"))
                .filteredOn(name -> !Machine.CURRENT.isEveryonesGroup(name))
                .containsExactly(user.account(), user.account());
    }

    @Test
    void theHostHomeCannotBeReadThoughAllUsersMay() {
        Path secret = secretIn(user.home());

        assertOnlyTheHostCan("cat \"$1\"", secret);
        assertOnlyTheHostCan("ls \"$1\" | grep \"$2\"", user.home(), secret.getFileName());
    }

    @Test
    void aLinkInTheWorkspaceDoesNotLeadToTheHostHome() {
        Path link = user.workspace().resolve(Scratch.name());
        user.command("ln", "-s", secretIn(user.home()), link).output();

        assertOnlyTheHostCan("cat \"$1\"", link);
    }

    @Test
    @LinuxOnly("macOS has no /proc")
    void procDoesNotLeadToTheHostHome() {
        Path secret = secretIn(user.home());

        assertOnlyTheHostCan("cat /proc/[0-9]*/root\"$1\" | grep secret", secret);
        assertOnlyTheHostCan("cat /proc/[0-9]*/cwd/\"$1\" | grep secret", secret.getFileName());
    }

    @Test
    @LinuxOnly("macOS has no /proc")
    void aFolderThatTheCallerHasOpenDoesNotLeadToTheHostHome() {
        String read = "cat /proc/[0-9]*/fd/*/\"$1\" 2>/dev/null | grep -q secret && echo reached || echo refused";
        String caller = "exec 3<. 7<. 9<.; exec \"$@\"";
        Path name = secretIn(user.home()).getFileName();

        user.outside(caller, "sh", "-c", read, "sh", name).run().assertPrints("reached");
        user.outside(caller, session().toArray())
                .args("sh", "-c", read, "sh", name)
                .run()
                .assertPrints("refused");
    }

    @Test
    void anotherUsersHomeAndWorkspaceCannotBeRead() {
        try (HostUser other = HostUser.create().install()) {
            Path inWorkspace = secretIn(other, other.workspace());
            Path inAccountHome = other.accountHome().resolve("secret");
            other.inside("chmod 777 \"$HOME\" \"$SHARED_WORKSPACE\"; cp \"$1\" \"$2\"", inWorkspace, inAccountHome)
                    .output();

            assertOnlyTheHostCan("cat \"$1\"", secretIn(other, other.home()));
            for (Path secret : List.of(inWorkspace, inAccountHome)) {
                other.inside(attempt("cat \"$1\""), secret).run().assertPrints("reached");
                inside(attempt("cat \"$1\""), secret).run().assertPrints("refused");
            }
        }
    }

    @Test
    void openingTheWorkspaceFromInsideShowsItToNoOtherUser() {
        try (HostUser owner = HostUser.create().install()) {
            Path secret = secretIn(owner, owner.workspace());
            owner.inside("chmod 777 \"$SHARED_WORKSPACE\"").output();

            owner.outside(attempt("cat \"$1\""), secret).run().assertPrints("reached");
            user.outside(attempt("cat \"$1\""), secret).run().assertPrints("refused");
        }
    }

    static List<Path> hostOnlyFolders() {
        return Machine.CURRENT.hostOnlyFolders();
    }

    @ParameterizedTest
    @MethodSource("hostOnlyFolders")
    void aWorldReadableFileOutsideTheSystemFoldersCannotBeRead(Path folder) {
        assertOnlyTheHostCan(
                "cat \"$1\"", Scratch.write(Scratch.folderIn(folder).resolve("file"), "rw-r--r--", "x"));
    }

    @Test
    void aSocketUnderRunThatIsOpenToAllCannotBeReached() throws IOException {
        Path socket = Scratch.folderIn(Path.of("/var/run").toRealPath()).resolve("socket");
        try (Running _ = Command.of("socat", "UNIX-LISTEN:" + socket + ",fork,mode=777", "PIPE")
                .env("PATH", Machine.CURRENT.searchPath())
                .start()) {
            String connect = "echo hello | socat - UNIX-CONNECT:\"$1\"";
            Await.untilAsserted(() -> user.outside(connect, socket).output());

            assertOnlyTheHostCan(connect, socket);
        }
    }

    @Test
    void aHostProcessCannotBeSignalled() {
        try (Running process = user.outside("echo ready; exec cat").start().awaitOut("ready")) {
            assertOnlyTheHostCan("kill -s CONT \"$1\"", process.pid());
        }
    }

    @Test
    @LinuxOnly("on macOS ps runs outside the profile")
    void aHostProcessCannotBeSeen() {
        try (Running _ =
                user.outside("echo ready; read -r _", "on-the-host").start().awaitOut("ready")) {
            assertOnlyTheHostCan("ps -eww -o args | grep 'on-the-hos[t]'");
        }
    }

    @Test
    @LinuxOnly("macOS has no IPC namespaces")
    void theHostsSharedMemoryCannotBeSeen() {
        String id = user.command("ipcmk", "--shmem", "4096", "--mode", "0666")
                .output()
                .replaceAll("\\D", "");
        try {
            assertOnlyTheHostCan("ipcs -m -i \"$1\" | grep bytes=4096", id);
        } finally {
            user.command("ipcrm", "-m", id).output();
        }
    }

    @Test
    void hostVariablesAreInNoEnvironmentThatASessionCanRead() {
        String search = attempt("{ env; cat /proc/[0-9]*/environ; } | grep -a 'made-up-valu[e]'");
        Map<String, String> variables = Map.of(
                "ANTHROPIC_API_KEY", "made-up-value", "SSH_AUTH_SOCK", "/made-up-value", "OTHER", "made-up-value");
        Command outside = user.outside(search);
        Command inside = inside(search);
        variables.forEach(outside::env);
        variables.forEach(inside::env);

        outside.run().assertPrints("reached");
        inside.run().assertPrints("refused");
    }

    @Test
    void aWorldWritableSystemFolderCanBeReadButNotWritten() {
        Path folder = Scratch.folderIn(Machine.CURRENT.softwareFolder());
        Command.of("chmod", "777", folder).output();
        Path file = Scratch.write(folder.resolve("file"), "rw-rw-rw-", "text\n");

        inside("cat \"$1\"", file).run().assertPrints("text");
        assertOnlyTheHostCan("touch \"$1/new-$(id -u)\"", folder);
        assertOnlyTheHostCan("echo more >>\"$1\"", file);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/tmp", "/var/tmp", "/dev/shm"})
    @LinuxOnly("on macOS these folders are shared")
    void aTemporaryFolderIsTheSessionsOwn(Path folder) {
        Path file = folder.resolve(Scratch.name());

        inside("echo text >\"$1\" && cat \"$1\"", file).run().assertPrints("text");

        assertThat(file).doesNotExist();
        inside(attempt("cat \"$1\""), file).run().assertPrints("refused");
    }

    @Test
    @LinuxOnly("on macOS devices are denied, not absent")
    void noDiskOrKernelDeviceIsThere() {
        assertOnlyTheHostCan("find /dev -type b -o -name kmsg -o -name mem | grep .");
    }

    Command inside(String script, Object... arguments) {
        return user.command(session().toArray()).args("sh", "-c", script, "sh").args(arguments);
    }

    void assertOnlyTheHostCan(String script, Object... arguments) {
        user.outside(attempt(script), arguments).run().assertPrints("reached");
        inside(attempt(script), arguments).run().assertPrints("refused");
    }

    private static String attempt(String script) {
        return "if (" + script + ") >/dev/null 2>&1; then echo reached; else echo refused; fi";
    }

    private Path secretIn(Path folder) {
        return secretIn(user, folder);
    }

    private static Path secretIn(HostUser owner, Path folder) {
        return owner.write(folder.resolve(Scratch.name()), "secret\n");
    }
}
