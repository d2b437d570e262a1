package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EndToEnd
class CompletionIT {
    private final HostUser user = HostUser.shared();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            co                     | codex copilot containers completion
            share --read           | --read-only
            shell --read           |
            claude --allow @g      | @go @github @ghcr @go-downloads @gradle-wrapper
            --vault d              | default
            --profile d            | default
            shell --prof           | --profile
            prof                   | profiles
            profiles l             | list
            agents update ge       | gemini
            agy                    | agy
            policy cla             | claude
            help und               | undo
            clone . -- cla         | claude
            claude -- --he         |
            """)
    void theWordsFitWhatIsTypedSoFar(String typed, String expected) {
        Result result = user.sv("completion", "words", "--")
                .args((Object[]) typed.split(" ", -1))
                .run()
                .assertQuiet();

        assertThat(String.join(" ", result.lines())).isEqualTo(Objects.toString(expected, ""));
    }

    @Test
    void fishOffersTheWordsThatFollowASpaceAndNoneOfRunits() {
        user.command("fish", "--no-config", "-c", """
                        set fish_complete_path $__fish_data_dir/completions
                        sv completion fish | source
                        complete -C 'sv profiles '; complete -C 'sv --profile '; complete -C 'sv u'
                        """)
                .run()
                .assertPrints("list", "default", "undo", "uninstall", "unshare");
    }

    @Test
    void aValueAfterAnEqualsSignIsExplained() {
        user.sv("--profile=work", "shell").run().assertRefused("--profile takes its value as the next word");
    }

    @Test
    void aCommandHasItsOwnHelpAndATypoIsMatched() {
        assertThat(user.sv("undo", "--help").output())
                .startsWith("Usage: sv undo")
                .contains("--yes")
                .doesNotContain("--browser");
        user.sv("dif").run().assertRefused("Did you mean diff?");
        assertThat(user.sv("rm").run().assertRefused("unknown command rm").err())
                .doesNotContain("Did you mean");
        assertThat(user.sv("help", "cl").output())
                .startsWith("Usage: sv claude")
                .contains("Claude Code", "--dangerously-skip-permissions", "sv claude --allow", "--no-sandbox");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bash --norc", "zsh -f", "fish --no-config"})
    void aTabCompletesCommandsAndFilesInARealShell(String shell) {
        Path folder = user.folderIn(user.home());
        user.write(folder.resolve("some-project/file"), "");
        String load = switch (shell.split(" ", -1)[0]) {
            case "bash" -> "source <(sv completion bash)";
            case "zsh" -> "autoload compinit; compinit -u -D; source <(sv completion zsh)";
            default -> "sv completion fish | source";
        };
        try (var terminal = new Terminal(user)) {
            terminal.type("cd " + folder + "; " + shell)
                    .type(load + "; expr 6 '*' 7000")
                    .awaitLine("42000");

            terminal.fill("sv unsh")
                    .press("Tab")
                    .await("sv unshare")
                    .fill("some-p")
                    .press("Tab")
                    .await("sv unshare some-project");
        }
    }
}
