package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded sequences of git commands on both sides. Many of them fail or conflict, as they would for people. */
@EndToEnd
@LinuxOnly("only there does a session end with its supervisor at once")
class RandomGitIT extends WithPrivateGit {
    private static final int ROUNDS = 8;

    /** In each, @ stands for a new word and # for one of a few branches. */
    private static final List<String> EITHER_SIDE = List.of(
            "commit @",
            "commit @",
            "commit @",
            "echo @ >file; git commit -qam @",
            "git commit --amend -m @",
            "echo @ >@; git add @",
            "git switch #",
            "git switch -c #",
            "git branch -D #",
            "git branch -f #",
            "git reset --hard HEAD~",
            "git reset --soft HEAD~",
            "git merge -m @ # || git merge --abort",
            "git rebase # || git rebase --abort",
            "git rebase #",
            "git rebase --abort",
            "git switch --detach",
            "git tag @",
            "git update-ref refs/checkpoints/@ HEAD",
            "echo @ >>file; git stash -m @",
            "git stash pop",
            "git gc");

    private static final List<String> ONLY_THE_USER = List.of(
            "git reflog expire --expire=now --all; git gc --prune=now",
            "git reflog expire --expire=now --all; git gc --prune=now",
            "git branch --format='%(refname:short)' --list 'sandvault/*' | xargs git branch -D");

    private static final List<String> BRANCHES = List.of("main", "main", "one", "two", "two/below");

    /** Prints the subject and id of each commit that a ref, the stash or HEAD leads to. */
    private static final String REACHABLE =
            "git log --format='%s %H' --exclude='refs/checkpoints/*' --all $(git rev-list -g refs/stash -- 2>/dev/null)";

    private int words;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 66_030})
    void noCommitIsLostNoRefMovesBackAndBothSidesStayWhole(int seed) {
        var random = new Random(seed);
        init(project);
        int checked = 0;
        for (int round = 0; round < ROUNDS; round++) {
            host(script(random, "user", true));
            String side = "session" + round + "x";
            boolean crashes = random.nextInt(5) == 0;
            String first = "git fsck --no-dangling >&2\n" + script(random, side, false) + (crashes ? REACHABLE : "");
            Result result;
            List<String> before;
            try (Running running = openSession(first, script(random, side, false) + REACHABLE)) {
                host(script(random, "user", true));
                before =
                        host("git for-each-ref --format='%(refname) %(objectname)' refs/heads refs/tags | grep -v heads/sandvault/ || :")
                                .lines()
                                .toList();
                if (crashes) {
                    result = running.signal("KILL").finish();
                    user.awaitNoSession();
                    host(ONLY_THE_USER.getFirst());
                    sv("pull").output();
                } else {
                    interject(random, side);
                    result = running.finish().assertSuccess();
                }
            }
            assertThat(result.err())
                    .as("round %d: %s", round, result)
                    .doesNotContain("stay in the sandbox", "cannot", "error");
            List<String> made =
                    result.lines().stream().filter(line -> line.contains(side)).toList();
            assertThat(host("git log --format='%s %H' --exclude='refs/sandvault/*' --all")
                            .lines())
                    .as("round %d: %s", round, result)
                    .containsAll(made);
            checked += made.size();
            host(
                    "while [ $# != 0 ]; do git merge-base --is-ancestor \"${1#* }\" \"${1% *}\"; shift; done",
                    before.toArray());
            assertThat(host("git fsck --no-dangling 2>&1 | grep -v '^notice' || :; git for-each-ref refs/sandvault"))
                    .isEmpty();
        }
        assertThat(checked).isPositive();
    }

    private void interject(Random random, String side) {
        switch (random.nextInt(4)) {
            case 0 -> sv("pull").output();
            case 1 -> session(script(random, side, false));
            default -> {}
        }
    }

    private String script(Random random, String side, boolean isUser) {
        var script = new StringBuilder();
        for (int left = random.nextInt(isUser ? 4 : 6); left > 0; left--) {
            List<String> commands = isUser && random.nextInt(4) == 0 ? ONLY_THE_USER : EITHER_SIDE;
            String command = commands.get(random.nextInt(commands.size()))
                    .replace("@", side + words++)
                    .replace("#", BRANCHES.get(random.nextInt(BRANCHES.size())));
            script.append("{ " + command + "; } >/dev/null 2>&1 </dev/null || :\n");
        }
        return script.toString();
    }
}
