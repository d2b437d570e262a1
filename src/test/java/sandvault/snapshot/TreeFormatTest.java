package sandvault.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import sandvault.snapshot.LeftOutChange.What;

/** Fixed samples, in which a session has added a file and edited a program in a folder that is left out. */
class TreeFormatTest {
    private static final Path SAMPLES = Path.of("src/test/resources/formats/2/trees");

    @Test
    void listsOfFormatTwoOpenWhole() throws IOException {
        Comparison found =
                Comparison.of(TreeFile.read(SAMPLES.resolve("before")), TreeFile.read(SAMPLES.resolve("after")));

        assertThat(found.lines()).containsExactly(new Changes.Line("added", "new", ""));
        assertThat(found.leftOut()).containsExactly(new LeftOutChange(What.EDITED, ".venv/bin/activate"));
    }
}
