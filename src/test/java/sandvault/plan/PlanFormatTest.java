package sandvault.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sandvault.os.Programs;

/** A script carries a plan out whole or not at all, since a step that it lost could be a check. */
class PlanFormatTest {
    private static final Path SCRIPT =
            Path.of("src/main/resources/guest/session.sh").toAbsolutePath();

    @TempDir
    private Path folder;

    @Test
    void aPlanThatIsCutShortAnywhereRunsNothing() throws IOException {
        String whole = plan("ran");
        assertThat(run(whole)).isEqualTo(new Programs.Result(0, "ran"));

        for (int length = 0; length < whole.length(); length += length < whole.length() - 30 ? 7 : 1) {
            assertThat(run(whole.substring(0, length)))
                    .isEqualTo(new Programs.Result(1, "sv: the plan is cut short, so nothing ran"));
        }
    }

    @ParameterizedTest
    @CsvSource({"require-muont|2|/|/|, require-muont/2", "require-mount|1|/|, require-mount/1"})
    void norDoesOneWithAnUnknownStepOrTheWrongFields(String step, String named) throws IOException {
        assertThat(run(step.replace('|', '\0') + plan("ran")))
                .isEqualTo(new Programs.Result(1, "sv: the plan has the unknown step " + named + ", so nothing ran"));
    }

    @Test
    void norDoesOneWhoseLateStepsAreMissingOrCutShort() throws IOException {
        Path late = folder.resolve("late");
        String plan = plan("ran", new SessionStep.AwaitSteps(late));
        String whole = PlanFormat.text(List.of(new SessionStep.Say("late")));
        var cutShort = new Programs.Result(1, "sv: the plan is cut short, so nothing ran");
        var cutShortLater = new Programs.Result(1, "sv: late\n" + cutShort.output());

        assertThat(run(plan).status()).isEqualTo(1);
        for (int length = 0; length < whole.length(); length++) {
            Files.writeString(late, whole.substring(0, length));
            assertThat(run(plan)).isIn(cutShort, cutShortLater);
        }
        Files.writeString(late, whole);
        assertThat(run(plan)).isEqualTo(new Programs.Result(0, "sv: late\nran"));
    }

    @Test
    void aFieldIsNeverTakenForAStepOrRunAsCode() throws IOException {
        String word = "end 0 $(echo) * \\\n run";

        assertThat(run(plan(word)).output()).isEqualTo(word);
        assertThatThrownBy(() -> plan("a\0end")).hasMessageContaining("NUL");
    }

    @ParameterizedTest
    @CsvSource({
        "EntryStep, src/main/image/libexec/enter src/main/image/libexec/enter-macos src/main/image/libexec/open-plan.sh",
        "SessionStep, src/main/resources/guest/session.sh",
        "LauncherStep, src/main/resources/guest/launcher-plan.sh"
    })
    void everyStepHasOneReaderAndIsInTheManual(String kind, String scripts) throws IOException {
        Set<String> written = names("List\\.of\\(\\s*\"([a-z-]+)\"", "src/main/java/sandvault/plan/" + kind + ".java");
        Set<String> read = names("(?m)^ +([a-z-]+)/[0-9*]\\)", scripts.split(" "));
        // PlanFormat and the entry script write these themselves.
        read.removeAll(Set.of("format", "end", "run-in-shell"));

        assertThat(written).isNotEmpty().isEqualTo(read);
        assertThat(names("`([a-z-]+)`", "docs/architecture.md")).containsAll(written);
    }

    private static Set<String> names(String pattern, String... files) throws IOException {
        var names = new TreeSet<String>();
        for (String file : files) {
            Pattern.compile(pattern)
                    .matcher(Files.readString(Path.of(file)))
                    .results()
                    .forEach(match -> names.add(match.group(1)));
        }
        return names;
    }

    private String plan(String word, SessionStep... more) {
        var steps = new ArrayList<>(List.of(more));
        steps.addAll(List.of(
                new SessionStep.StartIn(folder, "", ""),
                new SessionStep.SetVariables(Environment.EMPTY.with("HOME", folder)),
                new SessionStep.Run(List.of("printf", "%s", word))));
        return PlanFormat.text(steps);
    }

    private Programs.Result run(String plan) throws IOException {
        Path file = Files.writeString(folder.resolve("plan"), plan);
        return Programs.run("sh", "-c", "exec bash \"$0\" 3<\"$1\"", SCRIPT.toString(), file.toString());
    }
}
