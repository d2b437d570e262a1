package sandvault.project;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.network.Allowed;
import sandvault.network.AllowedFile;
import sandvault.os.Failure;
import sandvault.policy.Network;
import sandvault.session.VaultContext;
import sandvault.vault.Share;

/**
 * The network that {@code sv init} gives a project.
 *
 * @param restricted what root is to record
 * @param kept the entries that the project has already
 * @param added the entries that it gains
 * @param chosen the network, if the settings choose its mode. They always win
 */
public record NetworkProposal(boolean restricted, Allowed kept, Allowed added, Optional<Network> chosen) {
    /**
     * What the user has asked of {@code sv init}.
     *
     * @param hosts further entries of the allow-list
     */
    public record Wish(boolean open, List<String> hosts) {
        public static final Wish NONE = new Wish(false, List.of());
    }

    /**
     * A project that exists keeps its network unless the user asks for another. Its sessions can write lock files, so those must
     * not widen it.
     *
     * @param inProject with the project's settings, and without the restriction that root may have on record
     */
    static NetworkProposal of(VaultContext inProject, Path folder, Optional<Share> earlier, Wish wish)
            throws IOException {
        Optional<Share> known = earlier.filter(Share::isProject);
        Allowed kept = known.isPresent()
                ? AllowedFile.of(inProject, known.map(Share::path)).read()
                : Allowed.NOTHING;
        Optional<Network> chosen = Optional.of(inProject.settings().network()).filter(Network::hasChosenMode);
        if (wish.open()) {
            inProject.settings().checkMayOpen("--open");
            if (chosen.filter(Network::isRestricted).isPresent()) {
                throw new Failure(chosen.get().source()
                        + " restricts the network, so --open cannot open it. Change that setting.");
            }
            return new NetworkProposal(false, kept, Allowed.NOTHING, chosen);
        }
        boolean wasRestricted = known.filter(Share::isRestrictedProject).isPresent();
        Allowed asked = Allowed.ofHosts(wish.hosts());
        return chosen.isEmpty() && !wasRestricted && (known.isEmpty() || asked.hasEntries())
                ? new NetworkProposal(true, kept, asked.plus(Allowed.ofHosts(LockFiles.presetsFor(folder))), chosen)
                : new NetworkProposal(wasRestricted, kept, asked, chosen);
    }

    public Allowed allowed() {
        return kept.plus(added);
    }

    public Network.Mode mode() {
        return chosen.map(Network::mode).orElse(restricted ? Network.Mode.ALLOW_LIST : Network.Mode.OPEN);
    }

    public String description() {
        if (chosen.isPresent()) {
            return chosen.get().mode() + ", as " + chosen.get().source() + " says";
        }
        return restricted
                ? "restricted to the agent's own hosts"
                        + (allowed().hasEntries()
                                ? " and " + String.join(", ", allowed().words())
                                : "") + ". `sv allow` adds more, and `sv init --open` opens it"
                : "open. `sv init --allow HOST` restricts it";
    }
}
