package sandvault.git;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import sandvault.os.Text;

/**
 * What becomes of an offer in the user's repository. A ref of theirs only ever moves forward.
 *
 * @param moves of the user's own branches, which may be new
 * @param head where their HEAD is to point afterwards
 * @param headStays why that is not where the session's is, unless the session's work waits anyway
 */
record DeliveryPlan(List<RefMove> moves, Head head, Optional<Cause> headStays, List<Waiting> waiting) {
    /** Why work waits. */
    enum Cause {
        USER_MOVED,
        USER_DELETED,
        REWRITTEN,
        UNFINISHED_OPERATION,
        OTHER_WORKTREE,
        UNUSABLE_NAME,
        RISKY,
        STASH,
        ON_NO_BRANCH
    }

    /**
     * Work that is put on a branch under sandvault/.
     *
     * @param label the short name of the session's branch, or the label of a loose commit
     * @param move of the waiting branch. It may be there already
     * @param risks the paths that make it {@link Cause#RISKY}
     */
    record Waiting(String label, RefMove move, Cause cause, List<String> risks) {}

    /** What a plan has to ask git. */
    interface Commits extends FollowPlan.Ancestry {
        /** The paths at which the commits that the user lacks could harm them. */
        List<String> risksOfNew(String tip) throws IOException;

        /** The same for all that differs between two commits, of which the first may be empty. */
        List<String> risksBetween(String from, String to) throws IOException;

        boolean isReachable(String commit, Collection<String> tips) throws IOException;
    }

    /** @param busy whether the user has an unfinished merge, rebase or the like */
    static DeliveryPlan of(Offer offer, Refs users, boolean busy, Commits commits) throws IOException {
        return new Builder(users, busy, commits).plan(offer);
    }

    private static final class Builder {
        private final Refs users;
        private final boolean busy;
        private final Commits commits;
        private final List<RefMove> moves = new ArrayList<>();
        private final List<Waiting> waiting = new ArrayList<>();

        private final Set<String> offered = new HashSet<>();

        /** As they will be afterwards. */
        private final Map<String, String> tips;

        private BranchNames names;

        Builder(Refs users, boolean busy, Commits commits) {
            this.users = users;
            this.busy = busy;
            this.commits = commits;
            tips = new TreeMap<>(users.tips());
            var taken = new HashSet<>(tips.keySet());
            taken.addAll(users.symbolic().keySet());
            names = new BranchNames(taken);
        }

        DeliveryPlan plan(Offer offer) throws IOException {
            offer.branches().forEach(branch -> offered.add(branch.ref()));
            for (Offer.Branch branch : offer.branches()) {
                place(branch);
            }
            Head head = users.head().isDetached()
                    ? users.head()
                    : new Head(users.head().branch(), tip(users.head().branch()));
            Optional<Cause> headStays = Optional.empty();
            Head goal = offer.head().map(Offer.HeadMove::now).orElse(head);
            if (!goal.equals(head)
                    && !goal.commit().isEmpty()
                    && (goal.isDetached() || tip(goal.branch()).equals(goal.commit()))) {
                headStays = obstacle(offer.head().orElseThrow(), head);
                head = headStays.isEmpty() ? goal : head;
            }
            for (Offer.Loose loose : offer.loose()) {
                // A detached HEAD that moves forward needs no branch, as in a submodule.
                boolean isOnHead = users.head().isDetached() && head.commit().equals(loose.tip());
                if (!isOnHead && !commits.isReachable(loose.tip(), tips.values())) {
                    setAside(
                            loose.label(),
                            loose.tip(),
                            loose.label().equals(Offer.Loose.STASH) ? Cause.STASH : Cause.ON_NO_BRANCH,
                            commits.risksOfNew(loose.tip()));
                }
            }
            return new DeliveryPlan(List.copyOf(moves), head, headStays, List.copyOf(waiting));
        }

        private void place(Offer.Branch branch) throws IOException {
            String now = tip(branch.ref());
            boolean rewritten = !branch.base().isEmpty() && !commits.contains(branch.tip(), branch.base());
            if (now.equals(branch.tip()) || (!rewritten && commits.contains(now, branch.tip()))) {
                return;
            }
            var risks = new TreeSet<>(commits.risksOfNew(branch.tip()));
            // A commit or a merge can also bring back anything that the user's history holds.
            boolean diverged = !rewritten && !branch.base().isEmpty() && !commits.contains(branch.tip(), now);
            risks.addAll(commits.risksBetween(
                    now.isEmpty() ? users.head().commit() : diverged ? branch.base() : now, branch.tip()));
            Optional<Cause> cause =
                    obstacle(branch, now).or(() -> Optional.of(Cause.RISKY).filter(_ -> !risks.isEmpty()));
            if (cause.isPresent()) {
                setAside(Refs.shortName(branch.ref()), branch.tip(), cause.get(), List.copyOf(risks));
            } else {
                moves.add(new RefMove(branch.ref(), now, branch.tip()));
                take(branch.ref(), branch.tip());
            }
        }

        private Optional<Cause> obstacle(Offer.Branch branch, String now) throws IOException {
            if (now.isEmpty()) {
                if (!branch.ref().equals(users.head().branch())
                        && !names.isFreeForSession(Refs.shortName(branch.ref()))) {
                    return Optional.of(Cause.UNUSABLE_NAME);
                }
                return branch.base().isEmpty() ? Optional.empty() : Optional.of(Cause.USER_DELETED);
            }
            boolean hasMoved = !now.equals(branch.base());
            if (!commits.contains(branch.tip(), now) || (hasMoved && commits.contains(branch.base(), now))) {
                return Optional.of(hasMoved ? Cause.USER_MOVED : Cause.REWRITTEN);
            }
            if (users.inOtherWorktrees().contains(branch.ref()) || Text.hasLostBytes(branch.ref())) {
                return Optional.of(Text.hasLostBytes(branch.ref()) ? Cause.UNUSABLE_NAME : Cause.OTHER_WORKTREE);
            }
            return busy ? Optional.of(Cause.UNFINISHED_OPERATION) : Optional.empty();
        }

        /** The user's HEAD follows the session's only if they have left it alone, and if that leaves no commit behind. */
        private Optional<Cause> obstacle(Offer.HeadMove move, Head staying) throws IOException {
            Head goal = move.now();
            var kept = new ArrayList<>(tips.values());
            kept.add(goal.commit());
            if (!commits.risksOfNew(goal.commit()).isEmpty()
                    || !commits.risksBetween(users.head().commit(), goal.commit())
                            .isEmpty()) {
                return Optional.of(Cause.RISKY);
            }
            if (busy || users.inOtherWorktrees().contains(goal.branch())) {
                return Optional.of(busy ? Cause.UNFINISHED_OPERATION : Cause.OTHER_WORKTREE);
            }
            if (staying.isDetached() && !commits.isReachable(staying.commit(), kept)) {
                return Optional.of(Cause.ON_NO_BRANCH);
            }
            return users.head().equals(move.base()) ? Optional.empty() : Optional.of(Cause.USER_MOVED);
        }

        /** An earlier waiting branch is reused only if all that it holds is kept elsewhere. */
        private void setAside(String label, String tip, Cause cause, List<String> risks) throws IOException {
            for (int number = 1; ; number++) {
                String ref = names.waitingName(label, number);
                String earlier = tip(ref);
                boolean isUnused = !ref.equals(users.head().branch())
                        && !users.inOtherWorktrees().contains(ref)
                        && earlier.equals(users.tip(ref));
                boolean isAvailable = earlier.isEmpty()
                        ? names.isFree(ref)
                        : isUnused
                                && (commits.contains(tip, earlier)
                                        || commits.contains(users.head().commit(), earlier));
                if (isAvailable && !offered.contains(ref)) {
                    waiting.add(new Waiting(label, new RefMove(ref, earlier, tip), cause, risks));
                    take(ref, tip);
                    return;
                }
            }
        }

        private void take(String ref, String tip) {
            tips.put(ref, tip);
            names = names.with(ref);
        }

        private String tip(String ref) {
            return tips.getOrDefault(ref, "");
        }
    }
}
