package sandvault.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

    /** The commits of the stashes, detached HEADs and new tags, each with its label. */
    Map<String, String> labelled() throws IOException {
        var labels = new LinkedHashMap<String, String>();
        directory.stashes().keySet().forEach(stash -> labels.put(stash, Offer.Loose.STASH));
        labels.put(own.head().target(), Offer.Loose.DETACHED);
        for (Path worktree : directory.addedWorktrees()) {
            labels.put(PrivateDirectory.headOf(worktree), Offer.Loose.DETACHED);
        }
        for (var ref : own.tips().entrySet()) {
            if (ref.getKey().startsWith(Refs.TAGS) && !ref.getValue().equals(state.baseOf(ref.getKey()))) {
                labels.putIfAbsent(
                        directory.git().ask("rev-parse", "--verify", "--quiet", ref.getValue() + "^{commit}"),
                        "tag-" + ref.getKey().substring(Refs.TAGS.length()));
            }
        }
        labels.keySet().removeIf(tip -> !tip.matches(Refs.OBJECT_ID));
        return labels;
    }

    /** Those of them that no branch leads to. */
    private List<Offer.Loose> loose() throws IOException {
        var onBranches = new HashSet<>(users.allTips());
        onBranches.addAll(state.base().values());
        own.tips().entrySet().stream()
                .filter(ref -> !ref.getKey().startsWith(Refs.TAGS))
                .forEach(ref -> onBranches.add(ref.getValue()));
        Map<String, String> labels = labelled();
        labels.keySet().removeIf(tip -> state.deliveredLoose().contains(tip) || onBranches.contains(tip));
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
