package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Private git in repositories of every shape. */
@EndToEnd
class PrivateGitLayoutsIT extends WithPrivateGit {
    @Test
    void theProjectsOwnHooksRunInsideAndNotOnTheHost() {
        user.writeProgram(project.resolve("scripts/check"), "id -un >>ran; test ! -e bad");
        host("ln -s ../../scripts/check .git/hooks/pre-commit; git add scripts; git commit -qnm hook");
        user.writeProgram(project.resolve(".git/hooks/reference-transaction"), "id -un >>ran");
        init(project);

        session("commit good; echo >bad; git add bad; ! git commit -qm bad");

        assertThat(log("main")).startsWith("good");
        assertThat(host("sort -u ran")).isEqualTo(user.account());
    }

    @Test
    void aSubmodulesCommitArrivesWithTheCommitThatNamesIt() {
        host(
                "git -c protocol.file.allow=always submodule add -q \"$1\" deps/lib; git commit -qm lib; git -C deps/lib switch -q --detach",
                git.repository());
        init(project);

        session("git submodule update; (cd deps/lib; commit inner); git commit -qam outer; git status --short")
                .assertOut("");

        assertThat(
                        host(
                                "git status --short; git log -1 --format=%s; cd deps/lib; git log -1 --format=%s; git status --short"))
                .isEqualTo("outer\ninner");
        sv("undo", "--yes").output();
        assertThat(host("git status --short; git log -1 --format=%s; git -C deps/lib log -1 --format=%s"))
                .isEqualTo("lib\nfirst");
    }

    @Test
    void aSubmoduleThatWasAddedAfterInitWorksInsideAndItsCommitsWaitForTrust() {
        init(project);
        host("git -c protocol.file.allow=always submodule add -q \"$1\" lib; git commit -qm lib", git.repository());

        session("git status --short; cd lib; commit inner")
                .assertOut("")
                .assertErrContains("stay in the sandbox", "--trust");

        init(project, "--trust");
        assertThat(sv("pull").output()).contains("in " + project.resolve("lib"), "1 new commit");
    }

    @Test
    void largeFilesAreReadAndCommittedAndArrive() {
        host("git lfs install --local; git lfs track '*.bin'; echo old >old.bin; git add .; git commit -qm large");
        init(project);

        session("rm old.bin; git restore old.bin; cat old.bin; commit new.bin; git status --short")
                .assertOut("old\n");

        assertThat(host("git show HEAD:new.bin")).startsWith("version https://git-lfs");
        assertThat(host("rm new.bin; git restore new.bin; cat new.bin; git status --short"))
                .isEqualTo("new.bin");
    }

    @Test
    void statusAndDiffWorkWithLargeFilesInAShare() {
        host(
                "git lfs install --local; git lfs track '*.bin'; echo old | tee a.bin >b.bin; git add .; git commit -qm large; echo newer >a.bin");
        share();

        Result result = session(
                "git status --short; git diff; ! git commit -qam no 2>/dev/null; git init -q $TMPDIR/other; ! git -C $TMPDIR/other config lfs.storage");

        assertThat(result.assertQuiet().out())
                .startsWith(" M a.bin\ndiff")
                .contains("+size 6")
                .doesNotContain("b.bin");
    }

    @Test
    void aLinkedWorktreeCommitsToItsOwnBranch() {
        Path linked = project.resolveSibling("linked");
        host("git worktree add -q \"$1\"", linked);
        init(linked);
        try {
            inside(COMMIT + "commit a").in(linked).run().assertSuccess().assertErrContains("linked has 1 new commit");

            assertThat(git.in(linked, "git status --short --branch")).isEqualTo("## linked");
            assertThat(List.of(log("linked"), log("main"))).containsExactly("a first", "first");
            assertThat(sv("undo", "--yes").in(linked).output()).doesNotContain("may stay");
            assertThat(log("linked")).isEqualTo("first");
        } finally {
            user.withSudo(user.sv("unshare", linked));
        }
    }

    @Test
    void aPartOfAMonorepoCommitsOnlyWhatItCouldWrite() {
        host("mkdir web api; commit web/page; commit api/server");
        init(project.resolve("web"));
        init(project.resolve("api"));
        try {
            inside(COMMIT + "echo new >page; git commit -qam edit; git status --short")
                    .in(project.resolve("web"))
                    .run()
                    .assertOut("")
                    .assertErrContains("main has 1 new commit");
            assertThat(status()).isEqualTo("## main");

            inside(
                            "cd ..; git update-index --cacheinfo 100644,$(echo other | git hash-object -w --stdin),file; git commit -qm outside")
                    .in(project.resolve("api"))
                    .run()
                    .assertSuccess()
                    .assertErrContains("work waits", "may not", ": file");
            assertThat(log("main")).startsWith("edit");
        } finally {
            Stream.of("web", "api").forEach(part -> user.withSudo(sv("unshare", part)));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "git init -q",
                "git init -q --object-format=sha256; commit one",
                "git init -q; commit one; git update-index --split-index --index-version 4",
                "git init -q; mkdir in out; commit in/a; commit out/b; git sparse-checkout set --sparse-index in",
                "git clone -q --depth 1 \"file://$1\" ."
            })
    void otherKindsOfRepositoryWork(String making) {
        Path source = git.repository();
        git.in(source, COMMIT + "commit two");
        host("rm -rf .git file; " + making, source);
        String branch = host("git branch --show-current");
        init(project);

        session("git status --short; commit a").assertOut("");

        assertThat(log(branch)).startsWith("a");
        assertThat(host("git status --short; git fsck --no-dangling 2>&1")).isEmpty();
        sv("undo", "--yes").output();
        assertThat(host("git status --short; git log --all --format=%s --grep '^a$'"))
                .isEmpty();
    }

    @Test
    void reftableWorksInAProjectAndADetachedSourceGetsABranchInItsClone() {
        Path tools = Scratch.folder().resolve("git");
        CondaForge.install(tools, "git>=2.48");
        String path = tools + "/bin:" + user.path();
        Command.of("chown", "-R", user.name() + ":", tools.getParent()).output();
        user.withSudo(user.sv("share", "--read-only", tools)).assertSuccess();
        UnaryOperator<Command> newGit =
                command -> command.in(project).env("PATH", path).env("GIT_DEFAULT_REF_FORMAT", "reftable");
        try {
            newGit.apply(user.outside(COMMIT + "rm -rf .git; git init -q; commit file; test -d .git/reftable"))
                    .output();
            user.withSudo(newGit.apply(sv("init", "--yes"))).assertSuccess();

            newGit.apply(inside(COMMIT + "commit a")).run().assertErrContains("main has 1 new commit");
            newGit.apply(inside("true")).run().assertQuiet();
            assertThat(newGit.apply(
                                    user.outside(
                                            "git status --short; git log -1 --format=%s; git switch -q --detach; git commit -q --allow-empty -m loose"))
                            .output())
                    .isEqualTo("a");

            assertThat(newGit.apply(git.cloneAndRun("test -d .git/reftable; git branch --show-current", "."))
                            .output())
                    .isEqualTo("sv/detached");
        } finally {
            user.withSudo(user.sv("unshare", tools));
        }
    }

    @Test
    @LinuxOnly("only there do files have another owner inside")
    void gitDoesNotReadEveryFileAgainInside() {
        host(
                "echo '* filter=count' >.git/info/attributes; git config filter.count.clean 'echo read >&2; cat'; touch -d yesterday file; git status 2>/dev/null");
        init(project);

        session("git status --short").assertPrints();

        session("touch file; git status --short").assertErrContains("read");
    }
}
