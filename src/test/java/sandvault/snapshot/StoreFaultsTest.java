package sandvault.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.os.Programs;

/** A snapshot holds what the project had, whatever has happened to the store or to a file's times. */
class StoreFaultsTest {
    private static final String FLIP = "printf X | dd bs=1 seek=2 conv=notrunc of=";

    @AutoClose
    private final Playground play = new Playground();

    StoreFaultsTest() throws IOException {}

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rm large/*",
                "rm -r large packs",
                "rm packs/*.index",
                "rm packs/*.pack",
                "truncate -s 1 packs/*.pack large/*",
                FLIP + "$(ls packs/*.pack)",
                FLIP + "$(ls packs/*.index)",
                FLIP + "$(ls large/*)",
                "cp -p large/* time; " + FLIP + "$(ls large/*); touch -r time large/*"
            })
    void contentThatIsMissingOrDamagedIsStoredAgain(String damage) throws IOException {
        Map<String, String> before = projectWithSnapshot();
        play.sh("cd ../store; " + damage);

        play.undo(play.session("rm small large"));

        assertThat(play.state()).isEqualTo(before);
    }

    @Test
    void aNewFileIsNotTakenForStoredWhereTheStoreHasItDamaged() throws IOException {
        projectWithSnapshot();
        play.sh("mv small large ..");
        play.session(() -> {});
        play.sh("mv ../small ../large .; cd ../store; for file in packs/*.pack large/*; do " + FLIP + "$file; done");
        Map<String, String> before = play.state();

        play.undo(play.session("rm small large"));

        assertThat(play.state()).isEqualTo(before);
    }

    /** The packs are swept in the order of their random names. */
    @RepeatedTest(6)
    void aCleanUpKeepsTheUndamagedOneOfTwoCopies() throws IOException {
        Map<String, String> before = projectWithSnapshot();
        play.sh("cd ../store; " + FLIP + "$(ls packs/*.pack)");
        String session = play.session("rm small");
        play.sh("echo >../store/large/killed.new");

        new CleanUp(play.store, play.limits, Set.of()).run();

        play.undo(session);
        assertThat(play.state()).isEqualTo(before);
    }

    @Test
    void anUnchangedProjectAndStoreAreNotWrittenAgain() throws IOException {
        projectWithSnapshot();
        String list = "cd ../store; stat -c '%n %i %z' packs/* large/*; stat -c %i trees/* | uniq";
        String stored = play.sh(list);

        play.session(() -> {});

        assertThat(play.sh(list)).isEqualTo(stored);
    }

    @Test
    void aCheckNamesTheDamagedSessionsUntilTheContentIsStoredAgain() throws IOException {
        projectWithSnapshot();
        assertThat(damage().sessions()).isEmpty();

        play.sh("cd ../store; " + FLIP + "$(ls large/*)");
        assertThat(damage().sessions()).hasSize(1);
        assertThat(damage().projects()).containsExactly(play.project.toString());

        play.session(() -> {});
        assertThat(damage().sessions()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @EnabledOnOs(value = OS.LINUX, disabledReason = "macOS cannot tell that a file is mapped")
    void aSecondWriteToAMappedPageIsInTheNextSnapshot(boolean unmappedBetween) throws IOException {
        play.sh("head -c 4096 /dev/zero >db");
        var arena = Arena.ofConfined();
        MemorySegment page;
        try (var file =
                FileChannel.open(play.project.resolve("db"), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            page = file.map(FileChannel.MapMode.READ_WRITE, 0, 4096, arena);
        }
        page.setString(0, "old");
        Programs.pause(50);
        play.session(() -> {});
        page.setString(0, "new");
        if (unmappedBetween) {
            arena.close();
        }

        play.undo(play.session("rm db"));

        assertThat(play.sh("head -c 3 db")).isEqualTo("new");
        if (!unmappedBetween) {
            arena.close();
        }
    }

    @Test
    void aSparseFileIsStoredAndRestoredSparse() throws IOException {
        play.sh("echo start >image; truncate -s 20M image; echo middle >>image; truncate -s 50M image");
        Map<String, String> before = play.state();

        play.undo(play.session("rm image"));

        assertThat(play.state()).isEqualTo(before);
        assertThat(play.sh("du -sk image ../store/large | cut -f1").lines().map(Integer::parseInt))
                .hasSize(2)
                .allMatch(size -> size < 1000);
    }

    private Map<String, String> projectWithSnapshot() throws IOException {
        play.sh("echo content >small; head -c 2000000 /dev/urandom >large");
        // Only a file that is older than a tick of the clock is trusted to be unchanged.
        Programs.pause(50);
        play.session(() -> {});
        return play.state();
    }

    private Damage damage() throws IOException {
        try (var store = new Store(play.store)) {
            return Damage.in(store);
        }
    }
}
