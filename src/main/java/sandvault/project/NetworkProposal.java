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
 * @param allowed what is to be stored for it
 * @param chosen the network, if the settings choose its mode. They always win
 */
public record NetworkProposal(Allowed allowed, Optional<Network> chosen) {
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
     */
    static NetworkProposal of(VaultContext inProject, Path folder, Optional<Share> earlier, Wish wish)
            throws IOException {
        Optional<Path> known = earlier.filter(Share::isProject).map(Share::path);
        Allowed before = known.isPresent() ? AllowedFile.of(inProject, known).read() : Allowed.NOTHING;
        Optional<Network> chosen = Optional.of(inProject.settings().network())
                .filter(network -> network.hasChosenMode() && !network.source().equals(Allowed.MODE_SOURCE));
        if (wish.open()) {
            inProject.settings().checkMayOpen("--open");
            if (chosen.filter(Network::isRestricted).isPresent()) {
                throw new Failure(chosen.get().source()
                        + " restricts the network, so --open cannot open it. Change that setting.");
            }
            return new NetworkProposal(before.restricting(false), chosen);
        }
        Allowed wanted = before.plus(Allowed.ofHosts(wish.hosts()));
        boolean beginsToRestrict = chosen.isEmpty()
                && !before.restricts()
                && (known.isEmpty() || !wish.hosts().isEmpty());
        return new NetworkProposal(
                beginsToRestrict
                        ? wanted.plus(Allowed.ofHosts(LockFiles.presetsFor(folder)))
                                .restricting(true)
                        : wanted,
                chosen);
    }

    public Network.Mode mode() {
        return chosen.map(Network::mode).orElse(allowed.restricts() ? Network.Mode.ALLOW_LIST : Network.Mode.OPEN);
    }

    public String description() {
        if (chosen.isPresent()) {
            return chosen.get().mode() + ", as " + chosen.get().source() + " says";
        }
        return allowed.restricts()
                ? "restricted to the agent's own hosts"
                        + (allowed.hasEntries() ? " and " + String.join(", ", allowed.words()) : "")
                        + ". `sv allow` adds more, and `sv init --open` opens it"
                : "open. `sv init --allow HOST` restricts it";
    }
}
