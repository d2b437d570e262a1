package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs no systemd. {@code scripts/test vm} has the caps in force. */
@EndToEnd
@LinuxOnly("macOS has no OOM killer")
class TimeoutAndCapsIT extends InProject {
    @Test
    void aTimeoutAsksFirstAndLeavesARecordThatCanBeUndone() {
        String before = state();

        sv("wreck", "--timeout", "8s", "--", "trap 'echo saved | tee saved; exit 0' TERM; while :; do sleep 0.1; done")
                .run()
                .assertStatus(124)
                .assertOut("saved\n")
                .assertErrContains("--timeout", "1 file changed");

        assertThat(SessionLog.latest(user).text()).contains("exit 124", "--timeout");
        sv("undo", "--yes").run().assertSuccess();
        assertThat(state()).isEqualTo(before);
    }

    @Test
    void aProgramThatIgnoresItIsEndedWithAllThatItStarted() {
        SessionLog session = SessionLog.detach(
                user,
                sv(
                        "wreck",
                        "--detach",
                        "--timeout",
                        "8s",
                        "--",
                        "trap 'echo asked' TERM; setsid sleep 600 & while :; do sleep 0.1; done"));

        session.await("state", "ended");

        assertThat(session.field("status")).isEqualTo("124");
        assertThat(session.field("screen")).contains("asked");
        assertThat(user.sandboxProcesses()).isEmpty();
    }

    @Test
    void aProgramThatHasItsSupervisorSuspendedIsEndedAllTheSame() {
        user.write(
                project.resolve("stop"),
                "setsid sh -c 'touch apart; exec sleep 600' & until [ -e apart ]; do sleep 0.05; done; kill -STOP $$");
        try (var terminal = new Terminal(user)) {
            terminal.type("sv shell --timeout 8s " + project + " -- sh stop")
                    .await("Stopped")
                    .awaitPrompt();
            assertThat(user.sandboxProcesses()).anyMatch(process -> process.contains("sleep 600"));

            Await.untilAsserted(
                    () -> assertThat(user.sandboxProcesses()).noneMatch(process -> process.contains("sleep 600")));

            terminal.type("fg; echo status $?").awaitLine("status 124");
        }
    }

    @Test
    void aProgramThatEndsInTimeKeepsItsStatusAndABadTimeRunsNothing() {
        sv("shell", "--timeout", "1h30m", "--", "sh", "-c", "exit 3")
                .run()
                .assertStatus(3)
                .assertQuiet();
        sv("shell", "--timeout", "90", "--", "echo", "ran").run().assertRefused("--timeout", "its unit");
        sv("shell", "--timeout", "1h", "--ssh", "--", "echo", "ran").run().assertRefused("--ssh");
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory_mb = 500", "cpus = 1.5"})
    void aCapThatCannotBeEnforcedStopsTheLaunch(String cap) {
        // The tests' users have no login, so they have no user manager even where systemd runs.
        settings("limits." + cap);
        String setting = "limits." + cap.split(" ", -1)[0];

        agent("echo ran").run().assertRefused(setting, "config.toml:1", "cannot be enforced", "systemd");
        sv("wreck", "--detach", "--", "touch ran").run().assertRefused(setting, "systemd");
        sv("wreck", "--ssh", "--", "echo ran").run().assertRefused(setting, "sshd");
        assertThat(sv("doctor").run().assertStatus(1).out()).containsPattern("problem +caps");
        assertThat(sv("policy").output()).containsPattern("limit +'(500 MB|1.5 CPUs)");

        settings("limits." + cap + "\n[vaults.default.limits]\nmemory_mb = 0\ncpus = 0");
        agent("echo ran").run().assertOut("ran\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--no-snapshot", "--no-sandbox"})
    void theOomKillerPrefersTheSessionToTheUsersPrograms(String option) {
        String script = "sh -c 'cat /proc/self/oom_score_adj'";

        assertThat(Integer.parseInt(user.outside(script).output())).isLessThan(1000);
        sv("shell", option, "--", "sh", "-c", script).run().assertOut("1000\n");
    }
}
