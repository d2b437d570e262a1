package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No commit is lost to a crash, to pruning, to damage or to the withdrawal of the project. */
@EndToEnd
class PrivateGitRecoveryIT extends WithPrivateGit {
    @BeforeEach
    void makeProject() {
        init(project);
    }

    @Test
    @LinuxOnly("only there does a session end with its supervisor at once")
    void aCrashAndThePruningOfItsBaseLoseNoCommit() {
        host("git switch -qc base; commit base; mkdir sub; echo staged >sub/staged; git add sub; git write-tree");
        try (Running running = openSession("git commit -qm built; touch .git/index.lock", "")) {
            crash(running);
        }
        host("git switch -qf main; git branch -qD base; git reflog expire --expire=now --all; git gc -q --prune=now");

        session("git fsck --no-dangling; commit next")
                .assertErrContains("from an earlier session: work waits on sandvault/base");

        assertThat(log("sandvault/base")).isEqualTo("built base first");
        assertThat(host("git fsck --no-dangling 2>&1; git show sandvault/base:sub/staged"))
                .isEqualTo("staged");
    }

    @Test
    void aStashThatTheUserDiscardsAndPrunesDuringASessionCanStillBeUsed() {
        host("git switch -qc base; commit base");
        session("echo two >file; git stash -q");
        session("git gc -q");
        host("git switch -q main; git branch -qD base sandvault/stash");

        try (Running running = openSession(
                "", "git stash branch revived >/dev/null; git commit -qam revived; git fsck --no-dangling")) {
            host("git reflog expire --expire=now --all; git gc -q --prune=now");
            running.finish().assertSuccess();
        }

        assertThat(log("revived")).isEqualTo("revived base first");
    }

    @Test
    @LinuxOnly("only there is the private directory at .git")
    void objectsThatTheUserHasDoNotPileUpInside() {
        session("commit a; test -n \"$(find .git/objects/?? -type f)\"");
        host("commit b");

        session("git fsck --no-dangling; git count-objects").assertPrints("0 objects, 0 kilobytes");
    }

    @Test
    void aTagDoesNotBringBackACommitThatTheUserDrops() {
        session("commit a; git tag v1");
        host("git reset -q --hard HEAD~");

        session("true").assertQuiet();
    }

    @Test
    void aCommitThatCannotArriveNowArrivesLater() {
        host("touch .git/index.lock");
        session("commit a").assertErrContains("stay in the sandbox", "index.lock");
        sv("pull").run().assertStatus(1);
        host("rm .git/index.lock");

        assertThat(sv("pull").output()).isEqualTo("main has 1 new commit");
        assertThat(status()).isEqualTo("## main");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo '[' >.git/config",
                "rm .git/HEAD .git/index",
                "rm .git/config; mkfifo .git/config",
                "rm -r .git/sandvault .git/objects/info",
                "chmod 0 .git/refs/heads .git",
                "mkfifo .git/packed-refs .git/refs/heads/pipe; echo elsewhere >.git/commondir"
            })
    @LinuxOnly("only there is the private directory at .git")
    void damageToThePrivateDirectoryLosesNoCommitAndIsMended(String damage) {
        session("commit a; " + damage);

        assertThat(log("main")).isEqualTo("a first");
        session("git status --short --branch; commit b")
                .assertOut("## main\n")
                .assertErrContains("main has 1 new commit");
    }

    @Test
    @LinuxOnly("only there is the private directory at .git")
    void deletingGitInsideLeavesTheUsersRepositoryWhole() {
        session("rm -rf .git 2>/dev/null || :; ! git status 2>/dev/null");

        session("git log --format=%s; git status --short").assertPrints("first");
    }

    @Test
    @LinuxOnly("only there does a session end with its supervisor at once")
    void theCommitsOfAProjectThatACopyHasReplacedArePointedOutAndCanBeRecovered() {
        Path old = ownDirectory();
        try (Running running = openSession("commit a", "")) {
            crash(running);
        }
        git.in(project.getParent(), "cp -a \"$1\" copy; rm -rf \"$1\"; mv copy \"$1\"", project);

        init(project, "--trust").assertErrContains(old.getParent().getParent() + " stays");

        host("rm -rf \"$2\"; mv \"$1\" \"$2\"", old, ownDirectory());
        assertThat(sv("pull").output()).isEqualTo("main has 1 new commit");
    }

    @Test
    void withdrawingAProjectBringsItsCommitsAndLeavesNothing() {
        Path folder = ownDirectory().getParent().getParent();
        try (Running running = openSession("commit a", "")) {
            user.withSudo(sv("unshare", "--yes", ".")).assertSuccess().assertErrContains("main has 1 new commit");
            assertThat(running.finish().err()).doesNotContain("warning");
        }
        assertThat(folder.getParent()).isEmptyDirectory();
        assertThat(host("git for-each-ref --format='%(refname) %(subject)'")).isEqualTo("refs/heads/main a");
    }

    @Test
    void aWithdrawalLeavesNoRefsEvenIfTheSessionsLauncherComesTooLate() {
        try (Running running = openSession("commit a", "")) {
            running.signal("STOP");
            try {
                assertThat(host("git for-each-ref refs/sandvault")).isNotEmpty();
                user.withSudo(sv("unshare", "--yes", ".")).assertSuccess();
                assertThat(host("git for-each-ref --format='%(refname) %(subject)'"))
                        .isEqualTo("refs/heads/main a");
            } finally {
                running.signal("CONT");
            }
            assertThat(running.finish().err()).doesNotContain("warning");
        }
    }

    @Test
    void aSessionThatCommitsUntilItsProjectIsWithdrawnSaysWhyItFetchesNoMore() {
        try (Running running =
                openSession("(while :; do git commit -qm more --allow-empty || :; done) >/dev/null 2>&1 &", "")) {
            // The launcher is held, so that it finds the withdrawal complete.
            running.signal("STOP");
            try {
                user.withSudo(sv("unshare", "--yes", "."))
                        .assertSuccess()
                        .assertErrContains("may hold commits that you lack");
            } finally {
                running.signal("CONT");
            }
            assertThat(running.finish().err())
                    .contains("no more commits are fetched")
                    .doesNotContain("cannot fetch");
        }
    }

    /** The private git directory, as the host names it. */
    private Path ownDirectory() {
        return Path.of(session("git config include.path").out().strip())
                .resolve("../../../git")
                .normalize();
    }
}
