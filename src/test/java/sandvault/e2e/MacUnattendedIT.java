package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Detaching, {@code sv allow} and the timeout on a simulated Mac, with the real tmux. */
@EndToEnd
class MacUnattendedIT {
    @AutoClose
    private final SimulatedMac mac = new SimulatedMac();

    private final SimulatedMacUser alice = mac.alice().install();

    @Test
    void aDetachedSessionFollowsSvAllowAndCapsAreRefused() {
        alice.settings("network.allow = []");
        String id = alice.sv(
                        "shell",
                        "--detach",
                        "--",
                        "sh",
                        "-c",
                        "while read host; do curl -s -o /dev/null -w 'got %{http_code}\\n' $host; done; exit 3")
                .output();
        try (var terminal = new Terminal(alice)) {
            terminal.type(SimulatedMac.SV + " attach; echo status $?")
                    .await("detaches")
                    .type("other.test")
                    .await("got 403");
            alice.sv("allow", "--once", "other.test").run().assertSuccess();
            // The name is admitted now, and the simulation has no such host.
            terminal.type("other.test").await("got 502");
            alice.sv("allow", "--once", "--reach", 5432)
                    .run()
                    .assertStatus(1)
                    .assertErrContains("only in new sessions");
            terminal.press("C-d").awaitLine("status 3");
        }
        assertThat(alice.sv("log", id).output()).contains("exit 3", "| got 502");

        alice.sv("shell", "--timeout", "15s", "--", "sh", "-c", "trap 'echo asked' TERM; while :; do sleep 0.2; done")
                .run()
                .assertStatus(124)
                .assertOut("asked\n");
        alice.awaitNoSession();

        alice.settings("limits.memory_mb = 500");
        alice.inside("echo ran").run().assertRefused("limits.memory_mb", "macOS");
    }
}
