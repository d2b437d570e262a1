package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A task, from its start to its removal. */
@EndToEnd
class TasksIT extends WithPrivateGit {
    private final Path clone = Path.of(git.cloneOf(project) + "-fix");

    @Test
    void aTaskStartsFromASubfolderAndIsListedPulledAndRemoved() {
        host("mkdir src; commit src/a");
        init(project);

        task("fix", "pwd; git branch --show-current; commit b; touch c")
                .in(project.resolve("src"))
                .run()
                .assertSuccess()
                .assertOut(clone + "/src\nsv/fix\n");
        task("other", "commit d").output();
        host("commit e; commit f");

        assertThat(sv("tasks").in(project.resolve("src")).output())
                .containsPattern("fix +sv/fix +1 +2 +1 +- +" + clone)
                .containsPattern("other +sv/other +1 +2 +0 ");
        assertThat(sv("pull").output()).contains("--all` also fetches the tasks: fix, other");
        assertThat(host("git for-each-ref refs/remotes")).isEmpty();
        assertThat(sv("pull", "--all").output())
                .contains("sandvault-fix/sv/fix: 1 new commit", "sandvault-other/sv/other: 1 new commit");
        host("git merge -q -m merged sandvault-other/sv/other");
        sv("tasks", "remove", "other").run().assertSuccess();

        assertThat(git.cloneOf(project) + "-other")
                .satisfies(path -> assertThat(Path.of(path)).doesNotExist());
        assertThat(host("git fetch -q --all; git remote; git for-each-ref refs/remotes"))
                .contains("sandvault-fix")
                .doesNotContain("other");
        assertThat(sv("tasks", "--json").output())
                .containsIgnoringWhitespaces("\"ahead\":1", "\"base\":\"main\"")
                .doesNotContain("other");
        assertThat(sv("completion", "words", "--", "tasks", "remove", "").output())
                .isEqualTo("fix");
    }

    @Test
    void aTaskOfAProjectHasItsSettingsAndSeesOnlyItsClone() {
        init(project);
        settings("[projects.'%s']\nnetwork.mode = 'offline'\nenv.set.WHO = 'app'".formatted(project));
        task("other", "true").output();
        Path other = Path.of(git.cloneOf(project) + "-other");

        assertThat(task("fix", "echo $WHO; sv policy | grep -c 'is offline'").output())
                .isEqualTo("app\n1");

        for (Command shell : List.of(
                sv("shell", "--task", "fix"),
                user.sv("shell", clone),
                user.sv("shell").in(clone),
                git.svClone("--task", "fix", project, "--", "shell"))) {
            assertThat(readable(shell, clone, other, project)).containsExactly(clone.toString());
        }
        assertThat(readable(sv("shell", "--task", "fix", "--with", other), other))
                .hasSize(1);
        user.sv("verify").in(clone).run().assertSuccess();
    }

    @Test
    void aUrlThatIsClonedFromWithinAProjectGetsNoneOfItsSettings() {
        init(project);
        settings("projects.'%s'.env.set.WHO = 'app'".formatted(project));

        assertThat(git.cloneAndRun("echo \"[$WHO]\"", "file://" + git.repository())
                        .in(project)
                        .output())
                .isEqualTo("[]");
        assertThat(git.cloneAndRun("echo \"[$WHO]\"", ".").in(project).output()).isEqualTo("[app]");
    }

    @Test
    void whatATaskPlantsInItsCloneReachesNoOtherThroughAPull() {
        init(project);
        task("other", "true").output();
        Path planted = Path.of(git.cloneOf(project) + "-other/planted");
        task(
                        "fix",
                        "echo '* filter=x' >.git/info/attributes; git config filter.x.clean 'touch .git/ran " + planted
                                + "; cat'; echo two >file")
                .output();

        sv("pull", "--all").output();

        assertThat(clone.resolve(".git/ran")).exists();
        assertThat(planted).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "touch new|1 uncommitted file",
                "commit a|on sv/fix",
                "git switch -qc side; commit a; git switch -q -|on side",
                "echo two >file; git stash -q|on stash",
                "git switch -q --detach; commit a|on HEAD",
                "echo w >.git/info/exclude; git worktree add -q w; touch w/new|1 uncommitted file",
                "git switch -q --detach; commit a; git tag keep; git switch -q sv/fix|on keep",
                "git update-index --assume-unchanged file; echo two >file|1 uncommitted file",
                "git update-index --assume-unchanged file; rm file|1 uncommitted file",
                "git update-index --skip-worktree file; echo two >file|1 uncommitted file",
                "git update-index --skip-worktree file; ln -sf nowhere file|1 uncommitted file",
                "mkdir out; touch out/new; chmod 0 out|whatever is in out, which git cannot read until you run `chmod",
                "git switch -qc x/y; commit a; git switch -q -; chmod 0 .git/refs/heads/x|in .git/refs/heads/x",
                "echo two >file; git stash -q; chmod 0 .git/refs/stash|in .git/refs/stash",
                "rm -rf .git|cannot read"
            })
    void removalLosesNoWorkUnlessToldTo(String work, String lost) {
        task("fix", work).output();
        sv("pull", "--task", "fix").run();

        sv("tasks", "remove", "fix").run().assertStatus(1).assertErrContains("nothing was removed", lost);
        assertThat(clone).exists();

        sv("tasks", "remove", "fix", "--force").run().assertSuccess();
        assertThat(clone).doesNotExist();
        assertThat(host("git remote; git for-each-ref refs/remotes")).isEmpty();
    }

    @Test
    void theFilesThatASparseCheckoutLeavesOutAreNoWork() {
        task("fix", "git status && git sparse-checkout set --no-cone /other && test ! -e file")
                .output();

        sv("tasks", "remove", "fix").run().assertSuccess();

        assertThat(clone).doesNotExist();
    }

    @Test
    void workInASubmoduleKeepsATaskFromRemoval() {
        host(
                "git -c protocol.file.allow=always submodule add -q \"$1\" lib; git config -f .gitmodules submodule.lib.ignore dirty; git commit -qam lib",
                git.repository());

        task("dirty", "echo two >lib/file").output();
        task("stash", "cd lib; echo two >file; git stash -q").output();
        task("branch", "cd lib; git switch -qc work; commit a; git switch -q --detach HEAD~")
                .output();
        task("skipped", "cd lib; git update-index --skip-worktree file; echo two >file")
                .output();
        task("clean", "true").output();

        sv("tasks", "remove", "dirty").run().assertRefused("1 uncommitted file");
        sv("tasks", "remove", "skipped").run().assertRefused("1 uncommitted file");
        sv("tasks", "remove", "stash").run().assertRefused("commits in the submodule lib");
        sv("tasks", "remove", "branch").run().assertRefused("commits in the submodule lib");
        sv("tasks", "remove", "clean").run().assertSuccess();
    }

    @Test
    void aRunningTaskIsShownAndNeitherRemovedNorUpdated() {
        try (Running running = task("fix", "echo ready; cat").start().awaitOut("ready")) {
            host("commit a");

            assertThat(sv("tasks").output()).containsPattern("fix +sv/fix +0 +1 +0 +[0-9a-f]{8} ");
            sv("tasks", "remove", "fix", "--force").run().assertRefused("is running");
            sv("shell", "--task", "fix", "--update", "--", "true").run().assertRefused("is running");
            running.finish().assertSuccess();
        }
    }

    @Test
    void aCloneThatWasDeletedByHandBreaksNoFetchAndKeepsItsCommits() {
        task("fix", "commit a").output();
        sv("pull", "--task", "fix").output();
        user.command("rm", "-rf", clone).output();

        user.command("git", "fetch", "--all", "--prune")
                .in(project)
                .run()
                .assertSuccess()
                .assertErrContains("tasks remove fix");

        assertThat(log("sandvault-fix/sv/fix")).isEqualTo("a first");
        assertThat(sv("tasks").output()).contains("(deleted)");
        sv("tasks", "remove", "fix").run().assertRefused("sandvault-fix/sv/fix");
        host("git branch kept sandvault-fix/sv/fix");
        sv("tasks", "remove", "fix").run().assertSuccess();
        assertThat(sv("tasks").output()).contains("no tasks");
    }

    @Test
    void aCloneThatIsBehindSaysSoAndUpdateMergesTheBranchThatItCameFrom() {
        task("fix", "commit theirs").output();
        host("commit mine; git switch -qc unrelated; commit unrelated");

        task("fix", "true").run().assertErrContains("1 commit behind your main", "--task fix --update");
        user.sv("wreck", clone, "--", "true").run().assertErrContains("1 commit behind your main");
        assertThat(sv("shell", "--task", "fix", "--update", "--", "ls").output().lines())
                .containsExactly("file", "mine", "theirs");

        sv("shell", "--task", "fix", "--", "true").run().assertPrints();
    }

    @Test
    void anUpdateThatConflictsLeavesTheCloneAsItWas() {
        task("fix", "echo theirs >file; git commit -qam theirs").output();
        host("echo mine >file; git commit -qam mine");

        sv("shell", "--task", "fix", "--update", "--", "true")
                .run()
                .assertStatus(1)
                .assertErrContains("git merge origin/main");

        assertThat(task("fix", "git status --short; cat file").output()).isEqualTo("theirs");
    }

    @Test
    void theIgnoredFilesThatTheSettingsNameAreCopiedAndNoSymlinkIsFollowed() {
        Path secret = user.write(project.resolveSibling("secret"), "canary\n");
        host(
                "printf '.env*\\ncerts\\n' >.git/info/exclude; echo A=test >.env.test; echo A=real >.env; mkdir certs; echo cert >certs/a.crt; ln -s \"$1\" certs/b.crt",
                secret);
        init(project);
        settings("projects.'%s'.tasks.copy = ['.env.test', 'certs/*.crt']".formatted(project));

        Result result = task(
                        "fix",
                        "cat .env.test certs/a.crt; test ! -e .env; test -L certs/b.crt; ! cat certs/b.crt 2>/dev/null")
                .run();

        result.assertSuccess().assertOut("A=test\ncert\n").assertErrContains("gets a copy of .env.test");
    }

    @Test
    void theHooksOfGitLfsAreNotTakenForTheAgentsWork() {
        host("git lfs install --local; git lfs track '*.bin'; echo old >old.bin; git add .; git commit -qm large");

        assertThat(task("fix", "commit new.bin; test -e .git/hooks/pre-push")
                        .run()
                        .assertSuccess()
                        .err())
                .contains("changed")
                .doesNotContain("warning");
    }

    @Test
    void mistakesAreRefused() {
        sv("shell", "--update").run().assertRefused("needs --task");
        sv("shell", "--task", "typo", "--update").run().assertRefused("no task typo");
        sv("shell", "--task", "../x").run().assertRefused("cannot name a task");
        user.sv("shell", "--task", "fix").run().assertRefused("no git repository");
        sv("tasks", "remove", "none").run().assertRefused("no task none");
        sv("tasks", "fix").run().assertRefused("sv tasks remove NAME");
        sv("pull", "--all", "--task", "fix").run().assertRefused("contradict");
        user.inside("sv shell --task fix").run().assertRefused("on the host");
        settings("tasks.copy = ['../secret']");
        sv("tasks").run().assertRefused("tasks.copy", "from the top");
    }

    private Command task(String name, String script) {
        return sv("wreck", "--task", name, "--", "set -e; " + COMMIT + script);
    }
}
