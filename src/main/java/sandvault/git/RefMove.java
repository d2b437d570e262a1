package sandvault.git;

import java.io.IOException;
import java.util.List;

/**
 * A change of one ref. A value is empty where the ref does not exist. The values of HEAD are {@link Head#target}s.
 */
record RefMove(String ref, String from, String to) {

    /** Makes all the moves or none, and none if a ref is not where its move starts. */
    static HostTools.Answer attemptAll(List<RefMove> moves, String reason, Git git) throws IOException {
        var commands = new StringBuilder();
        for (RefMove move : moves) {
            commands.append(move.from.isEmpty() ? "create " : move.to.isEmpty() ? "delete " : "update ")
                    .append(move.ref + " " + (move.to + " " + move.from).strip() + "\n");
        }
        return moves.isEmpty()
                ? new HostTools.Answer(0, "", "")
                : git.attempt(commands.toString(), List.of("update-ref", "--no-deref", "-m", reason, "--stdin"));
    }

    /** Points HEAD at a branch, or detaches it at a commit. */
    static void setHead(String target, String reason, Git git) throws IOException {
        if (target.startsWith("refs/")) {
            git.run("symbolic-ref", "-m", reason, Head.NAME, target);
        } else {
            git.run("update-ref", "--no-deref", "-m", reason, Head.NAME, target);
        }
    }
}
