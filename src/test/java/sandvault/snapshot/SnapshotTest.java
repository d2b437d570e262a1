package sandvault.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.config.SnapshotLimits;
import sandvault.os.Disk;

class SnapshotTest {
    @AutoClose
    private final Playground play = new Playground();

    SnapshotTest() throws IOException {}

    @ParameterizedTest
    @ValueSource(
            strings = {
                "git init -q; git add a/target",
                "git init -q; git add a/target; git update-index --index-version 4",
                "git init -q; git add -N a/target",
                "git init -q; git add a/target; git update-index --split-index",
                "git init -q --object-format=sha256; git add a/target",
                "git init -q --separate-git-dir inner; git add a/target"
            })
    void aRebuildableFolderIsLeftAloneUnlessGitTracksFilesInIt(String setUp) throws IOException {
        play.sh(
                "mkdir -p a/target/b target node_modules; echo old | tee a/target/b/file a/target/b/file2 target/file node_modules/file; "
                        + setUp);

        String session = play.session(
                "echo new | tee a/target/b/file target/file; rm -r node_modules; mkdir -p made/.venv; echo new >made/.venv/file");
        play.undo(session);

        assertThat(play.lines(session)).containsExactly("changed a/target/b/file", "added made/");
        assertThat(play.sh("cat a/target/b/file target/file made/.venv/file; test ! -e node_modules"))
                .isEqualTo("old\nnew\nnew");
    }

    @Test
    void aRebuildableFolderInThePlaceOfAFileIsSavedBeforeItGoes() throws IOException {
        play.sh("echo old | tee target file");
        String session =
                play.session("rm target file; mkdir -p target file/.venv; echo new | tee target/a file/.venv/a");
        Map<String, String> after = play.state();

        String undo = play.undo(session);

        assertThat(play.sh("cat target file")).isEqualTo("old\nold");
        play.undo(undo);
        assertThat(play.state()).isEqualTo(after);
    }

    @Test
    void whatRunsOnTheHostIsMarkedAndARepositorysOwnFilesAreOneLine() throws IOException {
        play.sh("git init -q; echo a >file; git add file; git commit -qm first");

        assertThat(play.lines(play.session("sleep 0.01; touch file; git status")))
                .isEmpty();
        assertThat(play.lines(play.session("echo b >file; git commit -qam second")))
                .containsExactly("changed .git/", "changed file");
        assertThat(
                        play.lines(
                                play.session(
                                        "echo >.git/hooks/pre-push; git config core.pager x; echo >.envrc; git init -q --template= in; git init -q --bare --template= bare")))
                .filteredOn(line -> line.endsWith("!"))
                .containsExactly(
                        "added .envrc !",
                        "changed .git/config !",
                        "added .git/hooks/pre-push !",
                        "added bare/HEAD !",
                        "added bare/config !",
                        "added bare/objects/ !",
                        "added bare/refs/ !",
                        "added in/.git/ !",
                        "added in/.git/config !");
    }

    @Test
    void anUndoLeavesLaterWorkElsewhereAndKeepsARepositoryWhole() throws IOException {
        play.sh("git init -q; echo old >agents; echo old >users; git add .; git commit -qm first");
        String edit = play.session("echo new >agents; mkdir made; echo new >made/agents");
        play.sh("echo later | tee users made/users; git commit -qam second");

        play.undo(edit);
        assertThat(play.sh("cat agents users made/*; git log --format=%s"))
                .isEqualTo("old\nlater\nlater\nsecond\nfirst");

        String commit = play.session("git commit -qam third");
        play.sh("git checkout -qb side; git commit -q --allow-empty -m fourth");
        play.undo(commit);
        assertThat(play.sh("git fsck --strict; git log --all --format=%s")).isEqualTo("second\nfirst");
    }

    @Test
    void plantedLinksAndPipesLeadNowhere() throws IOException {
        play.sh(
                "mkdir ../outside folder; echo secret >../outside/file; echo old | tee folder/file plain linked; ln -s ../outside out; mkfifo pipe");

        String session = play.session(
                "rm -r folder plain linked; ln -s ../outside folder; mkfifo plain; mkdir -p .git target; mkfifo .git/index");
        play.sh("ln ../outside/file linked");
        assertThat(play.sh("! grep -r secret ../store")).isEmpty();
        play.undo(session);

        assertThat(play.sh("cat folder/file plain linked ../outside/*; test -p pipe"))
                .isEqualTo("old\nold\nold\nsecret");
    }

    @Test
    void aLinkInThePlaceOfTheProjectIsReplacedAndOneAboveItIsRefused() throws IOException {
        play.sh("mkdir ../outside; echo old >file");

        play.undo(play.session("cd ..; rm -r project; ln -s outside project"));

        assertThat(play.sh("cat file; ls ../outside")).isEqualTo("old");
        play.sh("ln -s . ../link");
        try (var store = new Store(play.store)) {
            assertThatThrownBy(() -> new Snapshotter(store, play.limits)
                            .takeBefore("id", play.top.resolve("link/project"), Optional.empty()))
                    .hasMessageContaining("link");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "packs/*.pack, stored copy of small",
        "large/*, stored copy of large",
        "packs/*.index, stored copy of",
        "trees/*.before, is damaged"
    })
    void damageIsFoundBeforeAnythingIsOverwritten(String stored, String message) throws IOException {
        play.sh("echo old >small; head -c 2000000 /dev/zero >large");
        String session = play.session("echo new >added; rm small large");
        Map<String, String> after = play.state();
        play.sh("for file in ../store/" + stored
                + "; do grep -q new $file || printf X | dd of=$file bs=1 seek=2 conv=notrunc; done");

        assertThatThrownBy(() -> play.undo(session)).hasMessageContaining(message);
        assertThat(play.state()).isEqualTo(after);
    }

    @Test
    void aFolderTooDeepToSaveStaysAndTheRestIsUndone() throws IOException {
        play.sh("echo old | tee f g");

        play.undo(play.session("rm f g; mkdir -p f" + "/d".repeat(205)));

        assertThat(play.sh("test -d f/d && cat g")).isEqualTo("old");
    }

    @Test
    void finishingAnUndoNamesWhatWasEditedMeanwhile() throws IOException {
        play.sh("echo old | tee a b; sleep 0.05");
        String session = play.session("echo new | tee a b");
        try (var store = new Store(play.store)) {
            var undo = new Undo(store, play.limits);
            assertThat(undo.record(undo.plan(play.snapshotsOf(session), List.of()), "half", () -> true))
                    .isPresent();
            play.sh("echo old >a; echo later >b");

            assertThat(undo.planRest(play.snapshotsOf("half")).later().lines())
                    .extracting(Changes.Line::path)
                    .containsExactly("b");
        }
    }

    @Test
    void equalContentIsStoredOnce() throws IOException {
        play.sh("head -c 500000 /dev/urandom >a; head -c 2000000 /dev/urandom >b; cp a a2; cp b b2");

        play.session("cp a a3; mv b b3");
        play.session("touch a b2");

        assertThat(storedBytes()).isEqualTo(2_500_000);
    }

    @ParameterizedTest
    @CsvSource({"2, 1000000000", "100, 7000000"})
    void oldSnapshotsGoByCountAndBySizeAndTheRestStayWhole(long keep, long bytes) throws IOException {
        play.limits = new SnapshotLimits(List.of(), keep, bytes, 1000, 1_000_000_000);
        play.sh("echo stays >kept");
        var sessions = new ArrayList<String>();
        var states = new ArrayList<Map<String, String>>();
        for (int i = 0; i < 6; i++) {
            states.add(play.state());
            sessions.add(play.session("head -c 500000 /dev/urandom >small; head -c 1100000 /dev/urandom >large"));
        }
        play.sh("echo >../store/packs/killed.pack; echo >../store/large/killed.new");

        new CleanUp(play.store, play.limits, Set.of(sessions.getFirst())).run();

        assertThat(Store.trees(play.store).stream().map(Store::sessionOf).distinct())
                .containsExactly(sessions.get(0), sessions.get(4), sessions.get(5));
        assertThat(storedBytes()).isEqualTo(4 * 1_600_000 + "stays\n".length());
        play.sh("rm kept");
        play.undo(sessions.get(4), "");
        assertThat(play.state()).isEqualTo(states.get(4));
    }

    @Test
    void theEndOfASessionLeavesTheSweepOfALargeStoreToTheNextUnlessItIsOverItsLimit() throws IOException {
        play.sh("head -c 13000000 /dev/urandom >large");
        play.session("echo >large");
        play.session("true");
        var roomy = new CleanUp(play.store, new SnapshotLimits(List.of(), 1, 100_000_000, 1000, 100_000_000), Set.of());
        var tight = new CleanUp(play.store, new SnapshotLimits(List.of(), 1, 10_000_000, 1000, 100_000_000), Set.of());

        roomy.run(Budget.UNLIMITED, CleanUp.Extent.QUICK);
        assertThat(Store.trees(play.store)).hasSize(2);
        assertThat(storedBytes()).isEqualTo(13_000_001);

        tight.run(Budget.UNLIMITED, CleanUp.Extent.QUICK);
        assertThat(storedBytes()).isEqualTo(1);
    }

    @Test
    void anUndoThatBringsAllBackSharesItsGoalsListWithTheSession() throws IOException {
        play.sh("echo old | tee a b");
        String session = play.session("echo new | tee a b");

        String partial = play.undo(session, "a");
        String whole = play.undo(session);

        try (var store = new Store(play.store)) {
            long goal = Disk.inode(store.find(session, Store.Side.BEFORE).orElseThrow());
            assertThat(Disk.inode(store.find(partial, Store.Side.AFTER).orElseThrow()))
                    .isNotEqualTo(goal);
            assertThat(Disk.inode(store.find(whole, Store.Side.AFTER).orElseThrow()))
                    .isEqualTo(goal);
        }
        play.undo(whole);
        assertThat(play.sh("cat a b")).isEqualTo("old\nnew");
    }

    @Test
    void thePatchIsOneThatGitApplies() throws IOException {
        play.sh(
                "seq 100 >long; printf 'a\\r\\nb\\r\\n' >crlf; printf end >open; echo x | tee gone mode swap; : >empty");
        Map<String, String> before = play.state();
        String session = play.session(
                "seq 100 | sed 's/^.0$/ten/' >long; printf 'a\\r\\nc\\r\\n' >crlf; echo end >open; rm gone swap; chmod +x mode; ln -s long swap; echo y | tee new empty");
        var patch = new StringBuilder();
        try (var store = new Store(play.store)) {
            Patch.of(store, play.snapshotsOf(session), play.limits, () -> {}).print(patch::append);
        }
        Files.writeString(play.top.resolve("patch"), patch);

        play.sh("git apply --reverse ../patch");

        assertThat(play.state()).isEqualTo(before);
    }

    private long storedBytes() throws IOException {
        return Long.parseLong(
                play.sh("find ../store/packs ../store/large -type f ! -name '*.index' -exec cat {} + | wc -c"));
    }
}
