package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Git works in a project as usual, and the commits reach the user's repository. */
@EndToEnd
class PrivateGitIT extends WithPrivateGit {
    @BeforeEach
    void makeProject() {
        init(project);
    }

    @Test
    void theEverydayCommandsWorkAndTheHostShowsWhatTheSessionSaw() {
        Result result = session("""
                echo wrong >file; git restore file
                git mv file moved; git commit -qm moved
                echo more >>moved; git stash -q; git switch -qc topic; commit topic
                git switch -q main; commit ahead; git rebase -q main topic; git switch -q main; git merge -q topic; git branch -qd topic
                git stash pop -q
                git status --short --branch; git log --format=%H
                """);

        result.assertErrContains("main has 3 new commits")
                .assertOut(host("git status --short --branch; git log --format=%H") + "\n");
        assertThat(log("main")).isEqualTo("topic ahead moved first");
        assertThat(host("git for-each-ref --format='%(refname)'; git fsck --strict 2>&1"))
                .isEqualTo("refs/heads/main");
    }

    @Test
    void theUserEndsOnTheNewBranchThatTheSessionSwitchedTo() {
        session("commit a; git switch -qc fix/login; commit b")
                .assertErrContains("the new branch fix/login has 2 commits, and you are on it now");

        assertThat(status()).isEqualTo("## fix/login");
        assertThat(log("main")).isEqualTo("a first");
        assertThat(host("git switch -q -; git branch --show-current")).isEqualTo("main");
    }

    @Test
    void whatTheUserHadStagedIsSeenInsideAndStays() {
        host("echo mine >staged; git add staged");

        session("git status --short; commit a").assertOut("A  staged\n");

        assertThat(status()).isEqualTo("## main\nA  staged");
    }

    @Test
    void aStagedVersionThatTheSessionReplacesIsKeptOnABranch() {
        host("echo mine | tee file >other; git add .");

        session("echo theirs >file; git commit -qm edit file")
                .assertErrContains("main has 1 new commit", "kept on the branch sandvault/staged");

        assertThat(status()).isEqualTo("## main\nA  other");
        assertThat(host("git show sandvault/staged:file")).isEqualTo("mine");
    }

    @ParameterizedTest
    @CsvSource({"d, d/x", "d/x, d"})
    void aStagedFileWhereTheSessionCommitsAFolderIsKeptAndTheReverse(String staged, String committed) {
        String make = "mkdir -p $(dirname $1); echo $1 >$1; git add $1; ";
        host(make + "rm -r d", staged);

        session("git reset -q; " + make + "git commit -qm other", committed).assertErrContains("sandvault/staged");

        assertThat(host("git status --short; git show sandvault/staged:$1", staged))
                .isEqualTo(staged);
    }

    @Test
    void theCurrentBranchComesFirstAmongMoreThanOneFetchBrings() {
        session("for n in $(seq 120); do echo create refs/heads/b$n HEAD; done | git update-ref --stdin; commit a")
                .assertErrContains("main has 1 new commit", "there may be more");

        sv("pull").output();

        assertThat(host("git branch | wc -l")).isEqualTo("121");
    }

    @Test
    void theUsersLaterWorkIsThereAtTheNextLaunch() {
        session("commit a; git branch gone");
        host(
                "git branch -qD gone; git commit -q --amend -m reworded; git switch -qc next; commit b; git tag v1; git remote add origin https://example.com/app");

        session(
                        "git status --short --branch; git log --format=%s; git branch --format='%(refname:short)'; git describe --tags; git remote")
                .assertPrints("## next", "b", "reworded", "first", "main", "next", "v1", "origin");
    }

    @Test
    void aCommitThatTheUserDropsDoesNotComeBack() {
        session("commit a");
        host("git reset -q --hard HEAD~");

        session("git log --format=%s; git status --short").assertPrints("first");

        assertThat(log("main")).isEqualTo("first");
    }

    @Test
    void whatASessionStagesOrLeavesUnfinishedIsThereForTheNext() {
        session(
                        "git switch -qc side; echo side >file; git commit -qam side; git switch -q main; echo main >file; git commit -qam main; ! git rebase -q side >/dev/null 2>&1")
                .assertErrContains("left a merge or rebase unfinished");
        host("git status >/dev/null");

        session(
                        "echo both >file; git add file; GIT_EDITOR=true git rebase --continue >/dev/null 2>&1; git log --format=%s")
                .assertOut("main\nside\nfirst\n");
    }

    @Test
    void pullBringsCommitsBothWaysDuringASession() {
        try (Running running =
                openSession("commit a; echo s >staged; git add staged", "git status --short; commit c")) {
            assertThat(sv("pull", "--json").output()).containsIgnoringWhitespaces("\"branch\":\"main\"", "\"count\":1");
            assertThat(log("main")).isEqualTo("a first");
            host("commit b");
            assertThat(sv("pull").output()).contains("No new commits");

            running.finish().assertSuccess().assertOut("ready\nA  staged\n");
        }
        assertThat(log("main")).isEqualTo("c b a first");
    }

    @Test
    void workWaitsIfTheUsersBranchHasMovedAndThePrintedCommandTakesIt() {
        try (Running running = openSession("commit theirs; echo unfinished >>theirs", "")) {
            host("commit mine; echo unfinished >>file");
            Result result = running.finish()
                    .assertSuccess()
                    .assertErrContains("work waits on sandvault/main, as you have moved main too");

            assertThat(log("main")).isEqualTo("mine first");
            session("git log --format=%s; git log -1 --format=%s sandvault/main")
                    .assertPrints("mine", "first", "theirs");
            assertThat(sv("pull").output()).contains("Work still waits on sandvault/main");
            takeAsTold(result.err());
        }
        assertThat(log("main")).contains("theirs", "mine");
        assertThat(status()).isEqualTo("## main\n M file\n M theirs");
        assertThat(sv("pull").output()).doesNotContain("waits");
    }

    @Test
    void aUserWhoHasCommittedStaysOnTheirBranchAndIsToldHowToFollow() {
        try (Running running = openSession("git switch -qc feat; commit theirs", "")) {
            host("commit mine");

            runAsTold(
                    running.finish()
                            .assertErrContains("You are still on main, as you have moved HEAD")
                            .err(),
                    "To follow it: ");
        }
        assertThat(status()).isEqualTo("## feat\n?? mine");
    }

    @Test
    void aRebaseOfAUserWhoSignsCanBeFinishedInside() {
        host(
                "git switch -qc side; echo side >file; git commit -qam side; git switch -q main; echo main >file; git commit -qam main; ! git -c commit.gpgSign=true rebase side");

        takeAsTold(session("echo both >file; git add file; GIT_EDITOR=true git rebase --continue")
                .err());

        assertThat(status()).isEqualTo("## main");
        assertThat(log("main")).isEqualTo("main side first");
    }

    @Test
    void aBranchThatTheUserRewoundOrDeletedMeanwhileStaysSo() {
        host("commit unwanted; git branch old");
        try (Running running = openSession("commit a; git branch -f old", "")) {
            host("git reset -q HEAD~; git branch -qD old");

            running.finish().assertErrContains("as you have moved main too", "as you have deleted old");
        }
        assertThat(host("git branch --format='%(refname:short) %(subject)'").lines())
                .containsExactly("main first", "sandvault/main a", "sandvault/old a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"echo new >second; git commit -qa --amend -m amended", "git reset -q --hard HEAD~"})
    void aRewriteWaitsAndThePrintedCommandTakesIt(String rewrite) {
        host("commit second");

        Result result = session(rewrite + "; git rev-parse HEAD").assertErrContains("rewrote the history of main");

        assertThat(log("main")).isEqualTo("second first");
        session("git rev-parse HEAD").assertPrints(result.out().strip());
        takeAsTold(result.err());
        assertThat(host("git status --short; git rev-parse main"))
                .isEqualTo(result.out().strip());
        session("commit third").assertErrContains("main has 1 new commit");
    }

    @Test
    void waitingWorkIsNeverReplacedByOtherWork() {
        session("git commit -q --amend -m one");
        session("git commit -q --amend -m two").assertErrContains("sandvault/main-2");

        assertThat(List.of(log("sandvault/main"), log("sandvault/main-2"))).containsExactly("one", "two");
    }

    @Test
    void stashesAndCommitsOnNoBranchAreKeptToo() {
        host("echo mine >>file");

        Result result = session("git stash -q; git switch -q --detach; commit tagged; git tag v2; git switch -q main");

        result.assertErrContains("git stash apply sandvault/stash", "sandvault/tag-v2");
        assertThat(host("git tag; git stash apply -q sandvault/stash; cat file"))
                .isEqualTo("one\nmine");
        session("true").assertQuiet();
    }

    @Test
    void aMergeThatTheUserBeganCanBeFinishedInside() {
        host(
                "git switch -qc side; echo side >file; git commit -qam side; git switch -q main; echo main >file; git commit -qam main; ! git merge side");

        Result result = session("git status --short; echo both >file; git commit -qam merged")
                .assertOut("UU file\n");

        takeAsTold(result.assertErrContains("unfinished merge").err());
        assertThat(host("git status --short; git log -1 --format=%p | wc -w")).isEqualTo("2");
    }

    @Test
    void aWorktreeOfTheSessionsLastsAndItsBranchArrives() {
        host("echo .trees >.git/info/exclude");

        session("git worktree add -q .trees/x; cd .trees/x; commit a")
                .assertErrContains("the new branch x has 1 commit");
        session("cd .trees/x; commit b").assertErrContains("x has 1 new commit");

        assertThat(log("x")).isEqualTo("b a first");
        assertThat(host("git worktree list | wc -l; git status --short --branch"))
                .isEqualTo("1\n## main");
    }

    @Test
    void aBranchThatIsCheckedOutElsewhereIsNotMovedUnderItsWorktree() {
        host("git worktree add -q ../linked");

        session("git switch -q linked; commit a; git switch -q main")
                .assertErrContains("another worktree has linked checked out");

        assertThat(log("linked")).isEqualTo("first");
    }

    @Test
    void twoSessionsShareOneHistory() {
        try (Running first = openSession("commit a", "commit c")) {
            session("commit b").assertErrContains("from an earlier session: main has 1 new commit");
            first.finish().assertSuccess().assertErrContains("main has 1 new commit");
        }
        assertThat(log("main")).isEqualTo("c b a first");
        assertThat(host("git status --short; git for-each-ref refs/sandvault")).isEmpty();
    }
}
