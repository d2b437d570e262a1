package sandvault.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.session.Journal;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRecord.Field;
import sandvault.session.VaultContext;
import sandvault.tmux.Tmux;
import sandvault.tmux.TmuxFolder;
import sandvault.vault.Vault;

/**
 * What {@code sv log SESSION} shows below its table.
 *
 * @param screen what a detachable session shows now, or showed at its end
 * @param file where that is kept, once the session has ended
 * @param messages what sv said at the end
 */
record LastWords(String screen, Optional<Path> file, List<String> messages) {
    private static final int MAX_LINES = 30;

    static LastWords of(SessionRecord record, VaultContext context) throws IOException {
        if (record.isDetachable() && record.text(Field.ENDED).isEmpty()) {
            for (Vault vault : context.vaults().all()) {
                var folder = TmuxFolder.of(vault, record.id());
                if (folder.hasServer()) {
                    return new LastWords(Tmux.of(context, folder).screen(MAX_LINES), Optional.empty(), List.of());
                }
            }
        }
        var journal = new Journal(context.host());
        return new LastWords(
                journal.screen(record.id()), Optional.of(journal.screenFile(record.id())), record.all(Field.MESSAGES));
    }

    String text() {
        var text = new StringBuilder();
        List<String> lines = screen.lines().toList();
        int skipped = Math.max(0, lines.size() - MAX_LINES);
        if (!lines.isEmpty()) {
            text.append("\nIts last lines"
                    + (skipped > 0 && file.isPresent() ? " (more are in " + file.get() + ")" : "") + ":\n");
            // The bar keeps a line of the program's from passing for one of sv's.
            lines.stream()
                    .skip(skipped)
                    .forEach(line -> text.append(("| " + line).strip()).append('\n'));
        }
        if (!messages.isEmpty()) {
            text.append("\nIts closing messages:\n");
            messages.forEach(message -> text.append("sv: ").append(message).append('\n'));
        }
        return text.toString();
    }
}
