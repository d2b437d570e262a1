package sandvault.ssh;

import java.nio.file.Path;
import sandvault.plan.Feature;
import sandvault.plan.Launch;
import sandvault.plan.SessionStep;
import sandvault.vault.Vault;

/**
 * Lets one login find the tmux or screen of another, though each has a /tmp of its own.
 *
 * @param oneDestination whether the caller's stdout and stderr lead to the same place
 */
public record SshSession(Vault vault, boolean oneDestination) implements Feature {
    @Override
    public Launch addTo(Launch base) {
        // A confined session could give orders to an unconfined tmux that it can reach.
        Path sockets =
                (base.policy().confined() ? vault.home() : base.places().temporaryFolder()).resolve(".sv-sockets");
        Launch launch = base.with(new SessionStep.MakePrivateFolder(sockets))
                .with(new SessionStep.MakePrivateFolder(sockets.resolve("screen")))
                .withVariable("TMUX_TMPDIR", sockets)
                .withVariable("SCREENDIR", sockets.resolve("screen"));
        // SSH carries stdout and stderr apart, which would lose their order.
        return oneDestination ? launch.with(new SessionStep.MergeStreams()) : launch;
    }
}
