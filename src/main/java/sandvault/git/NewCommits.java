package sandvault.git;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sandvault.os.Text;

/**
 * The commits up to a tip that the user has in no ref of their own.
 *
 * @param withParents each commit, followed by its parents. The newest come first
 */
record NewCommits(List<List<String>> withParents) {
    static final String UNSIGNED =
            "you sign your commits, and these are unsigned, as your key stays outside the sandbox. ";

    static NewCommits upTo(String tip, Refs users, Git git) throws IOException {
        return new NewCommits(git.run(
                        Git.range(List.of(tip), users.usersOwnTips()),
                        List.of("rev-list", "--topo-order", "--parents", "--stdin"))
                .lines()
                .map(line -> List.of(line.split(" ")))
                .toList());
    }

    int count() {
        return withParents.size();
    }

    /** The user's commits that they build on. */
    List<String> bases() {
        Set<String> own = withParents.stream().map(List::getFirst).collect(Collectors.toSet());
        return withParents.reversed().stream()
                .flatMap(List::stream)
                .filter(commit -> !own.contains(commit))
                .distinct()
                .toList();
    }

    /** The command that signs these commits and no others, once a branch ends in them. */
    String commandToSign(String branch, boolean isCheckedOut, String git) {
        // A rebase would do each merge again, and switch to the branch.
        return isCheckedOut && withParents.stream().allMatch(ids -> ids.size() <= 2)
                ? git + " rebase --gpg-sign --force-rebase --autostash "
                        + bases().stream().map(Refs::shortId).findFirst().orElse("--root")
                : rewriting(branch, bases(), git);
    }

    /** The same for when the user has merged them into that commit. */
    String commandToSignAfterMerge(String usersCommit, String git) {
        return rewriting(
                Head.NAME,
                Stream.concat(bases().stream(), Stream.of(usersCommit))
                        .filter(commit -> !commit.isEmpty())
                        .distinct()
                        .toList(),
                git);
    }

    private static String rewriting(String branch, List<String> kept, String git) {
        return "FILTER_BRANCH_SQUELCH_WARNING=1 " + git
                + " filter-branch -f --commit-filter 'git commit-tree -S \"$@\"' -- " + Text.shellWord(branch)
                + " --not"
                + kept.stream().map(commit -> " " + Refs.shortId(commit)).collect(Collectors.joining());
    }
}
