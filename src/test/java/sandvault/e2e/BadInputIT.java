package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A mistake gives one message and exit 1, and installs nothing although sudo would allow it. */
@EndToEnd
class BadInputIT {
    private HostUser user;
    private String homeBefore;

    @BeforeEach
    void createUser() {
        user = HostUser.create();
        homeBefore = user.command("find", user.home()).output();
    }

    @AfterEach
    void assertNothingChanged() {
        try (HostUser _ = user) {
            assertThat(Machine.CURRENT.userExists(user.account()))
                    .as("the account exists")
                    .isFalse();
            assertThat(Machine.CURRENT.installedPaths(user.name())).noneMatch(Files::exists);
            assertThat(user.workspace()).doesNotExist();
            assertThat(user.command("find", user.home()).output()).isEqualTo(homeBefore);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shel                              | shel
            --bogus shell                     | --bogus
            shell --bogus                     | --bogus
            --bogus --help                    | --bogus
            -rv build                         | -rv
            --verb shell                      | --verb
            --verbose=2 shell                 | --verbose
            --clone                           | clone
            @/etc/passwd                      | @/etc/passwd
            shell /usr surplus                | surplus
            build surplus                     | surplus
            uninstall surplus                 | surplus
            shell /no/such/folder             | /no/such/folder
            claude no-such-folder             | no-such-folder
            shell /etc/passwd                 | /etc/passwd
            --fix-permissions shell           | --fix-permissions
            --no-build --rebuild shell        | build
            --no-build build                  | build
            --no-build uninstall              | build
            --no-build shell -- true          | build
            """)
    void aWrongCommandLineIsRefusedByName(String line, String named) {
        user.outside("exec sv " + line).run().assertRefused(named);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'open", "-v \"open"})
    void anUnclosedQuoteInSandvaultArgsIsRefused(String value) {
        user.inside("echo ran").env("SANDVAULT_ARGS", value).run().assertRefused("SANDVAULT_ARGS");
    }

    @Test
    void aMessageCarriesNoControlCharacterOfTheInput() {
        Result result = user.sv("shell", "/no/such\033[2Jfolder").run().assertRefused("/no/such");

        assertThat(result.err()).doesNotContain("\033");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-h", "help", "--help --bogus"})
    void usageGoesToStdout(String line) {
        assertThat(user.outside("exec sv " + line)
                        .run()
                        .assertSuccess()
                        .assertQuiet()
                        .out())
                .contains("claude", "shell", "build", "uninstall", "--offline", "sv help COMMAND", "SANDVAULT_ARGS");
    }

    @Test
    void theVersionIsOneLine() {
        assertThat(user.sv("--version").run().assertSuccess().assertQuiet().out())
                .matches("sv version \\d+\\.\\d+\\.\\d+\n");
    }
}
