package sandvault.ssh;

import java.nio.file.Path;
import sandvault.session.Draft;
import sandvault.session.Extension;

/** Lets one login find the tmux or screen of another, though each has a /tmp of its own. */
public record SshSession(boolean oneDestination) implements Extension {
    @Override
    public void prepare(Draft draft) {
        // A confined session could give orders to an unconfined tmux that it can reach.
        Path sockets = (draft.policy().confined() ? draft.context().vault().home() : draft.temporaryFolder())
                .resolve(".sv-sockets");
        draft.step("private-folder", sockets);
        draft.step("private-folder", sockets.resolve("screen"));
        if (oneDestination) {
            // SSH carries stdout and stderr apart, which would lose their order.
            draft.step("merge-streams", "");
        }
        draft.variable("TMUX_TMPDIR", sockets);
        draft.variable("SCREENDIR", sockets.resolve("screen"));
    }
}
