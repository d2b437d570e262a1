package sandvault.git;

import java.util.Optional;
import sandvault.os.Text;

/**
 * Says why work waits, and how to take it. The working tree is shared, so it already has the files of the branch that the
 * session ended on. Pure functions.
 *
 * @param users the user's HEAD
 * @param sessions the session's, if it has moved
 */
record WaitingAdvice(Head users, Optional<Head> sessions, boolean userIsRebasing) {
    private static final int MAX_NAMED = 5;

    Delivered.Waiting on(DeliveryPlan.Waiting waiting) {
        String branch = Refs.shortName(waiting.move().ref());
        String risks = waiting.risks().isEmpty()
                ? ""
                : "it changes what the session may not, which could run as you or replace a secret: "
                        + Text.some(waiting.risks(), MAX_NAMED) + ". Check that first";
        String reason = reason(waiting);
        return new Delivered.Waiting(
                branch,
                waiting.move().to(),
                reason + (reason.isEmpty() || risks.isEmpty() ? "" : ", and ") + risks,
                command(waiting, branch));
    }

    private static String reason(DeliveryPlan.Waiting waiting) {
        String name = waiting.label();
        return switch (waiting.cause()) {
            case USER_MOVED -> "you have moved " + name + " too";
            case USER_DELETED -> "you have deleted " + name;
            case REWRITTEN -> "the session rewrote the history of " + name;
            case UNFINISHED_OPERATION -> "you have an unfinished merge or rebase";
            case OTHER_WORKTREE -> "another worktree has " + name + " checked out";
            case UNUSABLE_NAME -> "the name " + name + " could be mistaken for another";
            case STASH -> "the session stashed it";
            case ON_NO_BRANCH -> "the session left it on no branch";
            case RISKY -> "";
        };
    }

    private String command(DeliveryPlan.Waiting waiting, String branch) {
        String name = Text.shellWord(waiting.label());
        String ref = Refs.BRANCHES + waiting.label();
        boolean isCurrent = users.branch().equals(ref);
        boolean isInWorkingTree = sessions.isPresent() ? sessions.get().branch().equals(ref) : isCurrent;
        // A merge refuses to overwrite the session's files, though they are what it would write.
        String merge = (isInWorkingTree ? "git stash -u && " : "") + (isCurrent ? "" : "git switch " + name + " && ")
                + "git merge " + branch;
        return switch (waiting.cause()) {
            case STASH -> "git stash apply " + branch;
            case ON_NO_BRANCH, UNUSABLE_NAME -> "git branch -m " + branch + " NAME";
            case OTHER_WORKTREE -> "run git merge " + branch + " there";
            case USER_MOVED -> merge;
            case USER_DELETED, REWRITTEN, UNFINISHED_OPERATION, RISKY ->
                (userIsRebasing ? "git rebase --quit && " : "")
                        + (isInWorkingTree
                                ? (isCurrent ? "" : "git symbolic-ref HEAD " + Text.shellWord(ref) + " && ")
                                        + "git reset " + branch
                                : isCurrent ? "git reset --soft " + branch : "git branch -f " + name + " " + branch);
        };
    }
}
