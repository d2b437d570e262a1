package sandvault.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static sandvault.snapshot.RandomEdits.edit;

import java.io.IOException;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import sandvault.snapshot.FaultTrial.Fault;

class UndoPropertiesTest {
    @Property(seed = "9", tries = 120)
    void anyEditsAreUndoneAndSoIsTheUndo(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        try (var play = new Playground()) {
            edit(play.project, random, 30);
            Map<String, String> before = play.state();
            String session = play.session(() -> edit(play.project, random, 1 + random.nextInt(25)));
            Map<String, String> after = play.state();

            String undo = play.undo(session);
            assertThat(play.state()).isEqualTo(before);
            play.undo(undo);
            assertThat(play.state()).isEqualTo(after);
        }
    }

    @Property(seed = "9", tries = 120)
    void whateverHappensAfterASessionIsNeverLostToItsUndo(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        try (var play = new Playground()) {
            edit(play.project, random, 30);
            Map<String, String> before = play.state();
            String session = play.session(() -> edit(play.project, random, 10));
            edit(play.project, random, 10);
            Map<String, String> later = play.state();

            play.undo(play.undo(session));
            assertThat(play.state()).isEqualTo(later);
            play.undo(session, "");
            assertThat(play.state()).isEqualTo(before);
        }
    }

    /** UndoFaultsIT runs the same trials with the faults that need a disk of their own, and another user than root. */
    @Property(seed = "9", tries = 80)
    void noVersionIsLostUnannouncedToADamagedStoreOrASaveDuringTheUndo(@ForAll long seed) throws IOException {
        try (var play = new Playground()) {
            assertThat(new FaultTrial(play, seed, Set.of(Fault.DAMAGED_STORE, Fault.CONCURRENT_SAVES))
                            .run()
                            .lost())
                    .isEmpty();
        }
    }
}
