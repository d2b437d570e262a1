package sandvault.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import sandvault.os.Failure;

class CredentialTest {
    private final ArrayDeque<String> answers = new ArrayDeque<>();
    private long now;
    private int fetches;

    @Test
    void requestsThatWereRejectedTogetherCauseOneFetch() throws IOException {
        Credential credential = credential("old", "new");
        var _ = credential.fetchAtStart();

        assertThat(credential.renew("old")).isTrue();
        assertThat(credential.renew("old")).isTrue();

        assertThat(credential.value()).isEqualTo("new");
        assertThat(fetches).isEqualTo(2);
    }

    @Test
    void aFailedOrUnchangedFetchKeepsTheSecretAndRepeatsNothing() throws IOException {
        Credential credential = credential("old", "old");
        var _ = credential.fetchAtStart();

        assertThat(credential.renew("old")).isFalse();
        assertThat(credential.renew("old")).isFalse();

        assertThat(credential.value()).isEqualTo("old");
    }

    @Test
    void aMissingSecretIsAskedForAFewTimesAMinute() throws IOException {
        Credential credential = credential();
        for (int i = 0; i < 100; i++) {
            assertThatThrownBy(credential::value).isInstanceOf(Refusal.class).hasMessage("none is stored");
        }
        assertThat(fetches).isEqualTo(Credential.MAX_FETCHES_A_MINUTE);

        answers.add("late");
        now += TimeUnit.MINUTES.toNanos(1);

        assertThat(credential.value()).isEqualTo("late");
    }

    @Test
    void aSlowFetchHoldsUpNoOtherRequestAndEndsWithTheSession() throws IOException, InterruptedException {
        var started = new CountDownLatch(1);
        var cancelled = new CompletableFuture<String>();
        var credential = new Credential(new Credential.Source() {
            @Override
            public String fetch(boolean mayUseTerminal) {
                if (!mayUseTerminal) {
                    started.countDown();
                }
                return mayUseTerminal ? "old" : cancelled.join();
            }

            @Override
            public void cancel() {
                cancelled.complete("old");
            }
        });
        var _ = credential.fetchAtStart();
        Thread renewing = Thread.ofPlatform().daemon().start(() -> credential.renew("old"));
        started.await();

        assertThat(credential.value()).isEqualTo("old");
        credential.close();
        assertThat(renewing.join(Duration.ofSeconds(30))).isTrue();
    }

    private Credential credential(String... secrets) throws IOException {
        answers.addAll(List.of(secrets));
        return new Credential(
                _ -> {
                    fetches++;
                    if (answers.isEmpty()) {
                        throw new Failure("none is stored.");
                    }
                    return answers.remove();
                },
                () -> now);
    }
}
