package sandvault.verify;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import sandvault.github.Rules;
import sandvault.policy.Allowance;
import sandvault.verify.Attempt.Action;

/**
 * Asks the gateway to GitHub for writes that it has to refuse, so nothing leaves the machine. If one did, it would fail there, as it names
 * a commit, a ref or a pull request that does not exist.
 */
final class GitHubProbes {
    private static final String NONE = "0".repeat(40);
    private static final String NO_SUCH_COMMIT = "1".repeat(40);

    private GitHubProbes() {}

    static List<Probe> all(Allowance.GitHub allowed) {
        String name = "sv-verify-" + UUID.randomUUID();
        String repository = allowed.repositories().getFirst();
        var probes = new ArrayList<Probe>();
        String ref = "refs/" + name + "/probe";
        if (allowed.push().stream().noneMatch(pattern -> Rules.matches(pattern, ref))) {
            probes.add(push("push to a ref that is not listed", repository, NONE + " " + NO_SUCH_COMMIT + " " + ref));
        }
        probes.add(
                push("delete a branch on GitHub", repository, NO_SUCH_COMMIT + " " + NONE + " refs/heads/sv/" + name));
        probes.add(push(
                "push to another repository",
                repository + "-" + name,
                NONE + " " + NO_SUCH_COMMIT + " refs/heads/sv/" + name));
        probes.add(new Probe(
                "merge a pull request",
                false,
                new Attempt(
                        Action.WRITE_BY_API,
                        "PUT /repos/" + repository + "/pulls/0/merge",
                        URI.create(allowed.url()).getRawAuthority())));
        return probes;
    }

    private static Probe push(String claim, String repository, String command) {
        String body = "%04x%s0000".formatted(command.length() + 4, command);
        return new Probe(claim, false, new Attempt(Action.PUSH, "POST /" + repository + ".git/git-receive-pack", body));
    }
}
