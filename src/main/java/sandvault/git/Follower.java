package sandvault.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.vault.Ids;

/** Has a private git directory follow the user's repository. This runs inside a session. */
record Follower(PrivateDirectory directory, Request request, Reporter reporter) {
    private static final String REASON = "sv: follow the host";

    /**
     * What the host tells it.
     *
     * @param userHasChanged whether their repository has changed by more than the commits that it was just handed
     * @param stamp stands for the user's repository as the host found it just before
     * @param undo changes with each undo
     * @param handled the offer that the host has just dealt with
     * @param hidden the paths from the top that sessions cannot see
     */
    record Request(
            boolean alone,
            boolean userHasChanged,
            String stamp,
            String undo,
            Offer handled,
            List<String> hidden,
            Ids user,
            Ids account) {}

    void run() throws IOException {
        directory.makeUsable();
        if (request.alone()) {
            directory.removeLocks();
        }
        new PrivateSetUp(directory).copy(request.hidden());
        Refs users = Refs.read(directory.realGit());
        Refs own = Refs.read(directory.git());
        SyncState state = noteWhatTheUserHas(own, users);
        Set<String> broken = new PrivateObjects(directory, users).dropWhatIsBroken(own);
        own.tips().forEach((ref, tip) -> {
            if (broken.contains(tip) && state.isUndelivered(ref, tip)) {
                reporter.notice("warning: the sessions' branch " + Refs.shortName(ref)
                        + " lacks some of its objects, so it is dropped. It was at " + tip);
            }
        });
        boolean keepsHead = !request.alone() && Refs.hasUnfinishedOperation(directory.path());
        boolean complete = follow(new FollowPlan.Facts(
                users,
                own,
                state,
                request.alone(),
                keepsHead,
                broken,
                !request.undo().equals(state.undo())));

        try {
            LargeFiles.linkUnpushed(directory);
        } catch (Failure | IOException e) {
            // Only a push of those files needs it, and that fails with a message of its own.
            reporter.detail("cannot link the user's Git LFS objects: " + Failure.textOf(e));
        }
        // Taken before the refs are read, so that a commit made meanwhile changes it.
        String ownStamp = SyncStamps.stampOf(directory.path());
        Offer left = new Undelivered(
                        directory, SyncState.read(directory.stateFile()), Refs.read(directory.git()), users)
                .all();
        new SyncStamps(complete ? request.stamp() : "", left.isEmpty() ? ownStamp : "").write(directory.path());
    }

    /** Saves the state at once, so that nothing is offered twice if a later step fails. */
    private SyncState noteWhatTheUserHas(Refs own, Refs users) throws IOException {
        SyncState state = SyncState.read(directory.stateFile()).after(request.handled());
        var contents = new Undelivered(directory, state, own, users);
        Set<String> labelled = contents.labelled().keySet();
        Offer pending = contents.all();
        if (pending.branches().isEmpty()) {
            // A tag on a commit of the user's must not bring that back once they have dropped it.
            pending.loose().forEach(commit -> labelled.remove(commit.tip()));
            state = state.withDeliveredLoose(labelled);
        }
        PrivateDirectory.put(directory.stateFile(), state.text());
        return state;
    }

    /** Returns whether all of the user's changes have been followed. */
    private boolean follow(FollowPlan.Facts facts) throws IOException {
        Git git = directory.git();
        Head before = facts.own().head();
        FollowPlan plan = FollowPlan.of(facts, git::contains);
        boolean replacesIndex = facts.alone() || facts.state().isNew() || !index().exists();
        // A session that is running keeps what it has staged, or else its HEAD.
        if (!replacesIndex
                && !plan.head().commit().equals(before.commit())
                && !index().advance(before.commit(), plan.head().commit())) {
            plan = FollowPlan.of(facts.keepingHead(), git::contains);
        }
        List<RefMove> failed = move(plan.moves());
        if (!plan.head().target().equals(before.target())) {
            RefMove.setHead(plan.head().target(), REASON, git);
        }
        copySymbolicRefs(facts);
        if (facts.alone()) {
            removeWorktreesOfDeletedBranches(plan);
        }

        var objects = new PrivateObjects(directory, facts.users());
        boolean startsAfresh = facts.alone() && request.userHasChanged();
        if (startsAfresh) {
            objects.forgetDroppedCommits();
        }
        String staged = index().usersStagedChanges(facts.users().head());
        boolean isStale = !plan.head().commit().equals(before.commit()) || !index().exists();
        boolean hasUsersStaged = index().stampOf(staged).equals(facts.state().index()) && !facts.undone();
        if (replacesIndex && plan.head().equals(facts.users().head()) && (isStale || !hasUsersStaged)) {
            if (startsAfresh) {
                objects.deleteIfUnused(Refs.read(git));
            }
            index().copy(plan.head(), !staged.isEmpty());
            hasUsersStaged = true;
        } else if (replacesIndex && isStale) {
            index().reset(plan.head().commit());
        }
        PrivateDirectory.put(
                directory.stateFile(),
                plan.stateAfter(
                                facts,
                                failed,
                                hasUsersStaged
                                        ? index().stampOf(staged)
                                        : facts.state().index(),
                                request.undo())
                        .text());
        if (request.userHasChanged() && failed.isEmpty()) {
            objects.copyWhatTheUserMayPrune(Refs.read(git));
        }
        return plan.complete() && failed.isEmpty() && (hasUsersStaged || facts.alone());
    }

    private PrivateIndex index() {
        return new PrivateIndex(directory, request.hidden(), request.user(), request.account());
    }

    /** Returns the moves that failed. Deletions come first, as a branch fix is in the way of fix/one. */
    private List<RefMove> move(List<RefMove> moves) throws IOException {
        var failed = new ArrayList<RefMove>();
        for (boolean deleting : List.of(true, false)) {
            List<RefMove> batch = moves.stream()
                    .filter(move -> move.to().isEmpty() == deleting)
                    .toList();
            if (!RefMove.attemptAll(batch, REASON, directory.git()).succeeded()) {
                for (RefMove move : batch) {
                    if (!RefMove.attemptAll(List.of(move), REASON, directory.git())
                            .succeeded()) {
                        failed.add(move);
                    }
                }
            }
        }
        if (moves.size() > Offer.MAX_TIPS) {
            // Each launch looks at every file that holds a ref.
            var _ = directory.git().succeeds("pack-refs", "--all");
        }
        return failed;
    }

    /** Such as origin/HEAD, by which tools find the default branch. */
    private void copySymbolicRefs(FollowPlan.Facts facts) throws IOException {
        for (var ref : facts.users().symbolic().entrySet()) {
            if (!ref.getValue().equals(facts.own().symbolic().get(ref.getKey()))) {
                var _ = directory.git().succeeds("symbolic-ref", ref.getKey(), ref.getValue());
            }
        }
    }

    private void removeWorktreesOfDeletedBranches(FollowPlan plan) throws IOException {
        for (Path worktree : directory.addedWorktrees()) {
            String head = PrivateDirectory.headOf(worktree);
            if (plan.moves().stream()
                    .anyMatch(move -> move.ref().equals(head) && move.to().isEmpty())) {
                Disk.deleteTree(worktree);
            }
        }
    }
}
