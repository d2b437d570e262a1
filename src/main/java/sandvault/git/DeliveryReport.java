package sandvault.git;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import sandvault.os.Text;
import sandvault.session.PrivateRepository;

/**
 * Says what a delivery did, and how to take what waits. The working tree is shared, so it already has the files of the branch
 * that the session ended on. git would refuse to overwrite those, so the commands leave it alone.
 *
 * @param sessionsHead present if it has moved
 * @param commits as the user's repository was before
 */
record DeliveryReport(
        PrivateRepository repository, DeliveryPlan plan, Optional<Head> sessionsHead, CommitRisks commits) {
    private static final int MAX_NAMED = 5;

    Delivered with(List<String> earlierNotices) throws IOException {
        var notices = new ArrayList<>(earlierNotices);
        var moved = new ArrayList<Delivered.Moved>();
        var unseen = new TreeSet<String>();
        var signing = new ArrayList<String>();
        for (RefMove move : plan.moves()) {
            NewCommits added = commits.newCommits(move.to());
            String branch = Refs.shortName(move.ref());
            moved.add(new Delivered.Moved(
                    branch,
                    move.from(),
                    move.to(),
                    move.from().isEmpty()
                            ? added.count()
                            : commits.git().count(List.of(move.to()), List.of(move.from()))));
            if (added.count() > 0) {
                unseen.addAll(commits.runsOnHostUnseen(
                        move.from().isEmpty()
                                ? added.bases().stream().findFirst().orElse("")
                                : move.from(),
                        move.to()));
                boolean isCheckedOut = move.ref().equals(plan.head().branch());
                signing.add(
                        isCheckedOut ? 0 : signing.size(),
                        "To sign those of " + branch + ": " + added.commandToSign(branch, isCheckedOut, git()));
            }
        }
        for (DeliveryPlan.Waiting waiting : plan.waiting()) {
            NewCommits added = commits.newCommits(waiting.move().to());
            if (added.count() > 0 && waiting.cause() != DeliveryPlan.Cause.STASH) {
                signing.add("To sign them once they are on your current branch: "
                        + added.commandToSignAfterMerge(plan.head().commit(), git()));
            }
        }
        if (!unseen.isEmpty()) {
            notices.add(
                    "warning: the commits change what can run on the host, and your working tree does not show that: "
                            + Text.some(List.copyOf(unseen), MAX_NAMED));
        }
        plan.headStays().ifPresent(cause -> notices.add(onHeadThatStays(sessionsHead.orElseThrow(), cause)));
        if (!signing.isEmpty() && UserGitSettings.signsCommits(commits.git())) {
            notices.add(NewCommits.UNSIGNED + signing.getFirst());
        }
        return new Delivered(
                repository.top(),
                moved,
                plan.head().target().equals(commits.users().head().target())
                        ? Optional.empty()
                        : Optional.of(nameOf(plan.head())),
                plan.waiting().stream().map(this::on).toList(),
                List.copyOf(notices));
    }

    private Delivered.Waiting on(DeliveryPlan.Waiting waiting) {
        String branch = Refs.shortName(waiting.move().ref());
        var reasons = new ArrayList<String>();
        if (waiting.cause() != DeliveryPlan.Cause.RISKY) {
            reasons.add(reason(waiting.cause(), waiting.label()));
        }
        if (!waiting.risks().isEmpty()) {
            reasons.add("it changes what the session may not, which could run as you or replace a file of yours: "
                    + Text.some(waiting.risks(), MAX_NAMED) + ". Check that first");
        }
        return new Delivered.Waiting(
                branch, waiting.move().to(), String.join(", and ", reasons), commandToTake(waiting, branch));
    }

    private String onHeadThatStays(Head goal, DeliveryPlan.Cause cause) {
        boolean mayFollow = cause == DeliveryPlan.Cause.USER_MOVED && !goal.isDetached();
        return "the session ended on " + nameOf(goal) + ", and the working tree has its files. You are still on "
                + nameOf(plan.head()) + ", as "
                + reason(cause, cause == DeliveryPlan.Cause.USER_MOVED ? Head.NAME : nameOf(goal)) + ". "
                + (mayFollow
                        ? "To follow it: " + switching(goal.branch()) + git() + " reset"
                        : "`sv undo` brings your files back.");
    }

    private static String reason(DeliveryPlan.Cause cause, String name) {
        return switch (cause) {
            case USER_MOVED -> "you have moved " + name + " too";
            case USER_DELETED -> "you have deleted " + name;
            case REWRITTEN -> "the session rewrote the history of " + name;
            case UNFINISHED_OPERATION -> "you have an unfinished merge or rebase";
            case OTHER_WORKTREE -> "another worktree has " + name + " checked out";
            case UNUSABLE_NAME -> "the name " + name + " could be mistaken for another";
            case STASH -> "the session stashed it";
            case ON_NO_BRANCH -> "a commit would be on no branch";
            case RISKY -> name + " differs in a submodule, or in a file that the session could not write";
        };
    }

    private String commandToTake(DeliveryPlan.Waiting waiting, String branch) {
        String git = git();
        String name = Text.shellWord(waiting.label());
        String ref = Refs.BRANCHES + waiting.label();
        boolean isCurrent = plan.head().branch().equals(ref);
        boolean isInWorkingTree =
                sessionsHead.isPresent() ? sessionsHead.get().branch().equals(ref) : isCurrent;
        String onBranch = isCurrent
                ? ""
                : isInWorkingTree ? switching(ref) + git + " reset -q && " : git + " switch " + name + " && ";
        String quit = Files.exists(repository.gitFolder().resolve("rebase-merge")) ? git + " rebase --quit && " : "";
        return switch (waiting.cause()) {
            case STASH -> git + " stash apply " + branch;
            case ON_NO_BRANCH, UNUSABLE_NAME -> git + " branch -m " + branch + " NAME";
            case OTHER_WORKTREE -> "git merge " + branch + ", in that worktree";
            case USER_MOVED -> onBranch + (isInWorkingTree ? mergingInIndex(branch) : git + " merge " + branch);
            case USER_DELETED, REWRITTEN, UNFINISHED_OPERATION, RISKY ->
                quit
                        + (isInWorkingTree
                                ? (isCurrent ? "" : switching(ref)) + git + " reset " + branch
                                : isCurrent
                                        ? git + " reset --soft " + branch
                                        : git + " branch -f " + name + " " + branch);
        };
    }

    private String mergingInIndex(String branch) {
        return "%1$s merge -s ours --no-commit %2$s && %1$s diff-tree -p --binary --merge-base HEAD %2$s | %1$s apply --cached --3way && %1$s commit --no-edit"
                .formatted(git(), branch);
    }

    private String switching(String ref) {
        return git() + " symbolic-ref HEAD " + Text.shellWord(ref) + " && ";
    }

    /** As the user types it in the project, to reach this repository. */
    private String git() {
        return repository.project().equals(repository.top())
                ? "git"
                : "git -C " + Text.shellWord(repository.top().toString());
    }

    private static String nameOf(Head head) {
        return head.isDetached() ? "the commit " + Refs.shortId(head.commit()) : Refs.shortName(head.branch());
    }
}
