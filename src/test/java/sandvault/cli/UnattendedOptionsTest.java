package sandvault.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.os.Failure;

class UnattendedOptionsTest {
    @ParameterizedTest
    @CsvSource({"90s, PT1M30S", "45m, PT45M", "1h30m, PT1H30M", "2d, PT48H", "365d, PT8760H"})
    void aTimeoutHasUnits(String typed, Duration time) {
        assertThat(timeout(typed)).contains(time);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "90", "0s", "1.5h", "30m1h", "366d", "999999999d", "99999999999999999999s", "2H", "\u0662h"})
    void anyOtherTimeoutIsRefused(String typed) {
        assertThatThrownBy(() -> timeout(typed)).isInstanceOf(Failure.class).hasMessageContaining("1h30m");
    }

    @Test
    void aLineReachesThePaneAsItWasParsed() {
        CommandLine line = CommandLine.parse(
                List.of(
                        "--allow",
                        "a,b",
                        "cl",
                        "--no-snapshot",
                        "dir",
                        "--env",
                        "-x",
                        "--allow",
                        "c",
                        "-N",
                        "--",
                        "--",
                        "",
                        "--detach"),
                0);

        assertThat(CommandLine.parse(line.asWords(Set.of()), 0)).isEqualTo(line);
        assertThat(line.asWords(Set.of(Option.ALLOW))).contains("--env").doesNotContain("--allow", "c");
    }

    @Test
    void anAnswerPicksByNumberOrIsAskedAgain() {
        List<String> hosts = List.of("a", "b", "c");

        assertThat(AllowListing.picked(" 3, 1 3", hosts)).contains(List.of("c", "a"));
        assertThat(AllowListing.picked("", hosts)).contains(List.of());
        assertThat(List.of("0", "4", "y", "1-3", "99999999999"))
                .allMatch(answer -> AllowListing.picked(answer, hosts).isEmpty());
    }

    private static Optional<Duration> timeout(String typed) {
        return new TypedOptions(CommandLine.parse(List.of("shell", "--timeout", typed), 0)).timeout();
    }
}
