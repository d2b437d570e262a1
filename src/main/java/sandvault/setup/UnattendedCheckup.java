package sandvault.setup;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import sandvault.notify.Notifier;
import sandvault.os.Failure;
import sandvault.platform.Finding;
import sandvault.policy.Caps;
import sandvault.session.SessionIds;
import sandvault.session.VaultContext;
import sandvault.tmux.Tmux;
import sandvault.tmux.TmuxFolder;

/** What {@code sv doctor} says of detaching, notifications and caps. What is missing is a problem only if the settings ask for it. */
public record UnattendedCheckup(VaultContext context) {
    /** Both caps, to find out what the machine could do. */
    private static final Caps ANY_CAPS = new Caps(1, 1, "", "");

    private static final String REMEDY = "No session starts until that is mended, or the setting is removed.";

    public List<Finding> findings() throws IOException {
        return List.of(tmux(), notifications(), caps());
    }

    private Finding tmux() throws IOException {
        try {
            Tmux.of(context, TmuxFolder.of(context.vault(), SessionIds.NONE)).requireRecentVersion();
            return Finding.ok("detach", "tmux is installed");
        } catch (Failure failure) {
            return context.settings().supervision().detachable()
                    ? Finding.problem("detach", failure.text(), REMEDY)
                    : Finding.ok("detach", "not available: " + failure.text());
        }
    }

    private Finding notifications() {
        var notifier = new Notifier(context);
        try {
            notifier.checkCommand();
        } catch (Failure failure) {
            return Finding.problem("notify", failure.text(), REMEDY);
        }
        if (context.settings().supervision().events().isEmpty()) {
            return Finding.ok("notify", "the settings have turned notifications off");
        }
        return Finding.ok(
                "notify",
                notifier.obstacle()
                        .map(obstacle -> "not available, as " + obstacle)
                        .orElse(notifier.hasCommand() ? "events go to your command" : "events go to the desktop"));
    }

    private Finding caps() throws IOException {
        Caps caps = context.settings().limits().caps();
        Optional<String> obstacle = context.platform().system().obstacleToCaps(caps.areSet() ? caps : ANY_CAPS);
        if (obstacle.isEmpty()) {
            return Finding.ok(
                    "caps", caps.areSet() ? "they can be enforced" : "none is set, and both could be enforced");
        }
        return caps.areSet()
                ? Finding.problem("caps", "they cannot be enforced, as " + obstacle.get(), REMEDY)
                : Finding.ok("caps", "not available, as " + obstacle.get());
    }
}
