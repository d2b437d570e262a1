package sandvault.cli;

import java.io.IOException;
import java.util.List;
import sandvault.config.Settings;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.platform.RunningSession;
import sandvault.session.Journal;
import sandvault.session.LiveSessions;
import sandvault.session.SessionRecord;
import sandvault.session.VaultContext;
import sandvault.vault.Installation;
import sandvault.vault.VaultName;

/** Asks a session's processes to end, and then makes them. Its supervisor lives to take the last snapshot. */
record KillCommand(Invocation invocation) {
    private static final int GRACE_STEPS = 30;
    private static final int RECORD_STEPS = 100;
    private static final long STEP_MILLIS = 100;

    int run() throws IOException {
        var history = new History(invocation);
        SessionRecord record =
                history.named(invocation.line().onlyWord("`sv kill` needs a session. `sv ps` lists them."));
        RunningSession session = history.processes(record)
                .orElseThrow(() -> new Failure("session " + record.shortId()
                        + (history.state(record) == History.State.RUNNING
                                ? " is just starting or ending. Try again."
                                : " is not running.")));
        VaultContext found = VaultContext.of(
                invocation.context().platform(),
                invocation.context().host(),
                Image.running(),
                new VaultName(record.text(SessionRecord.Field.VAULT).orElseThrow()));
        // Through the copy that is installed, as an upgrade would ask for a password.
        Image installed = Installation.read(found.vault())
                .map(installation -> found.vault().copy(installation.build()))
                .orElse(found.copy());
        var sessions = new LiveSessions(
                new VaultContext(found.platform(), found.host(), found.vault(), installed, Settings.NONE));
        for (String signal : List.of("TERM", "KILL", "KILL")) {
            sessions.signal(session, signal, invocation.console());
            for (int step = 0; step < GRACE_STEPS; step++) {
                if (!session.holder().isAlive()) {
                    awaitRecord(record);
                    invocation.console().notice("ended session " + record.shortId());
                    return 0;
                }
                Programs.pause(STEP_MILLIS);
            }
        }
        throw new Failure(
                "session " + record.shortId() + " has not ended. One of its processes may be waiting for a disk.");
    }

    /** So that `sv undo` can follow at once. */
    private void awaitRecord(SessionRecord record) throws IOException {
        var journal = new Journal(invocation.context().host());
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
