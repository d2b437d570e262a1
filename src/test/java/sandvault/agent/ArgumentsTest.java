package sandvault.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sandvault.config.Agent;
import sandvault.config.Agents;
import sandvault.config.Settings;
import sandvault.os.Image;

class ArgumentsTest {
    private static final Agents AGENTS = new Agents(new Image(Path.of("src/main/resources")), Settings.NONE);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            claude  | -p hi                          | --dangerously-skip-permissions --append-system-prompt N -p hi
            claude  | --dangerously-skip-permissions | --append-system-prompt N --dangerously-skip-permissions
            claude  | --permission-mode=plan         | --append-system-prompt N --permission-mode=plan
            claude  | --restricted                   | --append-system-prompt N --restricted
            claude  | attach id                      | attach id
            claude  | --append-system-prompt mine    | --dangerously-skip-permissions --append-system-prompt mine++N
            claude  | --append-system-prompt=mine    | --dangerously-skip-permissions --append-system-prompt=mine++N
            claude  | --append-system-prompt         | --dangerously-skip-permissions --append-system-prompt
            claude  | --append-system-prompt-file f  | --dangerously-skip-permissions --append-system-prompt-file f
            codex   | -a never -c model=x            | --no-daemon -c developer_instructions="N" -a never -c model=x
            codex   | --yolo -c developer_instructions=x | --no-daemon --yolo -c developer_instructions=x
            codex   | --approve-for-me               | --no-daemon -c developer_instructions="N" --approve-for-me
            codex   | -sread-only                    | --no-daemon -c developer_instructions="N" -sread-only
            codex   | --cloud                        | --no-daemon --cloud
            codex   | --remote=unix://               | --remote=unix://
            gemini  | mcp list                       | mcp list
            gemini  | -p mcp                         | --yolo -p mcp
            gemini  | -y                             | -y
            gemini  | -- -y                          | --yolo -- -y
            gemini  | {notes} {$HOME}                | --yolo {notes} {$HOME}
            agy     | -p models                      | --dangerously-skip-permissions -p models
            agy     | plugin list                    | plugin list
            agy     | --mode=plan                    | --mode=plan
            pi      | list                           | list
            pi      | --append-system-prompt f       | --approve --append-system-prompt N --append-system-prompt f
            muse    | exec task                      | exec --yolo task
            muse    | exec --yolo task               | exec --yolo task
            muse    | login                          | login
            cursor  | --sandbox enabled -f           | --approve-mcps --trust --sandbox enabled -f
            copilot | --yolo                         | --yolo
            """)
    void switchesAndNotesGoWhereTheAgentTakesThemAndNeverTwice(String agent, String given, String expected)
            throws IOException {
        var placeholders = new Placeholders(Map.of("notes", "N"), Map.of("HOME", "/home"));

        List<String> words = Arguments.of(AGENTS.require(agent), List.of(given.split(" ", -1)), placeholders)
                .words();

        assertThat(words).containsExactly(expected.replace('+', '\n').split(" ", -1));
    }

    @Test
    void codexGetsNoLocalProviderForASessionThatRunsElsewhere() throws IOException {
        Agent codex = AGENTS.require("codex");
        List<String> forKey =
                Objects.requireNonNull(codex.withKey().get("openai")).args();
        var placeholders = new Placeholders(Map.of("notes", "N"), Map.of());

        assertThat(Arguments.of(codex, List.of("exec"), forKey, List.of(), placeholders)
                        .words())
                .contains("model_provider=sandvault");
        assertThat(Arguments.of(codex, List.of("exec", "--cloud"), forKey, List.of(), placeholders)
                        .words())
                .containsExactly("--no-daemon", "exec", "--cloud");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            claude  | -p hi                                | 1
            claude  | --permission-mode=plan               | 1
            claude  | --settings mine.json                 | 0
            claude  | --settings={}                        | 0
            claude  | attach id                            | 0
            codex   | -c model=x                           | 1
            codex   | -c hooks.SessionStart=[]             | 1
            codex   | -c hooks.Stop=[]                     | 0
            codex   | -c hooks={}                          | 0
            codex   | --cloud                              | 0
            pi      | --extension mine.js                  | 1
            pi      | --extension /G/hooks/sandvault-pi.js | 1
            pi      | list                                 | 0
            copilot | --plugin-dir mine                    | 1
            """)
    void hooksAreLoadedOnceUnlessTheyWouldDisplaceTheUsersOwn(String name, String given, int times) throws IOException {
        Agent agent = AGENTS.require(name);
        var placeholders = new Placeholders(Map.of("notes", "N"), Map.of("SV_GUEST", "/G"));
        List<String> own = List.of(given.split(" ", -1));
        String ours = placeholders.fill(agent.hooks().args().getLast());

        Arguments arguments = Arguments.of(agent, own, List.of(), agent.hooks().args(), placeholders);

        assertThat(arguments.words())
                .endsWith(own.toArray(String[]::new))
                .filteredOn(ours::equals)
                .hasSize(times);
        assertThat(arguments.switches())
                .isEqualTo(Arguments.of(agent, own, placeholders).switches());
    }

    @Test
    void whatAPlaceholderBringsInStaysText() {
        var placeholders = new Placeholders(Map.of("project", "/a\"$1\\{$KEY}"), Map.of("KEY", "secret"));

        assertThat(placeholders.fill("{project:json} {other}")).isEqualTo("\"/a\\\"$1\\\\{$KEY}\" {other}");
    }
}
