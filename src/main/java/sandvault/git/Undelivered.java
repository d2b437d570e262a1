package sandvault.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Works out what a private git directory has to offer. This runs inside a session. */
record Undelivered(PrivateDirectory directory, SyncState state, Refs own, Refs users) {
    /** With the commits that lack objects, which no fetch would accept. */
    Offer all() throws IOException {
        var branches = new ArrayList<Offer.Branch>();
        own.tips().forEach((ref, tip) -> {
            if (state.isUndelivered(ref, tip)) {
                branches.add(new Offer.Branch(ref, tip, state.baseOf(ref)));
            }
        });
        // An offer is limited, so the current branch comes first, and then those that the user has.
        branches.sort(Comparator.comparingInt(branch ->
                branch.ref().equals(own.head().branch()) ? 0 : branch.base().isEmpty() ? 2 : 1));
        boolean headHasMoved = !own.head().equals(state.deliveredHead())
                && !own.head().commit().isEmpty()
                && !Refs.hasUnfinishedOperation(directory.path());
        return new Offer(
                branches,
                loose(),
                headHasMoved ? Optional.of(new Offer.HeadMove(own.head(), state.usersHead())) : Optional.empty());
    }

    /** Those of the tips that lead to an object which is missing, as after the user has pruned their repository. */
    Set<String> broken(Collection<String> tips) throws IOException {
        var broken = new HashSet<>(tips);
        broken.removeAll(users.allTips());
        broken.remove("");
        if (broken.isEmpty() || areWhole(broken)) {
            return Set.of();
        }
        for (String tip : List.copyOf(broken)) {
            if (areWhole(List.of(tip))) {
                broken.remove(tip);
            }
        }
        return broken;
    }

    /** The newest first. */
    List<String> stashes() throws IOException {
        return Files.exists(directory.path().resolve("logs/refs/stash"))
                ? directory
                        .git()
                        .ask("rev-list", "--walk-reflogs", "refs/stash", "--")
                        .lines()
                        .toList()
                : List.of();
    }

    private boolean areWhole(Collection<String> tips) throws IOException {
        return directory
                .git()
                .patient()
                .attempt(
                        Git.range(tips, users.allTips()),
                        List.of("rev-list", "--objects", "--quiet", "--missing=allow-promisor", "--stdin"))
                .succeeded();
    }

    /** Stashes, detached HEADs and tags, where they lead to commits that no branch has. */
    private List<Offer.Loose> loose() throws IOException {
        var labels = new LinkedHashMap<String, String>();
        stashes().forEach(stash -> labels.put(stash, Offer.Loose.STASH));
        labels.put(own.head().target(), Offer.Loose.DETACHED);
        for (Path worktree : directory.addedWorktrees()) {
            labels.put(PrivateDirectory.headOf(worktree), Offer.Loose.DETACHED);
        }
        var onBranches = new HashSet<>(users.allTips());
        for (var ref : own.tips().entrySet()) {
            if (!ref.getKey().startsWith(Refs.TAGS)) {
                onBranches.add(ref.getValue());
            } else if (!ref.getValue().equals(state.baseOf(ref.getKey()))) {
                labels.putIfAbsent(
                        directory.git().ask("rev-parse", "--verify", "--quiet", ref.getValue() + "^{commit}"),
                        "tag-" + ref.getKey().substring(Refs.TAGS.length()));
            }
        }
        labels.keySet()
                .removeIf(tip -> !tip.matches(Refs.OBJECT_ID)
                        || state.deliveredLoose().contains(tip)
                        || onBranches.contains(tip));
        if (labels.isEmpty()) {
            return List.of();
        }
        Set<String> onNoBranch = directory
                .git()
                .attempt(Git.range(labels.keySet(), onBranches), List.of("rev-list", "--ignore-missing", "--stdin"))
                .output()
                .lines()
                .collect(Collectors.toSet());
        return labels.entrySet().stream()
                .filter(label -> onNoBranch.contains(label.getKey()))
                .map(label -> new Offer.Loose(label.getValue(), label.getKey()))
                .toList();
    }
}
