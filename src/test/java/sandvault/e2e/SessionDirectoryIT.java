package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What is running is known from the session directories, which no session can influence. */
@EndToEnd
class SessionDirectoryIT {
    private static final String WAIT = "echo $SV_SESSION_ID ready; exec cat";

    @AutoClose
    private static HostUser user;

    @BeforeAll
    static void install() {
        user = HostUser.create().install();
    }

    @Test
    void aSessionCanReachNoFileOfItsDirectory() {
        String script = """
                directory=${SV_AGENT_CHANNEL%/*}
                for name in session policy holder plan report control; do
                    (: <"$directory/$name" || : >>"$directory/$name") 2>/dev/null && echo "$name is open"
                done
                """ + WAIT;
        try (Running session = user.inside(script).start().awaitOut("ready")) {
            assertThat(session.out()).doesNotContain("is open");
            Command.of("ls", directory(session))
                    .run()
                    .assertPrints("agents", "control", "holder", "plan", "policy", "report", "session");
            session.finish().assertSuccess();
            assertThat(directory(session)).doesNotExist();
        }
    }

    @Test
    @LinuxOnly("it calls the entry script through sudo's rule for Linux")
    void aPlanIsCarriedOutOnlyOnce() {
        try (Running session = user.inside(WAIT).start().awaitOut("ready")) {
            Path enter = new Installation(user).copyOf(Checkout.shared()).resolve("libexec/enter");

            user.command("sudo", "-n", "-u", user.account(), enter, id(session))
                    .run()
                    .assertStatus(1)
                    .assertOut("")
                    .assertErrContains("There is no plan");

            assertThat(user.sv("ps").output()).contains(id(session).substring(0, 8));
        }
        user.awaitNoSession();
    }

    @Test
    @LinuxOnly("on a Mac, withdrawing a share ends every session")
    void withdrawingAShareSparesOnlyTheSessionsThatAreKnownToLackIt() {
        Path project = user.folderIn(user.home());
        try (Running without = user.inside(WAIT).start().awaitOut("ready");
                Running unlisted = user.inside(WAIT).start().awaitOut("ready")) {
            // As for a session that an earlier release started.
            Command.of("rm", directory(unlisted).resolve("holder")).output();
            user.withSudo(user.sv("share", project)).assertSuccess();
            try (Running with = user.inside(WAIT).start().awaitOut("ready")) {
                user.withSudo(user.sv("unshare", project)).assertSuccess();

                assertThat(with.finish().status()).isNotZero();
                assertThat(unlisted.finish().status()).isNotZero();
                without.finish().assertSuccess();
            }
        }
    }

    @Test
    void onAMacASessionCannotPoseAsAnotherByItsCommandLine() {
        try (var mac = new SimulatedMac()) {
            SimulatedMacUser alice = mac.alice().install();
            String pose =
                    "exec -a \"/bin/bash $SV_GUEST/macos-init.sh $HOME /private/tmp/sv-0badf00d lasting\" sleep 600";
            try (Running session =
                    alice.inside("bash -c \"$1\" & " + WAIT, pose).start().awaitOut("ready")) {
                Await.untilAsserted(
                        () -> assertThat(alice.sandboxProcesses()).anyMatch(line -> line.contains("sv-0badf00d")));

                assertThat(alice.sv("ps").output())
                        .contains(id(session).substring(0, 8))
                        .doesNotContain("0badf00d");

                alice.sv("kill", id(session)).output();
                assertThat(session.finish().status()).isNotZero();
            }
        }
    }

    @Test
    @LinuxOnly("it reads the kernel's counts of wake-ups")
    void theScriptsOfAnIdleSessionNeverWake() {
        try (var terminal = new Terminal(user)) {
            terminal.type("sv shell --allow example.com -- sh -c 'echo ready; exec cat'")
                    .awaitLine("ready");
            String count = "for id in $(ps -o pid= -u \"$1\"); do echo $id; grep ctxt_switches /proc/$id/status; done";

            Await.untilAsserted(() -> {
                String before =
                        Command.sh(count + "; sleep 1.2", user.account()).run().out();
                assertThat(Command.sh(count, user.account()).run().out())
                        .contains("ctxt_switches")
                        .isEqualTo(before);
            });
        }
        user.awaitNoSession();
    }

    private static String id(Running session) {
        return session.out().lines().toList().getLast().substring(0, 36);
    }

    private static Path directory(Running session) {
        return Machine.CURRENT.sessions(user.name()).resolve(id(session).substring(0, 8));
    }
}
