package sandvault.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sandvault.os.Programs;

/** Unchanged files get no entries while a snapshot is taken, and yet are in every list that is saved. */
class OmittedFilesTest {
    @AutoClose
    private final Playground play = new Playground();

    OmittedFilesTest() throws IOException {}

    @BeforeEach
    void makeProject() throws IOException {
        play.sh(
                "for folder in . a a/b a/b/c d e f g h; do mkdir -p $folder; for name in one two HEAD; do echo $folder$name >$folder/$name; done; done");
        settle();
    }

    @Test
    void aSessionsListsAndThoseOfItsUndoAreWhole() throws IOException {
        Map<String, String> start = play.state();
        play.session("true");
        String session =
                play.session("echo new >a/b/one; rm d/two; mv e moved; chmod 600 f/one; rm g/one; mkdir g/one");
        Map<String, String> end = play.state();
        settle();

        String undo = play.undo(session);

        assertThat(play.state()).isEqualTo(start);
        assertThat(List.of(paths(session, Store.Side.BEFORE), paths(undo, Store.Side.AFTER)))
                .containsOnly(start.keySet());
        assertThat(List.of(paths(session, Store.Side.AFTER), paths(undo, Store.Side.BEFORE)))
                .containsOnly(end.keySet());
        play.sh("rm -r a h");
        play.undo(undo, "");
        assertThat(play.state()).isEqualTo(end);
    }

    @Test
    void onlyWhatHasChangedOrCanMakeARepositoryHasAnEntry() throws IOException {
        String session = play.session("echo new >a/b/one");
        try (var store = new Store(play.store)) {
            Tree present = new Undo(store, play.limits)
                    .plan(play.snapshotsOf(session), List.of())
                    .present();

            assertThat(present.shownPaths(entry -> entry.kind() == Entry.Kind.FILE))
                    .filteredOn(path -> !path.endsWith("HEAD"))
                    .containsExactly("a/b/one");
            assertThat(present.omitted().numbers().cardinality()).isEqualTo(17);
        }
    }

    @Test
    void workPastTheBudgetIsRefusedBeforeAnythingIsStored() throws IOException {
        try (var store = new Store(play.store)) {
            for (Budget budget : List.of(
                    new Budget(9999, 5, 99, 9999), new Budget(9999, 99, 5, 9999), new Budget(9999, 99, 99, 5))) {
                assertThatThrownBy(() -> new Snapshotter(store, play.limits, budget)
                                .takeBefore("s", play.project, Optional.empty()))
                        .isInstanceOf(Budget.Exceeded.class);
            }
            assertThat(play.store.resolve("trees")).isEmptyDirectory();
            assertThat(play.store.resolve("packs")).isEmptyDirectory();
        }
    }

    /** A file that has only just changed is always read again. */
    private static void settle() {
        Programs.pause(50);
    }

    private Set<String> paths(String session, Store.Side side) throws IOException {
        try (var store = new Store(play.store)) {
            return TreeFile.read(store.find(session, side).orElseThrow())
                    .entries()
                    .keySet();
        }
    }
}
