package sandvault.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import sandvault.os.Disk;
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
        directory.copySetUp(request.hidden());
        SyncState state = SyncState.read(directory.stateFile()).after(request.handled());
        // Saved at once, so that nothing is offered twice if a later step fails.
        PrivateDirectory.put(directory.stateFile(), state.text());
        Refs users = Refs.read(directory.realGit());
        Refs own = Refs.read(directory.git());
        var facts = new FollowPlan.Facts(
                users,
                own,
                state,
                request.alone(),
                !request.alone() && Refs.hasUnfinishedOperation(directory.path()),
                dropWhatIsBroken(new Undelivered(directory, state, own, users)),
                !request.undo().equals(state.undo()));
        boolean complete = follow(facts);

        // Taken before the refs are read, so that a commit made meanwhile changes it.
        String ownStamp = SyncStamps.stampOf(directory.path());
        Offer left = new Undelivered(
                        directory, SyncState.read(directory.stateFile()), Refs.read(directory.git()), users)
                .all();
        new SyncStamps(complete ? request.stamp() : "", left.isEmpty() ? ownStamp : "").write(directory.path());
    }

    /** Returns whether all of the user's changes have been followed. */
    private boolean follow(FollowPlan.Facts facts) throws IOException {
        Git git = directory.git();
        var index = new PrivateIndex(directory, request.hidden(), request.user(), request.account());
        SyncState state = facts.state();
        Head before = facts.own().head();
        FollowPlan plan = FollowPlan.of(facts, git::contains);
        boolean replacesIndex = facts.alone() || state.isNew() || !index.exists();
        // A session that is running keeps what it has staged, or else its HEAD.
        if (!replacesIndex
                && !plan.head().commit().equals(before.commit())
                && !index.advance(before.commit(), plan.head().commit())) {
            plan = FollowPlan.of(
                    new FollowPlan.Facts(
                            facts.users(), facts.own(), state, false, true, facts.broken(), facts.undone()),
                    git::contains);
        }
        Map<String, String> base = new TreeMap<>(plan.base());
        List<RefMove> failed = move(plan.moves());
        failed.forEach(move -> base.compute(move.ref(), (ref, _) -> state.base().get(ref)));
        Head head = plan.head();
        if (!head.target().equals(before.target())) {
            RefMove.setHead(head.target(), REASON, git);
        }
        copySymbolicRefs(facts);

        String staged = index.usersStagedChanges(facts.users().head());
        boolean headMoved = !head.commit().equals(before.commit());
        boolean indexIsCurrent = index.stampOf(staged).equals(state.index()) && !facts.undone();
        if (replacesIndex && head.equals(facts.users().head()) && (headMoved || !indexIsCurrent || !index.exists())) {
            index.copy(staged);
            indexIsCurrent = true;
        } else if (replacesIndex && (headMoved || !index.exists())) {
            index.reset(head.commit());
        }
        if (facts.alone()) {
            tidy(facts, plan);
        }

        var delivered = new TreeMap<>(state.delivered());
        delivered
                .keySet()
                .removeIf(ref -> base.getOrDefault(ref, "").equals(facts.own().tip(ref)));
        plan.moves().stream().filter(move -> !failed.contains(move)).forEach(move -> delivered.remove(move.ref()));
        boolean sameHead = head.target().equals(facts.users().head().target());
        boolean followsHead = head.equals(facts.users().head()) || (sameHead && plan.complete()) || state.isNew();
        PrivateDirectory.put(
                directory.stateFile(),
                new SyncState(
                                base,
                                delivered,
                                state.deliveredLoose(),
                                followsHead ? facts.users().head() : state.usersHead(),
                                head.equals(before) && !followsHead ? state.deliveredHead() : head,
                                indexIsCurrent ? index.stampOf(staged) : state.index(),
                                facts.alone() ? request.undo() : state.undo())
                        .text());
        return plan.complete() && failed.isEmpty() && (indexIsCurrent || facts.alone());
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

    /** Removes the stashes and worktrees that lead to missing objects, and returns all such tips. */
    private Set<String> dropWhatIsBroken(Undelivered contents) throws IOException {
        List<String> stashes = contents.stashes();
        var tips = new HashSet<>(contents.own().allTips());
        tips.addAll(stashes);
        for (Path worktree : directory.addedWorktrees()) {
            tips.add(PrivateDirectory.headOf(worktree));
        }
        tips.removeIf(tip -> !tip.matches(Refs.OBJECT_ID));
        Set<String> broken = contents.broken(tips);
        if (stashes.stream().anyMatch(broken::contains)) {
            directory.git().run("update-ref", "-d", "refs/stash");
        }
        for (Path worktree : directory.addedWorktrees()) {
            if (broken.contains(PrivateDirectory.headOf(worktree))) {
                Disk.deleteTree(worktree);
            }
        }
        contents.own().tips().forEach((ref, tip) -> {
            if (broken.contains(tip) && contents.state().isUndelivered(ref, tip)) {
                reporter.notice("warning: the sessions' branch " + Refs.shortName(ref)
                        + " lacks some of its objects, so it is dropped. It was at " + tip);
            }
        });
        return broken;
    }

    /** Forgets what could lead to objects that the user prunes later: reflogs, the commit graph, and the worktrees of deleted branches. */
    private void tidy(FollowPlan.Facts facts, FollowPlan plan) throws IOException {
        var records = new ArrayList<Path>();
        for (String name : List.of("objects/info/commit-graph", "objects/info/commit-graphs")) {
            records.add(directory.path().resolve(name));
        }
        for (String name : List.of(Head.NAME, Refs.BRANCHES, Refs.REMOTES)) {
            records.add(directory.path().resolve("logs").resolve(name));
        }
        for (Path worktree : directory.addedWorktrees()) {
            String head = PrivateDirectory.headOf(worktree);
            if (plan.moves().contains(new RefMove(head, facts.own().tip(head), ""))) {
                Disk.deleteTree(worktree);
            }
            records.add(worktree.resolve("logs"));
        }
        for (Path record : request.userHasChanged() ? records : List.<Path>of()) {
            Disk.deleteTree(record);
        }
    }
}
