package sandvault.git;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import sandvault.os.Digests;
import sandvault.session.PrivateRepository;
import sandvault.vault.Trust;

/**
 * Refs in the user's repository that keep {@code git gc} from pruning what a session builds on. They exist from a launch until
 * all commits have been handed over, and point only to commits that the user's own refs pointed to.
 */
record BorrowedCommits(PrivateRepository repository, Git git) {
    /** Each is a file that every launch writes. HEAD and the branches come first. */
    private static final int MAX_KEPT = 200;

    void keep(Refs users) throws IOException {
        String prefix = prefix();
        String commands = users.allTips().stream()
                .limit(MAX_KEPT)
                .map(tip -> "update " + prefix + tip + " " + tip + "\n")
                .collect(Collectors.joining());
        git.run(commands, List.of("update-ref", "--stdin"));
    }

    /** For when no session runs. The refs stay while the private directory may hold commits that the user lacks. */
    void releaseIfSettled(Trust trust) throws IOException {
        if (SyncStamps.mayHoldNews(repository.privateOnHost()) || !repository.isTrusted(trust)) {
            return;
        }
        String commands = git.run("for-each-ref", "--format=delete %(refname)", prefix());
        if (!commands.isEmpty()) {
            git.run(commands + "\n", List.of("update-ref", "--stdin"));
        }
    }

    /** Worktrees and the parts of a monorepo share their refs, and each has sessions of its own. */
    private String prefix() {
        return "refs/sandvault/" + Digests.shortOf(repository.privateOnHost().toString()) + "/";
    }
}
