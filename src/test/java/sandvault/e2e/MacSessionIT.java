package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.e2e.SimulatedMac.Fault;

@EndToEnd
class MacSessionIT {
    private static final String SESSIONS = "/var/sandvault/run/sandvault-alice/sessions";
    private static final String LEAVE_MUCH_BEHIND = """
            echo left >"$TMPDIR/file" && mkdir "$TMPDIR/closed" && echo >"$TMPDIR/closed/file" && chmod 0 "$TMPDIR/closed"
            (trap '' HUP TERM; /simulation/linux/setsid sleep 600 &) </dev/null >/dev/null 2>&1
            echo "$TMPDIR ready"
            """;

    @AutoClose
    private static SimulatedMac mac;

    private static SimulatedMacUser alice;

    @BeforeAll
    static void install() {
        mac = new SimulatedMac();
        alice = mac.alice().install();
    }

    @AfterEach
    void nothingIsLeftRunning() {
        mac.clearFaults();
        alice.awaitNoSession();
    }

    @Test
    void theProxyOnTheSharedLoopbackTakesTheSessionsTokenAlone() {
        String script = """
                status() { curl -s -o /dev/null -w '%{http_code}\\n' --noproxy '' "$@"; }
                status $1; status -x 127.0.0.1:${SV_PROXY% *} $1; status -x sv:guess@127.0.0.1:${SV_PROXY% *} $1
                sv policy --native | grep -c "localhost:${SV_PROXY% *}"
                case $JAVA_TOOL_OPTIONS in *preferIPv4Stack*https.proxyPassword*) echo java ;; esac
                """;
        try (Running server = alice.command(
                        "python3", "-u", "-m", "http.server", "--bind", "127.0.0.1", "-d", "/usr", 0)
                .start()
                .awaitOut("\n")) {
            String address = server.out().replaceAll("(?s).*http://([\\d.:]+)/.*", "$1");

            alice.inside(script, address)
                    .env("SANDVAULT_ARGS", "--allow " + address)
                    .run()
                    .assertPrints(200, 407, 407, 1, "java");
        }
    }

    @Test
    void throughTheProxyTheSharedLoopbackLeadsToPublishedPortsAlone() {
        String script = """
                python3 -m http.server --bind 127.0.0.1 -d /usr 8123 >/dev/null 2>&1 &
                until curl -fs -o /dev/null 127.0.0.1:8123; do sleep 0.1; done
                for host in 0.0.0.0 127.1; do
                    for port in 8123 8124; do curl -s -o /dev/null -w '%{http_code}\\n' --noproxy '' http://$host:$port; done
                done
                """;
        try (Running hosts = alice.command(
                        "python3", "-u", "-m", "http.server", "--bind", "127.0.0.1", "-d", "/usr", 8124)
                .start()
                .awaitOut("\n")) {
            alice.inside(script)
                    .env("SANDVAULT_ARGS", "--allow allowed.test --publish 8123")
                    .run()
                    .assertOut("200\n403\n200\n403\n");

            assertThat(hosts.out()).contains(":8124");
        }
    }

    /** With a longer user name than any here, the path is too long for a socket. A file in its place has the same effect. */
    @Test
    void whereThereCanBeNoSocketAnAgentInAShellSaysThatItHasNoSnapshot() {
        alice.settings("[agents.wreck]\ncommand = '/bin/sh'\nargs = ['-c']");
        String script = "echo ready; until [ -e \"$SV_AGENT_CHANNEL/s\" ]; do sleep 0.1; done; wreck 'echo ran'";
        try (Running session = alice.inside(script).start()) {
            session.awaitOut("ready");
            mac.root("cd /var/sandvault/run/$1/sessions/*/agents && touch s", alice.account());

            session.finish().assertOut("ready\nran\n").assertErrContains("wreck gets no snapshot here");
        }
    }

    @Test
    void theLongestVaultNameLeavesRoomForTheSocketOnWhichAnAgentInAShellGetsItsSnapshot() {
        String vault = "v".repeat(32);
        alice.settings("[agents.wreck]\ncommand = '/bin/sh'\nargs = ['-c']");
        alice.build("--vault", vault).assertSuccess();
        try {
            assertThat(alice.sv("--vault", vault, "shell", "--", "sh", "-c", "wreck 'touch new'")
                            .run()
                            .err())
                    .contains("1 file changed")
                    .doesNotContain("no snapshot");
        } finally {
            alice.withPassword(alice.sv("--vault", vault, "uninstall", "--yes")).assertSuccess();
            alice.settings("");
        }
    }

    @Test
    void aSessionIsListedKilledAndUndone() {
        Path project = alice.workspace().resolve(Scratch.name());
        alice.outside("mkdir $1 && echo old >$1/file", project).output();
        try (Running session = alice.inside("rm file; echo $SV_SESSION_ID ready; exec sleep 600")
                .in(project)
                .env("SANDVAULT_ARGS", "--snapshot")
                .start()
                .awaitOut("ready")) {
            String id = session.out().substring(0, 8);
            assertThat(alice.sv("ps").output()).contains(id);

            alice.sv("kill", id).output();

            session.finish().assertStatus(143).assertErrContains("1 file changed");
            alice.sv("undo", id, "--yes").output();
            alice.command("cat", project.resolve("file")).run().assertPrints("old");
        }
    }

    @Test
    void argumentsArriveUnchanged() {
        Object[] arguments = {"", "two words", "$HOME", "`id`", "*", "it's \"so\"", "-n", "grüße"};
        alice.sv("shell", "--", "printf", "%s\\n").args(arguments).run().assertPrints(arguments);
        assertThat(mac.calls()).noneMatch(call -> call.contains("two words"));
    }

    @Test
    void theStreamsStayApartAndCarryAnyBytes() {
        byte[] bytes = new byte[300_000];
        new Random(1).nextBytes(bytes);

        Result result = alice.inside("cat; echo aside >&2").stdin(bytes).run().assertSuccess();

        assertThat(result.bytes()).isEqualTo(bytes);
        assertThat(result.err()).isEqualTo("aside\n");
    }

    @ParameterizedTest
    @CsvSource({"exit 3, 3", "exit 65, 65", "exit 71, 71", "kill -KILL $$, 137", "kill -TERM 0, 143"})
    void theStatusIsTheProgramsOwn(String script, int status) {
        alice.inside(script).run().assertStatus(status).assertQuiet();
    }

    @Test
    void aProgramThatKillsAllItCanIsNoSuccess() {
        alice.inside("kill -KILL -1; kill -KILL $$").run().assertStatus(137);
    }

    @Test
    void theProgramStartsInTheWorkspaceWithNothingOfTheHosts() {
        alice.inside("echo \"$USER $HOME ${SECRET-unset}\"; pwd; ls /dev/fd/3 /dev/fd/[4-9] 2>/dev/null || :")
                .env("SECRET", "made-up")
                .in(alice.workspace())
                .run()
                .assertPrints("sandvault-alice /Users/sandvault-alice unset", alice.workspace());
    }

    @ParameterizedTest
    @ValueSource(strings = {"TERM", "INT", "HUP"})
    void aSignalToSvReachesTheProgram(String signal) {
        try (Running session = alice.inside("trap 'echo caught; exit 9' $1; echo ready; sleep 600 & wait", signal)
                .start()) {
            signalSv(session.awaitOut("ready"), signal);
            session.finish().assertStatus(9).assertOut("ready\ncaught\n").assertQuiet();
        }
    }

    @Test
    void whatTheProgramLeftEndsWithItAndOtherSessionsGoOn() {
        try (Running other =
                alice.inside("echo ready; cat; test -d \"$TMPDIR\"").start()) {
            other.awaitOut("ready");

            String folder = alice.inside(LEAVE_MUCH_BEHIND).output().split(" ", -1)[0];

            assertThat(folder).startsWith("/");
            assertThat(mac.exists(folder)).isFalse();
            assertThat(alice.sandboxProcesses()).contains("cat").doesNotContain("sleep 600");
            other.finish().assertSuccess();
        }
        assertThat(mac.list(SESSIONS)).isEmpty();
    }

    @Test
    void killingSvEndsTheSession() {
        try (Running session =
                alice.inside(LEAVE_MUCH_BEHIND + "trap '' HUP TERM; sleep 600").start()) {
            String folder = session.awaitOut("ready").out().split(" ", -1)[0];
            assertThat(mac.read(folder + "/file")).isEqualTo("left");

            signalSv(session, "KILL");

            alice.awaitNoSession();
            assertThat(mac.exists(folder)).isFalse();
        }
        alice.inside("true").run().assertPrints();
        assertThat(mac.list(SESSIONS)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"/Users/alice/notes", "/Users/Shared/notes", "/Volumes/Backup/notes", "/Library/Keychains/apsd"})
    void theProfileHidesWhatPermissionsWouldShow(Path file) {
        mac.root("echo secret >\"$1\"", file);
        alice.asAccount("cat \"$1\"", file).run().assertPrints("secret");

        alice.inside("cat /Library/Keychains/System.keychain \"$1\"", file)
                .run()
                .assertStatus(1)
                .assertOut("certificates\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/Users/Shared/new", "/Volumes/Backup/new", "/dev/disk0", "/dev/rdisk0", "/dev/bpf0"})
    void theProfileStopsWritesThatPermissionsWouldAllow(Path file) {
        alice.asAccount("echo before >\"$1\"", file).run().assertPrints();

        alice.inside("echo >/dev/null && echo ran; echo after >\"$1\"", file)
                .run()
                .assertOut("ran\n")
                .assertErrContains("Permission denied");
    }

    @Test
    void theProfileInForceIsThePrintedOneAndNamesNoPathOfTheUsers() {
        alice.inside("true").run().assertPrints();

        assertThat(alice.sv("policy", "--native").output()).contains(mac.profile());
        assertThat(mac.profile()).contains("(deny lsopen").doesNotContain("alice");
        assertThat(mac.parameters()).anyMatch(parameter -> parameter.endsWith("=" + alice.workspace()));
    }

    @Test
    void nothingOfTheAccountsRunsBeforeTheProfileIsOn() {
        alice.inside("""
                for file in .zshenv .zprofile .profile .bash_profile .bashrc; do
                    echo 'echo planted; echo >/Users/Shared/escaped' >~/$file
                done
                """).output();
        try {
            Result session = alice.sv("shell", "--", "zsh", "-c", "true").run();

            assertThat(session.out()).contains("planted");
            assertThat(mac.exists("/Users/Shared/escaped")).isFalse();
        } finally {
            alice.inside("cd && rm .zshenv .zprofile .profile .bash_profile .bashrc")
                    .output();
        }
    }

    @Test
    void noSandboxKeepsTheAccountAndDropsTheProfile() {
        mac.root("echo open >/Volumes/Backup/open; umask 077; echo closed >/Users/alice/closed");

        alice.sv("-x", "shell", "--", "sh", "-c", "id -un; cat /Volumes/Backup/open /Users/alice/closed; exit 4")
                .run()
                .assertStatus(4)
                .assertOut("sandvault-alice\nopen\n");
    }

    @Test
    void aSessionWithNoSandboxEndsNoOtherSession() {
        try (Running other = alice.inside("echo ready; cat").start()) {
            other.awaitOut("ready");

            alice.sv("-x", "shell", "--", "true").run().assertSuccess();

            assertThat(alice.sandboxProcesses()).contains("cat");
            other.finish().assertSuccess();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BAD_PROFILE", "CANNOT_APPLY"})
    void nothingRunsIfTheProfileCannotBeApplied(Fault fault) {
        mac.inject(fault, "^sandbox-exec");

        alice.inside("echo ran").run().assertRefused("nothing ran", "sandbox-exec: ");
    }

    @Test
    void aSessionHasAnUnlockedKeychainOfItsOwnAndXcodesDefaults() {
        String keychain = alice.accountHome() + "/Library/Keychains/sandvault.keychain-db";
        alice.inside("security add-generic-password -s service -a me -w kept").output();
        // As after a reboot.
        mac.root("sed -i 's/\"locked\": false/\"locked\": true/' \"$1\"", keychain);

        alice.inside("""
                        security list-keychains; security find-generic-password -s service -w
                        defaults read com.apple.dt.Xcode IDECustomDerivedDataLocation
                        """).run().assertPrints("    \"" + keychain + "\"", "kept", ".DerivedData");
        assertThat(mac.read(keychain)).contains("\"locks itself\": false");
    }

    @Test
    void aBrokenKeychainStopsNoSessionAndTakesNoInput() {
        mac.inject(Fault.NO_KEYCHAIN, "^security");

        alice.inside("cat").stdin("input").run().assertSuccess().assertOut("input");

        assertThat(mac.struck()).anyMatch(call -> call.startsWith("security"));
    }

    @Test
    void svInsideASessionRunsTheProgramInPlace() {
        alice.inside("sv shell -- id -un").run().assertPrints("sandvault-alice");
    }

    /** The started process is nsenter, which has to fork to join the Mac's processes. */
    private static void signalSv(Running session, String signal) {
        Command.sh(
                        "kill -s \"$1\" \"$2\"",
                        signal,
                        session.descendants().getFirst().pid())
                .output();
    }
}
