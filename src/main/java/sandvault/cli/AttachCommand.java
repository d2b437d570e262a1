package sandvault.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import sandvault.history.History;
import sandvault.os.Console;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.os.Text;
import sandvault.session.Journal;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;
import sandvault.tmux.Tmux;
import sandvault.tmux.TmuxFolder;
import sandvault.vault.SessionDirectory;
import sandvault.vault.Vault;

/** {@code sv attach [SESSION]}. */
record AttachCommand(Invocation invocation) {
    /** If tmux was killed, the supervisor has yet to end the session and take its last snapshot. */
    private static final Duration RECORD_ENDS_WITHIN = Duration.ofSeconds(30);

    int run() throws IOException {
        TmuxFolder folder = chosen();
        if (!invocation.console().isTerminal()) {
            throw new Failure("`sv attach` needs a terminal on stdin and stdout. `sv log " + folder.shortId()
                    + "` works without.");
        }
        Tmux tmux = Tmux.of(invocation.context(), folder);
        tmux.attach();
        return afterLeaving(tmux);
    }

    /** If the session has ended, shows what vanished with tmux's screen, and returns the program's status. */
    int afterLeaving(Tmux tmux) throws IOException {
        Console console = invocation.console();
        String id = tmux.folder().shortId();
        if (tmux.isRunning()) {
            console.notice("session " + id + " keeps running. `sv attach " + id + "` shows it again.");
            return 0;
        }
        var journal = new Journal(invocation.context().host());
        long deadline = System.nanoTime() + RECORD_ENDS_WITHIN.toNanos();
        while (journal.live().stream().anyMatch(live -> live.startsWith(id)) && System.nanoTime() - deadline < 0) {
            Programs.pause(50);
        }
        SessionRecord record = journal.all().stream()
                .filter(one ->
                        one.shortId().equals(id) && one.number(Field.STATUS).isPresent())
                .findFirst()
                .orElseThrow(() -> new Failure("session " + id + " has lost its terminal or its supervisor. `sv log "
                        + id + "` shows what is known."));
        console.print(Text.printable(journal.screen(record.id())));
        record.all(Field.MESSAGES).forEach(console::notice);
        return record.number(Field.STATUS).orElseThrow().intValue();
    }

    /** The folders are there before the records, so a session that is still starting can be attached too. */
    private TmuxFolder chosen() throws IOException {
        var all = new ArrayList<TmuxFolder>();
        for (Vault vault : invocation.context().vaults().all()) {
            all.addAll(TmuxFolder.served(vault));
        }
        History history = invocation.history();
        if (!invocation.line().operands().isEmpty()) {
            return named(invocation.line().operands().getFirst(), all, history);
        }
        if (all.isEmpty()) {
            throw new Failure("no detached session is running. `sv ps` lists what is, and `sv log` what has ended.");
        }
        List<SessionRecord> detached = history.records().stream()
                .filter(record ->
                        all.stream().anyMatch(folder -> folder.shortId().equals(record.shortId())))
                .toList();
        List<SessionRecord> here = detached.size() == 1
                ? detached
                : detached.stream().filter(this::isHere).toList();
        if (here.size() == 1) {
            return named(here.getFirst().shortId(), all, history);
        }
        throw new Failure("name one of the detached sessions:"
                + all.stream()
                        .map(folder -> "\n  " + described(folder, detached))
                        .collect(Collectors.joining()));
    }

    private static String described(TmuxFolder folder, List<SessionRecord> records) {
        return folder.shortId()
                + records.stream()
                        .filter(record -> record.shortId().equals(folder.shortId()))
                        .findFirst()
                        .map(record -> "  " + record.text(Field.COMMAND).orElse("") + " in "
                                + Text.oneLine(record.text(Field.FOLDER).orElse("")))
                        .orElse("");
    }

    private boolean isHere(SessionRecord record) {
        return record.path(Field.SETTINGS_OF)
                .equals(invocation.context().vault().scope().projectOfSettings());
    }

    private static TmuxFolder named(String word, List<TmuxFolder> all, History history) {
        List<TmuxFolder> found = all.stream()
                .filter(folder -> !word.isEmpty() && folder.shortId().startsWith(SessionDirectory.shortId(word)))
                .toList();
        if (found.size() == 1) {
            return found.getFirst();
        }
        SessionRecord record = history.named(word);
        throw new Failure("session " + record.shortId()
                + (history.state(record) == History.State.RUNNING && !record.isDetachable()
                        ? " was not started with --detach, so it is on the terminal that started it."
                        : " has ended. `sv log " + record.shortId() + "` shows how."));
    }
}
