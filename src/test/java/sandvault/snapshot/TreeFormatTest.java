package sandvault.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import sandvault.snapshot.LeftOutChange.What;

/** Fixed samples of the formats after the first. */
class TreeFormatTest {
    private static final Path SAMPLES = Path.of("src/test/resources/formats/2/trees");

    /** A session has added a file, and edited a program in a folder that is left out. */
    @Test
    void listsOfFormatTwoOpenWhole() throws IOException {
        Comparison found =
                Comparison.of(TreeFile.read(SAMPLES.resolve("before")), TreeFile.read(SAMPLES.resolve("after")));

        assertThat(found.lines()).containsExactly(new Changes.Line("added", "new", ""));
        assertThat(found.leftOut()).containsExactly(new LeftOutChange(What.EDITED, ".venv/bin/activate"));
    }

    /** Of a linked worktree with one file. */
    @Test
    void aListOfFormatThreeOpensWholeAndIsWrittenTheSame() throws IOException {
        Path sample = Path.of("src/test/resources/formats/3/trees/before");

        Tree tree = TreeFile.read(sample);

        assertThat(tree.project()).isEqualTo(Path.of("/home/dev/task"));
        assertThat(tree.linked().orElseThrow().words())
                .containsExactly("/home/dev/app/.git", "worktrees/task", "refs/heads/task");
        assertThat(tree.entries()).containsKeys("", ".git", "../worktrees/task/HEAD", "../refs/heads/task");
        assertThat(tree.at("file").storedIn().name()).matches("packs/\\w+\\.pack");
        assertThat(TreeFile.bytes(tree)).isEqualTo(Files.readAllBytes(sample));
    }
}
