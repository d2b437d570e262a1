package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The wrapper that leads git to the private directory, on a simulated Mac. */
@EndToEnd
class MacPrivateGitIT {
    private static final String COMMIT = "set -e; " + WithPrivateGit.COMMIT;

    @AutoClose
    private final SimulatedMac mac = new SimulatedMac();

    private final SimulatedMacUser alice = mac.alice().install();
    private final Path project = alice.home().resolve("my app");

    @Test
    void commitsArriveAndOtherRepositoriesAreLeftAlone() {
        alice.outside(COMMIT + """
                git config --global user.name Alice; git config --global user.email alice@example.com
                git init -q -b main "$1"; cd "$1"; mkdir src; commit src/first
                cat >.git/hooks/pre-commit <<'END'
                #!/bin/sh
                # As a test suite does.
                set -e; cd "$(mktemp -d)"; git init -q; echo >scratch; git add scratch; git commit -qm scratch; git log --format=hook:%s
                END
                chmod +x .git/hooks/pre-commit
                """, project).output();
        alice.withPassword(alice.sv("init", "--yes", project)).assertSuccess();

        Result result = alice.inside(COMMIT + """
                cd src; commit a; git mv a b; git commit -qam moved; git stash list; cd ..
                git switch -qc topic; (cd /; git -C "$OLDPWD" commit -q --allow-empty -m outside); git --git-dir=.git log -1 --format=%s
                git rebase -q --exec 'git log -1 --format=exec:%s' HEAD~ 2>/dev/null
                git init -q "$TMPDIR/other"; (cd "$TMPDIR/other"; commit other; git log --format=%s)
                git worktree add -q "$TMPDIR/tree"; (cd "$TMPDIR/tree"; git commit -qn --allow-empty -m tree)
                sv shell -- git log -1 --format=nested:%s
                """).in(project).run();

        result.assertSuccess()
                .assertOut("outside\nexec:outside\nother\nnested:outside\n")
                .assertErrContains("hook:scratch", "topic has 3 commits, and you are on it now", "the new branch tree");
        alice.outside("git status --short --branch; git log --format=%s; git ls-files")
                .in(project)
                .run()
                .assertPrints("## topic", "outside", "moved", "a", "src/first", "src/b", "src/first");
        assertThat(alice.sv("policy", "--json").in(project).output())
                .containsIgnoringWhitespaces("\"read\",\"target\":\"" + project + "/.git\"");

        alice.sv("undo", "--yes").in(project).output();
        alice.inside("git status --short --branch; git log --format=%s")
                .in(project)
                .run()
                .assertPrints("## main", "src/first");
        assertThat(alice.uninstall().assertSuccess().err()).doesNotContain("stays");
        assertThat(mac.exists("/private/var/sandvault/private-git")).isFalse();
    }
}
