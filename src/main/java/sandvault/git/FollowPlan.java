package sandvault.git;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import sandvault.os.Text;

/**
 * How a private git directory's refs follow the user's. No commit that the user lacks is given up.
 *
 * @param head where HEAD is to point afterwards
 * @param base the new {@link SyncState#base}
 * @param complete false if something has to stay as it is for now, and so is to be tried again
 */
record FollowPlan(List<RefMove> moves, Head head, Map<String, String> base, boolean complete) {
    interface Ancestry {
        boolean contains(String later, String earlier) throws IOException;
    }

    /**
     * What a plan is made from.
     *
     * @param alone whether no session is running, which would be confused if its branch were replaced
     * @param keepsHead whether HEAD and its branch have to stay where they are
     * @param broken the private tips that lead to missing objects
     * @param undone whether the user has undone a session since the last time
     */
    record Facts(
            Refs users,
            Refs own,
            SyncState state,
            boolean alone,
            boolean keepsHead,
            Set<String> broken,
            boolean undone) {
        Facts keepingHead() {
            return new Facts(users, own, state, alone, true, broken, undone);
        }
    }

    private enum Choice {
        TAKE,
        KEEP,
        KEEP_FOR_NOW
    }

    static FollowPlan of(Facts facts, Ancestry ancestry) throws IOException {
        var moves = new ArrayList<RefMove>();
        var base = new TreeMap<>(facts.state().base());
        var tips = new HashMap<>(facts.own().tips());
        var refs = new TreeSet<>(facts.users().tips().keySet());
        refs.addAll(tips.keySet());
        refs.addAll(base.keySet());
        boolean complete = !facts.keepsHead();
        for (String ref : refs) {
            String users = facts.users().tip(ref);
            String own = facts.own().tip(ref);
            // Java cannot pass on a name that is not UTF-8.
            Choice choice = Text.hasLostBytes(ref)
                    ? Choice.KEEP
                    : own.equals(users) ? Choice.TAKE : choose(ref, facts, ancestry);
            if (choice == Choice.TAKE && !own.equals(users)) {
                moves.add(new RefMove(ref, own, users));
                tips.put(ref, users);
            }
            if (choice == Choice.TAKE || users.equals(facts.state().delivered().get(ref))) {
                base.put(ref, users);
            }
            complete &= choice != Choice.KEEP_FOR_NOW;
        }
        base.values().removeIf(String::isEmpty);
        Head own = facts.own().head();
        boolean usersChanged = hasUserMovedHead(facts);
        boolean takesHead = !facts.keepsHead() && takesUsersHead(facts, usersChanged, tips);
        Head head = takesHead ? facts.users().head() : own;
        return new FollowPlan(
                moves,
                head.isDetached() ? head : new Head(head.branch(), tips.getOrDefault(head.branch(), "")),
                base,
                complete
                        && (takesHead
                                || !usersChanged
                                || own.equals(facts.users().head())));
    }

    /** What the private directory has to remember once this has been carried out, but for the moves that failed. */
    SyncState stateAfter(Facts facts, List<RefMove> failed, String index, String undo) {
        SyncState state = facts.state();
        var newBase = new TreeMap<>(base);
        failed.forEach(
                move -> newBase.compute(move.ref(), (ref, _) -> state.base().get(ref)));
        var delivered = new TreeMap<>(state.delivered());
        delivered
                .keySet()
                .removeIf(
                        ref -> newBase.getOrDefault(ref, "").equals(facts.own().tip(ref)));
        moves.stream().filter(move -> !failed.contains(move)).forEach(move -> delivered.remove(move.ref()));
        Head users = facts.users().head();
        boolean followsHead = head.equals(users) || (complete && head.target().equals(users.target())) || state.isNew();
        return new SyncState(
                newBase,
                delivered,
                state.deliveredLoose(),
                followsHead ? users : state.usersHead(),
                head.equals(facts.own().head()) && !followsHead ? state.deliveredHead() : head,
                index,
                facts.alone() ? undo : state.undo());
    }

    /** For a ref that differs on the two sides. */
    private static Choice choose(String ref, Facts facts, Ancestry ancestry) throws IOException {
        String users = facts.users().tip(ref);
        String own = facts.own().tip(ref);
        String base = facts.state().baseOf(ref);
        boolean usersMoved = !users.equals(base);
        Choice whenAlone = facts.alone() ? Choice.TAKE : Choice.KEEP_FOR_NOW;
        if (facts.broken().contains(own)) {
            return Choice.TAKE;
        }
        if (facts.state().isUndelivered(ref, own)
                || (facts.keepsHead() && ref.equals(facts.own().head().branch()))) {
            return Choice.KEEP_FOR_NOW;
        }
        if (own.isEmpty()) {
            return usersMoved ? Choice.TAKE : whenAlone;
        }
        if (!ref.startsWith(Refs.BRANCHES)) {
            // What a session has fetched or tagged stays until the user changes that ref.
            return usersMoved ? Choice.TAKE : Choice.KEEP;
        }
        if (!usersMoved && facts.users().isWaiting(own)) {
            return Choice.KEEP;
        }
        if (facts.own().inOtherWorktrees().contains(ref)) {
            // That worktree's index would not follow.
            return users.isEmpty() ? whenAlone : Choice.KEEP;
        }
        return own.equals(base) || (usersMoved && ancestry.contains(users, own)) ? Choice.TAKE : whenAlone;
    }

    /** Taking the session's own commits does not count. */
    private static boolean hasUserMovedHead(Facts facts) {
        Head now = facts.users().head();
        Head before = facts.state().usersHead();
        return !now.branch().equals(before.branch())
                || (!now.commit().equals(before.commit())
                        && !now.commit().equals(facts.own().tip(now.branch())));
    }

    private static boolean takesUsersHead(Facts facts, boolean usersChanged, Map<String, String> tips) {
        Head own = facts.own().head();
        boolean isGone = own.isDetached()
                ? facts.broken().contains(own.commit())
                : tips.getOrDefault(own.branch(), "").isEmpty();
        if (isGone) {
            return true;
        }
        boolean holdsWork = own.isDetached()
                ? !own.equals(facts.state().deliveredHead())
                        && !facts.users().allTips().contains(own.commit())
                        && !facts.state().deliveredLoose().contains(own.commit())
                : facts.state().isUndelivered(own.branch(), own.commit());
        return facts.alone()
                ? !holdsWork && (usersChanged || facts.undone())
                : usersChanged && own.equals(facts.state().usersHead());
    }
}
