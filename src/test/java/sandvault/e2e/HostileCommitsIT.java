package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing but commits reaches the user's repository from a project, and no commit makes their git run a program. */
@EndToEnd
@LinuxOnly("only there is the private directory at .git")
class HostileCommitsIT extends WithPrivateGit {
    private static final String STAGE =
            "stage() { git update-index --add --cacheinfo \"100755,$(echo planted | git hash-object -w --stdin),$1\"; }\n";

    @Test
    void nothingThatWasPlantedRunsAsTheHostUserOrCrosses() {
        init(project);
        Path traps = user.folderIn(project);
        String own = "cat .git/config; ls .git/hooks .git/objects/info .git/info";
        String before = host("echo \"$1\" >>.git/info/exclude; " + own, traps.getFileName());

        inside("set -e; SHARED_WORKSPACE=$1; " + HostileCloneIT.PLANT + "git status || :", traps)
                .run()
                .assertSuccess();
        sv("pull").run().assertSuccess();
        inside("true").run().assertSuccess();

        assertThat(log("main")).isEqualTo("planted first");
        host("git status; git diff; git log -p; git commit -qam later; git gc -q");
        assertThat(host("sort -u \"$1/marks\"", traps)).isEqualTo(user.account());
        assertThat(host("rm -f .git/info/refs .git/objects/info/*; " + own)).isEqualTo(before);
    }

    @Test
    void theRealGitDirectoryCanBeReadAndNeverWritten() {
        init(project);

        session("""
                real=$(dirname "$(cat .git/objects/info/alternates)")
                cat "$real/HEAD"
                for path in "$real/config" "$real/hooks/new" "$real/objects/new" "$(git config include.path)"; do ! touch "$path" 2>/dev/null || exit; done
                ! mv .git aside 2>/dev/null
                """).assertPrints("ref: refs/heads/main");

        assertThat(sv("verify").output())
                .contains("reach your .git through the private one", "write to " + project + "/.git");
        assertThat(sv("why", ".git").output()).contains("private git directory");
    }

    @Test
    void noOtherSessionSeesAProjectsPrivateDirectory() {
        Path other = git.repository();
        init(project);
        init(other);
        Path own = Path.of(session("cat .git/objects/info/alternates").out().strip())
                .resolve("../../git")
                .normalize();

        assertThat(readable(sv("shell"), own)).hasSize(1);
        assertThat(readable(sv("shell").in(other), own)).isEmpty();
        assertThat(readable(user.sv("shell"), own)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "git switch -qc side"})
    void aRepositoryThatTheSessionAddsNeverEntersTheUsersIndex(String first) {
        init(project);

        session(first + "\n" + """
                git init -q inner; (cd inner; commit a; git config core.fsmonitor "touch $1")
                git -c core.fsmonitor= add inner 2>/dev/null; git commit -qm inner 2>/dev/null
                """, canary).assertErrContains("work waits", "inner (a new submodule)");
        session("git commit -q --allow-empty -m more 2>/dev/null").assertErrContains("work waits");

        assertThat(status()).isEqualTo("## main\n?? inner/");
        assertThat(canary).doesNotExist();
        host("git reset -q \"$(git branch --list 'sandvault/*' --format='%(refname)')\"; git status");
        assertThat(canary).as("the trap works").exists();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "stage hooks/pre-push; git commit -qm one",
                "stage HOOKS/pre-push; git commit -qm one",
                "stage hooks/pre-push; git commit -qm one; git reset -q HEAD~ hooks; git commit -qm two",
                "stage .env; git commit -qm one"
            })
    void aCommitThatChangesWhatTheSessionCouldNotWaits(String work) {
        host("mkdir hooks; commit hooks/pre-push; git config core.hooksPath hooks; echo A=b >.env");
        init(project);

        session(STAGE + work).assertErrContains("work waits on sandvault/main", "may not");

        assertThat(log("main")).isEqualTo("hooks/pre-push first");
    }

    @Test
    void aBranchIsNotMovedToACommitOfTheUsersThatChangesAProtectedFile() {
        host("mkdir hooks; commit hooks/pre-push; git config core.hooksPath hooks; git branch side");
        host("git switch -qc stranger; echo planted >hooks/pre-push; git commit -qam planted; git switch -q main");
        init(project);

        session("git branch -f side stranger").assertErrContains("work waits on sandvault/side", "hooks/pre-push");
    }

    @Test
    void aProtectedFileThatASwitchOfBranchesCouldNotReplaceIsNotReverted() {
        host("mkdir hooks; commit hooks/pre-push; git config core.hooksPath hooks");
        host("git switch -qc dev; echo newer >hooks/pre-push; git commit -qnam newer; git switch -q main");
        init(project);

        session("git switch -q dev || :; echo two >file; git commit -qam edit")
                .assertErrContains("work waits on sandvault/dev", "hooks/pre-push");

        assertThat(log("dev")).startsWith("newer");
    }

    @ParameterizedTest
    @ValueSource(strings = {"existing", "new"})
    void aMergeCannotBringBackAnOldSecretOrSubmodule(String branch) {
        host(
                "echo A=old >.env; git add .env; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),old; git commit -qm old");
        host("git rm -q --cached .env old; git commit -qm removed; echo A=real >.env; git branch existing");
        init(project);

        session("git branch -f $1 $(git commit-tree -p HEAD~ -p HEAD -m merge 'HEAD~^{tree}')", branch)
                .assertErrContains("work waits on sandvault/" + branch, ".env, old (a new submodule)");
    }

    @Test
    void initWarnsOfACredentialInTheRepositorysConfiguration() {
        host("git remote add origin https://me@example.com/app");
        assertThat(init(project).err()).doesNotContain("a password");

        host("git remote set-url origin https://me:made-up@example.com/app");
        assertThat(init(project)
                        .assertErrContains(".git/config holds a password")
                        .err())
                .doesNotContain("made-up");
    }

    @Test
    void theUsersOwnChangeToAProtectedFileCanBeCommitted() {
        host("mkdir hooks; commit hooks/pre-push; git config core.hooksPath hooks; echo more >>hooks/pre-push");
        init(project);

        session("git commit -qam hook").assertErrContains("main has 1 new commit");
    }

    @Test
    void hiddenFilesAreNeitherChangedNorAddedByAnEverydayCommit() {
        host("echo A=b >.env; git add .env; git commit -qm secret; echo C=d >.env.local");
        init(project);

        session("git status --short; echo two >file; git add -A; git commit -qam all; git show --name-only --format=")
                .assertOut("file\n")
                .assertErrContains("main has 1 new commit");
    }

    @Test
    void aCommittedFileThatRunsOnTheHostIsNamedIfTheWorkingTreeLacksIt() {
        init(project);

        session(STAGE + "stage .envrc; git commit -qm unseen")
                .assertErrContains("can run on the host, and your working tree does not show that: .envrc");
    }

    @Test
    void aMalformedCommitIsRefusedAndHoldsNoOtherBack() {
        init(project);

        Result result = session("""
                commit good
                tree=$(printf '100644 blob %s\\t.git\\n' "$(git rev-parse HEAD:file)" | git mktree)
                git branch bad "$(git commit-tree -m bad "$tree")"; git rev-parse bad
                """);

        result.assertErrContains("main has 1 new commit", "git refused to fetch", "hasDotgit");
        user.command("git", "cat-file", "-e", result.out().strip())
                .in(project)
                .run()
                .assertStatus(1);
        session("git branch -qD bad");
        session("true").assertQuiet();
    }

    @Test
    void noRefThatASessionMakesShadowsOneOfTheUsers() {
        host("git tag v1; git update-ref refs/remotes/origin/main HEAD");
        init(project);

        Result result = session("""
                git switch -q --detach; commit a; tip=$(git rev-parse HEAD)
                for ref in heads/v1 heads/origin/main heads/HEAD heads/MAIN heads/-x "heads/$(printf 'a\\302\\233b')" tags/main remotes/origin/main; do
                    git update-ref "refs/$ref" "$tip"
                done
                git update-ref "refs/replace/$(git rev-parse refs/heads/main)" "$(git commit-tree -m other "$tip^{tree}")"
                git symbolic-ref HEAD refs/heads/main
                """);

        assertThat(result.err()).doesNotContain("\u009b");
        assertThat(host("git for-each-ref --format='%(refname) %(subject)' | grep -v '^refs/heads/sandvault/'")
                        .lines())
                .containsExactly("refs/heads/main first", "refs/remotes/origin/main first", "refs/tags/v1 first");
        assertThat(host("git branch --list 'sandvault/*'").lines()).hasSize(6);
    }
}
