package sandvault.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sandvault.os.Console;

class CommandLineTest {
    @Test
    void optionsStandAnywhereBeforeTheFirstSeparator() {
        CommandLine line = parse("-x shell -r here -- -v -- --help");

        assertThat(line.words()).containsExactly("shell", "here");
        assertThat(line.has(Option.NO_SANDBOX) && line.has(Option.REBUILD)).isTrue();
        assertThat(line.verbosity()).isZero();
        assertThat(line.arguments()).containsExactly("-v", "--", "--help");
    }

    @Test
    void verbosityAddsUp() {
        assertThat(parse("-v --verbose -vv shell -vvv").verbosity()).isEqualTo(7);
    }

    @ParameterizedTest
    @CsvSource({"'', 0", "2, 2", "yes, 1", "-4, 0"})
    void theVariableGivesTheStartingVerbosity(String value, int expected) {
        assertThat(Console.verbosityOf(value)).isEqualTo(expected);
    }

    @Test
    void helpAndErrorsTakeEffectWhenReached() {
        assertThat(parse("nonsense --version --bogus").has(Option.VERSION)).isTrue();
        assertThatThrownBy(() -> parse("--bogus --version")).hasMessageContaining("--bogus");
    }

    private static CommandLine parse(String text) {
        return CommandLine.parse(ShellSplitter.split(text), 0);
    }
}
