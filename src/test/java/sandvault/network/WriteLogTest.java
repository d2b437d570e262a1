package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.github.Denial;
import sandvault.github.Write;

class WriteLogTest {
    private final WriteLog log = new WriteLog(() -> {});
    private final List<Write> stored = new ArrayList<>();

    @BeforeEach
    void storeInMemory() {
        log.storeWith(() -> stored.add(writes().getLast()));
    }

    @Test
    void aWriteIsStoredBeforeItIsAllowed() throws Denial {
        log.allow("acme/app", List.of("addComment"));

        assertThat(stored)
                .singleElement()
                .matches(write -> write.isAllowed() && write.action().equals("addComment"));
    }

    @Test
    void aWriteThatCannotBeStoredOrComesAfterTheEndIsRefused() {
        log.close();

        assertThatThrownBy(() -> log.allow("acme/app", List.of("addComment"))).isInstanceOf(Denial.class);
        assertThat(writes()).singleElement().matches(write -> !write.isAllowed());
    }

    @Test
    void noFloodPushesAnAllowedWriteOutOfTheLog() throws Denial {
        for (int i = 0; i < 2 * WriteLog.MAX_REFUSED; i++) {
            log.refuse("acme/app", "push", "no");
        }
        log.allow("acme/app", Collections.nCopies(WriteLog.MAX_ALLOWED, "addComment"));

        assertThatThrownBy(() -> log.allow("acme/app", List.of("addComment"))).hasMessageContaining("limit");
        assertThat(writes()).hasSize(WriteLog.MAX_REFUSED + 1 + WriteLog.MAX_ALLOWED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a"})
    void theSessionsTextBecomesOneShortLineOfWholeCharacters(String start) {
        log.refuse(
                "a\tb",
                start + "\n\033\u2028\ud835" + Character.toString(0x1d49c).repeat(500),
                "no");

        assertThat(writes().getFirst().action())
                .startsWith(start + "????")
                .hasSizeLessThan(500)
                .matches(UTF_8.newEncoder()::canEncode);
    }

    private List<Write> writes() {
        return log.lines().stream().map(line -> Write.parse(line).orElseThrow()).toList();
    }
}
