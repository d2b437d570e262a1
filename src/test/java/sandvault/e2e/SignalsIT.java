package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Signals reach the program, and a session leaves nothing behind however it ends. */
@EndToEnd
class SignalsIT {
    private static final String IDLE = "echo ready; while :; do sleep 0.1; done";

    private final HostUser user = HostUser.shared();

    @ParameterizedTest
    @ValueSource(strings = {"HUP", "INT", "TERM"})
    void aSignalToSvRunsTheProgramsTrapAndItsStatusIsReturned(String signal) {
        try (Running session = ready("trap 'echo trapped; exit 42' " + signal + "; " + IDLE)) {
            session.signal(signal).finish().assertStatus(42).assertOut("ready\ntrapped\n");
        }
    }

    @ParameterizedTest
    @CsvSource({"HUP, 129", "INT, 130", "TERM, 143"})
    void aSignalToSvEndsAProgramThatHasNoTrap(String signal, int status) {
        try (Running session = ready("echo ready; exec sleep 1000")) {
            session.signal(signal).finish().assertStatus(status).assertQuiet();
        }
    }

    @Test
    void aProgramMayOutliveSeveralSignals() {
        try (Running session = ready("trap 'n=$((n+1)); echo got $n' TERM; trap 'exit 3' HUP; " + IDLE)) {
            session.signal("TERM").awaitOut("got 1").signal("TERM").awaitOut("got 2");

            session.signal("HUP").finish().assertStatus(3).assertOut("ready\ngot 1\ngot 2\n");
        }
    }

    @ParameterizedTest
    @CsvSource({"KILL, 137", "TERM, 143", "INT, 130", "QUIT, 131", "SEGV, 139"})
    void aProgramKilledByASignalGives128PlusItsNumber(String signal, int status) {
        user.inside("ulimit -c 0; kill -s $1 $$", signal)
                .run()
                .assertStatus(status)
                .assertQuiet();
    }

    @Test
    @LinuxOnly("macOS has no /proc")
    void theProgramStartsWithNoSignalIgnoredOrBlocked() {
        // 32 and 33 are glibc's own, and stay ignored after any posix_spawn.
        assertThat(user.sv("shell", "--", "grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status")
                        .output())
                .matches("SigBlk:\t0{16}\nSigIgn:\t0{7}(00|18)0{7}");
    }

    @Test
    void killingSvEndsEvenAProgramThatIgnoresSignals() {
        try (Running session = ready("trap '' HUP INT TERM; sleep 1000 & " + IDLE)) {
            assertThat(user.sandboxProcesses()).isNotEmpty();

            session.signal("KILL").finish().assertStatus(137);

            user.awaitNoSession();
        }
    }

    @Test
    void thePlanOfAKilledSessionIsSweptByALaterOne() {
        user.inside("true").output();
        String before = sessions();
        try (Running session = ready(IDLE)) {
            assertThat(sessions()).isNotEqualTo(before);
            session.signal("KILL").finish();
        }
        user.awaitNoSession();

        Await.untilAsserted(() -> {
            user.inside("true").output();
            assertThat(sessions().lines()).isSubsetOf(before.lines().toList());
        });
    }

    @Test
    void aTmuxLeftRunningEndsWithTheSessionAndFreesTheCallersPipe() {
        assertEndsTmux("sv shell");
    }

    @Test
    @LinuxOnly("on macOS only the profile tells one session's processes from another's")
    void aTmuxLeftRunningEndsWithAnUnconfinedSessionToo() {
        assertEndsTmux("sv -x shell");
    }

    private void assertEndsTmux(String shell) {
        user.outside(
                        shell + " -- sh -c \"$1\" 2>&1 | cat",
                        "tmux -S \"$TMPDIR/tmux\" new-session -d sleep 1000 && { nohup sleep 1000 2>/dev/null & echo started; }")
                .timeout(Duration.ofSeconds(30))
                .run()
                .assertPrints("started");

        user.awaitNoSession();
    }

    @Test
    void termOrKillAtAnyMomentLosesNoStatusAndLeavesNoOrphan() {
        String program = "trap 'exit 42' TERM; " + IDLE;
        long window = startUpNanos(program) * 5 / 4;
        Random random = new Random(200);
        for (int run = 0; run < 200; run++) {
            String signal = random.nextBoolean() ? "TERM" : "KILL";
            long delay = (long) (random.nextDouble() * window);
            try (Running session =
                    user.inside(program).timeout(Duration.ofSeconds(30)).start()) {
                LockSupport.parkNanos(delay);
                Result result = session.signal(signal).finish();

                if (result.err().contains("Error occurred during initialization of VM")) {
                    // A JVM that is signalled in one moment of its own start gives up, before any code of ours.
                    // Its exit races with that of the signal.
                    assertThat(result.assertOut("").status()).isIn(1, 143);
                    continue;
                }
                List<Integer> afterTerm = result.out().contains("ready") ? List.of(42) : List.of(42, 143);
                assertThat(result.status())
                        .as("run %d, %s after %d ms: %s", run, signal, delay / 1_000_000, result)
                        .isIn(signal.equals("KILL") ? List.of(137) : afterTerm);
            }
        }

        user.awaitNoSession();
        Await.untilAsserted(
                () -> assertThat(Machine.CURRENT.processesOf(user.name())).isEmpty());
        user.inside("echo ran").run().assertPrints("ran");
    }

    /** Spreads the moments over the whole start-up, however fast the machine is. */
    private long startUpNanos(String program) {
        long shortest = Long.MAX_VALUE;
        for (int run = 0; run < 3; run++) {
            long start = System.nanoTime();
            try (Running session = ready(program)) {
                shortest = Math.min(shortest, System.nanoTime() - start);
                session.signal("TERM").finish().assertStatus(42);
            }
        }
        return shortest;
    }

    private Running ready(String script) {
        return user.inside(script).timeout(Duration.ofSeconds(30)).start().awaitOut("ready");
    }

    private String sessions() {
        return Command.of("ls", "-A", Machine.CURRENT.sessions(user.name())).output();
    }
}
