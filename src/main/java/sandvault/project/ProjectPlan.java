package sandvault.project;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sandvault.git.CloneScope;
import sandvault.network.Allowed;
import sandvault.network.AllowedFile;
import sandvault.policy.Policy;
import sandvault.policy.Source;
import sandvault.session.VaultContext;
import sandvault.setup.Setup;
import sandvault.vault.FormerShares;
import sandvault.vault.Share;
import sandvault.vault.Shares;

/**
 * What {@code sv init} has found in a folder, and what it would do. Nothing has been changed yet.
 *
 * @param shares what root is to record: the project first, then its repositories and the toolchains
 * @param earlier the entry that the project's takes the place of, which is at another path if the folder has moved
 * @param policy that of the project's sessions afterwards
 * @param toolchains by title, what is newly shared
 * @param warnings whole sentences
 * @param sessionsToEnd how many running sessions the change ends
 */
public record ProjectPlan(
        List<Share> shares,
        Optional<Share> earlier,
        Policy policy,
        NetworkProposal network,
        Map<String, List<Path>> toolchains,
        List<String> warnings,
        int sessionsToEnd) {
    public Path folder() {
        return shares.getFirst().path();
    }

    public Optional<Path> movedFrom() {
        return earlier.map(Share::path).filter(path -> !path.equals(folder()));
    }

    /** What the project's sessions can read of its repositories, and cannot change. */
    public List<Path> readOnly() {
        var paths = new ArrayList<>(policy.protectedPaths());
        paths.addAll(policy.pathsFrom(Source.PROJECT_REPOSITORY));
        return paths;
    }

    /** Has root record the shares, after building the vault if that is due. */
    public void carryOut(Setup setup) throws IOException {
        VaultContext context = setup.context();
        storeAllowList(context);
        if (new Shares(context.vault()).read().containsAll(shares)
                && movedFrom().isEmpty()) {
            setup.ensure();
            return;
        }
        // What sessions wrote stays untrusted, wherever it lies now.
        if (earlier.isPresent()) {
            new FormerShares(context.host()).add(earlier.get().movedTo(folder()));
        }
        setup.ensureAndShare(shares, movedFrom());
        new StartChoices(context.host()).forget(folder());
        if (movedFrom().isPresent()) {
            AllowedFile.of(context, movedFrom()).delete();
            new CloneScope(context).followMove(movedFrom().get(), folder());
        }
    }

    /** The list is read again, as `sv allow` may have changed it while the user read the plan. */
    private void storeAllowList(VaultContext context) throws IOException {
        var file = AllowedFile.of(context, Optional.of(folder()));
        Optional<Path> before = earlier.filter(Share::isProject).map(Share::path);
        if (!before.equals(Optional.of(folder()))) {
            // What an earlier project at this path has left is not this one's.
            file.delete();
        }
        Allowed moved = before.isPresent() && movedFrom().isPresent()
                ? AllowedFile.of(context, before).read()
                : Allowed.NOTHING;
        file.change(present -> present.plus(moved).plus(network.added()));
    }
}
