package sandvault.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sandvault.os.Background;
import sandvault.os.Disk;
import sandvault.os.Lock;
import sandvault.os.Repetition;
import sandvault.vault.Host;

class JournalTest {
    private static final int ROUNDS = 5000;

    @Test
    void aSecondReadingHasWhatHasStartedOrEndedSince(@TempDir Path home) throws IOException {
        var journal = new Journal(new Host("user", home, home, Map.of(), 022));
        SessionRecord ended = SessionRecord.starting(SessionIds.create()).ended(0);
        SessionRecord running = SessionRecord.starting(SessionIds.create());
        journal.begin(ended).close();
        journal.begin(running).close();
        List<SessionRecord> known = journal.all();
        SessionRecord endedSince = running.ended(3);
        SessionRecord startedSince = SessionRecord.starting(SessionIds.create());
        journal.write(endedSince);
        journal.write(startedSince);

        assertThat(journal.all(known)).containsExactlyInAnyOrder(ended, endedSince, startedSince);
    }

    @Test
    void pruningKeepsTheLatestAndThoseThatAreNamed(@TempDir Path home) throws IOException {
        var journal = new Journal(new Host("user", home, home, Map.of(), 022));
        var ids = new ArrayList<String>();
        for (int time = 0; time < 5; time++) {
            ids.add(SessionIds.create());
            journal.begin(new SessionRecord(ids.getLast(), Map.of()).with(SessionRecord.Field.STARTED, time))
                    .close();
        }

        journal.prune(2, Set.of(ids.getFirst()));

        assertThat(journal.all()).extracting(SessionRecord::id).containsExactly(ids.get(4), ids.get(3), ids.get(0));
        assertThat(Disk.list(journal.folder())).hasSize(3);
    }

    /** A supervisor cleans old snapshots away on one thread while it begins its record on another. */
    @Test
    void recordsBeginAndEndWhileAnotherThreadAsksWhichAreLive(@TempDir Path home) throws IOException {
        var journal = new Journal(new Host("user", home, home, Map.of(), 022));

        try (var _ = new Repetition(journal::live)) {
            for (int round = 0; round < ROUNDS; round++) {
                String id = SessionIds.create();
                try (var _ = journal.begin(SessionRecord.starting(id))) {
                    assertThat(journal.live()).containsExactly(id);
                }
                Files.delete(journal.folder().resolve(id));
            }
        }

        assertThat(journal.live()).isEmpty();
    }

    @Test
    void twoThreadsAgreeThatTheRecordOfACrashedSessionIsNotLive(@TempDir Path home) throws IOException {
        var journal = new Journal(new Host("user", home, home, Map.of(), 022));
        Files.createFile(Files.createDirectories(journal.folder()).resolve(SessionIds.create() + ".live"));
        Lock.Query<Set<String>> asking = () -> {
            var seen = new HashSet<String>();
            for (int round = 0; round < ROUNDS; round++) {
                seen.addAll(journal.live());
            }
            return seen;
        };

        Background<Set<String>> other = Background.start(asking);

        assertThat(asking.run()).isEmpty();
        assertThat(other.await()).isEmpty();
    }
}
