package sandvault.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ThrottleTest {
    private static final Duration NEVER = Duration.ofDays(1);

    private final Semaphore runs = new Semaphore(0);

    @Test
    void requestsWithinTheIntervalWaitAndAreLeftToWhoeverStopsIt() throws InterruptedException {
        var throttle = new Throttle(Duration.ZERO, NEVER, runs::release);
        throttle.request();
        runs.acquire();

        throttle.request();
        throttle.request();

        assertThat(throttle.stop()).isTrue();
        assertThat(runs.availablePermits()).isZero();
    }

    @Test
    void noRequestIsLostAsItsThreadComesAndGoes() throws InterruptedException {
        var throttle = new Throttle(Duration.ZERO, Duration.ZERO, runs::release);

        for (int round = 0; round < 2000; round++) {
            throttle.request();
            assertThat(runs.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
        }

        assertThat(throttle.stop()).isFalse();
    }
}
