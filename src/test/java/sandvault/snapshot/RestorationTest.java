package sandvault.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An undo changes only what its snapshot of the present holds, and only what it was asked to. */
class RestorationTest {
    @AutoClose
    private final Playground play = new Playground();

    RestorationTest() throws IOException {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            echo new >f              | echo own >f                    | f
            echo new >f              | echo own >g; mv g f            | f
            rm f                     | echo own >f                    | f
            echo new >g              | echo own >g                    | g
            rm f; ln -s a f          | rm f; echo own >f              | f
            mkdir d; echo new >d/g   | echo own >d/h                  | d/h
            rm f; mkdir f            | echo own >f/h                  | f/h
            """)
    void aSaveDuringTheUndoStaysAndTheRestIsUndone(String wreck, String save, String saved) throws IOException {
        play.sh("echo old | tee a f z");
        String session = play.session(wreck + "; rm a z");

        Playground.Outcome undo = play.undoAround(() -> play.sh(save), session);

        assertThat(play.sh("cat a z " + saved + "; find . -name '.sv-undo-*'")).isEqualTo("old\nold\nown");
        assertThat(undo.left()).singleElement().matches(left -> saved.startsWith(left.path()));
    }

    @Test
    void aFileWhoseOldPlaceCannotBeRestoredIsNotRemoved() throws IOException {
        play.sh("mkdir d; echo old >d/main; echo other >z");
        String session = play.session("mv d/main new; rm z");

        Playground.Outcome undo = play.undoAround(() -> play.sh("rmdir d; echo own >d"), session);

        assertThat(play.sh("cat new z d")).isEqualTo("old\nother\nown");
        assertThat(undo.left()).extracting(Undo.Leftover::path).containsExactly("d/main", "new");
    }

    @Test
    void theRestOfAnUndoNamesWhatWasSavedInItsWayAndStays() throws IOException {
        String session = play.session("echo new >z");
        Playground.Outcome undo = play.undoAround(() -> play.sh("rm z; mkdir z; echo own >z/q"), session);

        try (var store = new Store(play.store)) {
            UndoPlan rest = new Undo(store, play.limits).planRest(play.snapshotsOf(undo.id()));

            assertThat(rest.steps().all()).isEmpty();
            assertThat(rest.stay().lines()).extracting(Changes.Line::path).contains("z/q");
        }
    }

    @Test
    void aMovedPipeStaysAsNoSnapshotHasIt() throws IOException {
        play.sh("mkdir data; mkfifo data/pipe; echo old >data/file");

        play.undo(play.session("mv data moved; mkfifo moved/new"));

        assertThat(play.sh("find . -mindepth 2 | sort")).isEqualTo("./data/file\n./moved/pipe");
    }

    @Test
    void whatTheSessionCouldOnlyReadStaysEvenWhenAllIsNamed() throws IOException {
        play.sh("git init -q; git commit -q --allow-empty -m first; echo old >file");
        play.readOnly = List.of(".git");
        String session = play.session("echo new >file");
        play.sh("git commit -q --allow-empty -m later");

        play.undo(session, "");

        assertThat(play.sh("cat file; git log --format=%s")).isEqualTo("old\nlater\nfirst");
        assertThatThrownBy(() -> play.undo(session, ".git/HEAD")).hasMessageContaining("read-only for that session");
    }
}
