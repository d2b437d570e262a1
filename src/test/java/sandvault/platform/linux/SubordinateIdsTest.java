package sandvault.platform.linux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sandvault.os.Failure;

class SubordinateIdsTest {
    @ParameterizedTest
    @CsvSource({
        "'', 2100000000",
        "dev:100000:65536, 2100000000",
        "a:2099999999:1, 2100000000",
        "a:2099999999:2, 2100065536",
        "a:2100065535:1, 2100065536",
        "a:2100065536:65536, 2100000000",
        "a:2100000000:65536 b:2100131072:65536, 2100065536",
        "a:2100000000:65537, 2100131072",
        "#note a:x:1 a:1 a:2100000000:1, 2100065536"
    })
    void aNewRangeOverlapsNoOther(String lines, long first) {
        assertThat(SubordinateIds.firstFree(SubordinateIds.Range.parse(lines.replace(" ", "\r\n"))))
                .isEqualTo(first);
    }

    @Test
    void withNoRangeLeftTheMessageGivesTheRemedy() {
        assertThatThrownBy(() -> SubordinateIds.firstFree(SubordinateIds.Range.parse("all:1:4294967294")))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("usermod --add-subuids");
    }
}
