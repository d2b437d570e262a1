package sandvault.git;

import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import sandvault.os.Failure;

/** Runs git in one repository, on the host or inside a session. */
interface Git {
    HostTools.Answer attempt(String input, List<String> words) throws IOException;

    /** The output of a command that has to succeed. */
    default String run(String input, List<String> words) throws IOException {
        HostTools.Answer answer = attempt(input, words);
        if (!answer.succeeded()) {
            throw new Failure("`git " + words.getFirst() + "` failed: " + answer.complaint());
        }
        return answer.output();
    }

    default String run(String... words) throws IOException {
        return run("", List.of(words));
    }

    default boolean succeeds(String... words) throws IOException {
        return attempt("", List.of(words)).succeeded();
    }

    /** The output, or an empty string if the command fails. */
    default String ask(String... words) throws IOException {
        HostTools.Answer answer = attempt("", List.of(words));
        return answer.succeeded() ? answer.output() : "";
    }

    /** Whether the later commit is the earlier one or descends from it. A commit that is missing contains none. */
    default boolean contains(String later, String earlier) throws IOException {
        return !later.isEmpty()
                && !earlier.isEmpty()
                && (later.equals(earlier) || succeeds("merge-base", "--is-ancestor", earlier, later));
    }

    /** Those of the ids that name a commit here. A partial clone fetches nothing for this. */
    default Set<String> commitsAmong(Collection<String> ids) throws IOException {
        var commits = new HashSet<>(run(
                        range(ids, List.of()),
                        List.of("rev-list", "--no-walk", "--ignore-missing", "--missing=allow-any", "--stdin"))
                .lines()
                .toList());
        commits.retainAll(new HashSet<>(ids));
        return commits;
    }

    /** The number of commits that the tips lead to, and the others do not. */
    default int count(Collection<String> tips, Collection<String> others) throws IOException {
        return tips.isEmpty()
                ? 0
                : Integer.parseInt(run(range(tips, others), List.of("rev-list", "--count", "--stdin")));
    }

    /** The commit, or the empty tree for a branch that has none yet. */
    default String orEmptyTree(String commit) throws IOException {
        return commit.isEmpty() ? run("hash-object", "-t", "tree", "--stdin") : commit;
    }

    /** Revisions for {@code --stdin}: what the tips lead to, and the others do not. */
    static String range(Collection<String> tips, Collection<String> others) {
        var lines = new StringBuilder();
        tips.forEach(tip -> lines.append(tip).append('\n'));
        new HashSet<>(others).forEach(other -> lines.append('^').append(other).append('\n'));
        return lines.toString();
    }
}
