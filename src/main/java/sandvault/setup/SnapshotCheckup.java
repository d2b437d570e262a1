package sandvault.setup;

import java.io.IOException;
import java.util.List;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.platform.Finding;
import sandvault.session.VaultContext;
import sandvault.snapshot.Damage;
import sandvault.snapshot.SessionSnapshotter;
import sandvault.snapshot.Store;
import sandvault.vault.SessionDirectory;

/** What {@code sv doctor} finds when it reads the content of all snapshots. */
public record SnapshotCheckup(VaultContext context, Reporter reporter) {
    private static final String SUBJECT = "snapshots";
    private static final int MAX_NAMED = 5;

    public List<Finding> findings() throws IOException {
        if (Store.sessions(context.host()).isEmpty()) {
            return List.of();
        }
        Damage damage;
        try {
            damage = new SessionSnapshotter(context, reporter).check();
        } catch (Failure failure) {
            return List.of(Finding.problem(
                    SUBJECT, "they cannot be read: " + failure.text(), "Check " + Store.folder(context.host()) + "."));
        }
        if (damage.sessions().isEmpty()) {
            return List.of(Finding.ok(SUBJECT, "their content is intact"));
        }
        String text = "stored content is missing or damaged, so these sessions cannot be undone in full: "
                + Text.some(
                        damage.sessions().stream()
                                .map(SessionDirectory::shortId)
                                .toList(),
                        MAX_NAMED);
        return List.of(
                damage.projects().isEmpty()
                        ? Finding.warning(SUBJECT, text, "No later snapshot will rely on what is damaged.")
                        : Finding.problem(
                                SUBJECT,
                                text,
                                "Run `sv --snapshot shell -- true` in " + Text.some(damage.projects(), MAX_NAMED)
                                        + " to store again what is still there."));
    }
}
