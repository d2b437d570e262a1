package sandvault.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import sandvault.config.Agents;
import sandvault.config.Settings;
import sandvault.config.Spelling;
import sandvault.os.Failure;
import sandvault.os.Image;

/** The help, the grammar and the manual agree, as all come from the declarations. */
class CommandTest {
    static Stream<Command> shown() {
        return Command.shown().stream();
    }

    @ParameterizedTest
    @MethodSource("shown")
    void everyExampleIsALineThatTheCommandTakes(Command command) {
        assertThat(command.declaration.examples()).isNotEmpty();
        for (String example : command.declaration.examples()) {
            String words = example.replaceFirst("^source <\\((.*)\\)$", "$1").replaceFirst("^sv[- ]", "");
            CommandLine line = CommandLine.parse(ShellSplitter.split(words), 0);

            assertThat(Grammar.command(line)).as(example).isEqualTo(command);
            Grammar.check(line, command);
        }
    }

    @ParameterizedTest
    @MethodSource("shown")
    void itsHelpIsShortAndNamesEveryOptionThatItAloneTakes(Command command) {
        String help = Usage.of(command);

        assertThat(help.lines()).hasSizeLessThan(45).allMatch(line -> line.length() <= 100);
        for (Option option : Option.values()) {
            if (!option.isGeneral() && takes(command, option)) {
                assertThat(help).contains(option.toString());
            }
        }
    }

    @Test
    void theOverviewFitsOnTwoScreensAndEveryOptionIsInSomeHelp() {
        String overview = Usage.overview(List.of("claude"));
        String all = overview + shown().map(Usage::of).collect(Collectors.joining());

        assertThat(overview.lines()).hasSizeLessThanOrEqualTo(60);
        assertThat(Option.values()).allMatch(option -> all.contains(option.toString()));
        assertThat(Usage.of(Command.SHARE)).contains("--yes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            claude -c             | sv claude -- -c
            claude --ofline       | Did you mean --offline?
            diff --pacth          | Did you mean --patch? See `sv diff --help`.
            claude mcp list       | sv claude -- mcp list
            codex exec 'x y' -- z | sv codex -- exec 'x y' z
            """)
    void aSlipGetsTheAdviceThatFitsIt(String typed, String advice) {
        assertThatThrownBy(() -> {
                    CommandLine line = CommandLine.parse(ShellSplitter.split(typed), 0);
                    Grammar.check(line, Grammar.command(line));
                })
                .hasMessageContaining(advice);
    }

    @Test
    void theManualNamesEveryCommandAndOption() throws IOException {
        String manual = Files.readString(Path.of("docs/commands.md"));

        assertThat(shown().filter(command -> command != Command.AGENT))
                .allMatch(command -> manual.contains("`" + command) || manual.contains("`sv " + command));
        assertThat(Option.values()).allMatch(option -> manual.contains(option.toString()));
    }

    @ParameterizedTest
    @CsvSource({
        "dif, diff",
        "cluade, claude",
        "shel, shell",
        "unistall, uninstall",
        "Undo, undo",
        "polcy, policy",
        "doc, doctor",
        "lgo, log",
        "rm,",
        "ls,",
        "run,",
        "status,",
        "start,"
    })
    void aCommandIsSuggestedOnlyWhenOneIsNear(String typed, String expected) throws IOException {
        List<String> known = Command.firstWords(new Agents(new Image(Path.of("src/main/resources")), Settings.NONE));

        assertThat(Spelling.near(typed, known).orElse(null)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            claude --resume                               | sv claude -- --resume
            --vault work cl app --model opus -p 'fix it'  | sv --vault work cl app -- --model opus -p 'fix it'
            claude --resume --offline --allow a.example x | sv claude --offline --allow a.example -- --resume x
            codex --search -- more                        | sv codex -- --search more
            """)
    void anAgentsOwnOptionGetsTheCorrectedCommand(String typed, String corrected) {
        assertThatThrownBy(() -> CommandLine.parse(List.of("-v"), ShellSplitter.split(typed), 0))
                .hasMessageEndingWith("\n  " + corrected);
    }

    @Test
    void noOtherUnknownOptionDoes() {
        assertThatThrownBy(() -> CommandLine.parse(List.of("undo", "--hard"), 0))
                .hasMessageEndingWith("See `sv undo --help`.");
    }

    private static boolean takes(Command command, Option option) {
        try {
            Grammar.check(
                    new CommandLine(List.of(command.toString()), Map.of(option, List.of()), 0, List.of(), List.of()),
                    command);
            return true;
        } catch (Failure refused) {
            return false;
        }
    }
}
