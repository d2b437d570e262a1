package sandvault.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sandvault.os.Failure;
import sandvault.platform.linux.LinuxLayout;
import sandvault.vault.Host;
import sandvault.vault.VaultName;

class VaultChoiceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # SV_PROFILE | SANDVAULT_ARGS | typed | vault
            ''      | ''          | shell                           | default
            work    | ''          | shell                           | work
            ''      | ''          | shell --profile work            | work
            work    | ''          | --vault default shell           | default
            work    | ''          | --profile b shell               | b
            Invalid | ''          | --vault b shell                 | b
            ''      | --profile a | shell                           | a
            a       | --vault a   | shell                           | a
            c       | --profile a | --vault b shell                 | b
            c       | --vault a   | --profile b shell               | b
            ''      | ''          | --vault a --vault b shell       | b
            ''      | ''          | --vault a --profile a shell     | a
            work    | ''          | codex -- --profile fast         | work
            ''      | codex --    | --profile fast                  | default
            """)
    void aTypedOptionOutranksTheEnvironment(String variable, String preset, String typed, String expected) {
        assertThat(choose(variable, preset, typed)).isEqualTo(new VaultName(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''   | ''                    | --vault a codex --profile b | --vault a and --profile b name different vaults
            b    | --vault a             | shell                       | --vault a in SANDVAULT_ARGS and SV_PROFILE=b name different
            ''   | --profile a --vault b | shell                       | name different vaults
            ../x | ''                    | shell                       | SV_PROFILE=../x: "../x" cannot name a vault
            work | ''                    | shell --profile ""          | cannot name a vault
            work | ''                    | shell --profile             | --profile needs a NAME
            """)
    void aContradictionOrABadNameIsRefused(String variable, String preset, String typed, String message) {
        assertThatThrownBy(() -> choose(variable, preset, typed))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(message);
    }

    @Test
    void aProfileAfterTheSeparatorIsTheProgramsArgument() {
        assertThat(CommandLine.parse(ShellSplitter.split("--profile work codex -- --profile fast"), 0)
                        .arguments())
                .containsExactly("--profile", "fast");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''   | -v             | default | sv build
            ''   | ''             | work    | sv --vault work build
            work | ''             | default | sv --vault default build
            ''   | --profile work | default | sv --vault default build
            b    | --vault a      | work    | sv --vault work build
            """)
    void aSuggestedCommandGetsItsVaultWithTheCallersVariables(
            String variable, String preset, String vault, String expected) {
        String command = new LinuxLayout(false)
                .vault("u", new VaultName(vault))
                .forCaller(host(variable, preset))
                .command("build");

        assertThat(command).isEqualTo(expected);
        assertThat(choose(variable, preset, command.substring("sv ".length()))).isEqualTo(new VaultName(vault));
    }

    private static VaultName choose(String variable, String preset, String typed) {
        return CommandLine.parse(ShellSplitter.split(preset), ShellSplitter.split(typed), 0)
                .vault(host(variable, preset))
                .map(VaultChoice::vault)
                .orElse(VaultName.DEFAULT);
    }

    private static Host host(String variable, String preset) {
        Path home = Path.of("/home/u");
        return new Host("u", home, home, Map.of(Host.PROFILE, variable, Host.ARGUMENTS, preset), 022);
    }
}
