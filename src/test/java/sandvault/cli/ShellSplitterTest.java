package sandvault.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;

class ShellSplitterTest {
    @Example
    void quotesAndBackslashesGroupAndNothingExpands() {
        assertThat(ShellSplitter.split(" -v\t'a  b'\"c\\\"\\d\" e\\ f '' $HOME ~ *\r\n"))
                .containsExactly("-v", "a  bc\"\\d", "e f", "", "$HOME", "~", "*");
    }

    @Example
    void anUnfinishedWordIsRefused() {
        for (String text : List.of("'a", "a \"b", "a\\")) {
            assertThatThrownBy(() -> ShellSplitter.split(text)).hasMessageContaining("SANDVAULT_ARGS");
        }
    }

    @Property(seed = "1", tries = 300)
    void quotedWordsComeBackUnchanged(
            @ForAll @Size(max = 5) List<@Chars({'a', ' ', '\'', '"', '\\', '\n', '$', 'é'}) String> words) {
        String quoted = words.stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(joining(" "));

        assertThat(ShellSplitter.split(quoted)).isEqualTo(words);
    }
}
