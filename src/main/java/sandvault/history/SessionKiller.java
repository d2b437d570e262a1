package sandvault.history;

import java.io.IOException;
import java.util.List;
import sandvault.config.Settings;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.session.Journal;
import sandvault.session.RunningSession;
import sandvault.session.RunningSessions;
import sandvault.session.SessionRecord;
import sandvault.session.VaultContext;
import sandvault.vault.Installation;
import sandvault.vault.VaultName;

/** Asks a session's processes to end, and then makes them. Its supervisor lives to take the last snapshot. */
public record SessionKiller(VaultContext context, History history, Reporter reporter) {
    private static final int GRACE_STEPS = 30;
    private static final int RECORD_STEPS = 100;
    private static final long STEP_MILLIS = 100;

    public void end(SessionRecord record) throws IOException {
        RunningSession session = history.processes(record)
                .orElseThrow(() -> new Failure("session " + record.shortId()
                        + (history.state(record) == History.State.RUNNING
                                ? " is just starting or ending. Try again. If an earlier version of sv started it, end it in its own terminal."
                                : " is not running.")));
        VaultContext found = VaultContext.of(
                context.platform(),
                context.host(),
                Image.running(),
                new VaultName(record.text(SessionRecord.Field.VAULT).orElseThrow()));
        // Through the copy that is installed, as an upgrade would ask for a password.
        Image installed = Installation.read(found.vault())
                .map(installation -> found.vault().copy(installation.build()))
                .orElse(found.copy());
        var sessions = new RunningSessions(
                new VaultContext(found.platform(), found.host(), found.vault(), installed, Settings.NONE));
        for (String signal : List.of("TERM", "KILL", "KILL")) {
            sessions.signal(session, signal, reporter);
            for (int step = 0; step < GRACE_STEPS; step++) {
                if (!session.holder().isAlive()) {
                    awaitRecord(record);
                    return;
                }
                Programs.pause(STEP_MILLIS);
            }
        }
        throw new Failure("session " + record.shortId() + " has not ended. If Ctrl-Z has suspended it, type `fg` in "
                + "its terminal. Otherwise one of its processes may be waiting for a disk.");
    }

    /** So that `sv undo` can follow at once. */
    private void awaitRecord(SessionRecord record) throws IOException {
        var journal = new Journal(context.host());
        for (int step = 0;
                step < RECORD_STEPS
                        && journal.live()
                                .contains(
                                        record.text(SessionRecord.Field.PART_OF).orElse(record.id()));
                step++) {
            Programs.pause(STEP_MILLIS);
        }
    }
}
