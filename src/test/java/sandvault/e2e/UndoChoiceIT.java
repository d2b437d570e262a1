package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which session, folder and paths {@code sv undo} takes back, and what it says of them. */
@EndToEnd
class UndoChoiceIT extends InProject {
    private static final String COMMIT = "git -c user.name=Test -c user.email=test@example.com commit -q --allow-empty";

    @Test
    void aLaterSessionWithNoSnapshotIsNeverPassedOverInSilence() {
        String first = agent("echo $SV_SESSION_ID | tee good").output().substring(0, 8);
        String harmless = here(user.inside("echo $SV_SESSION_ID")).output().substring(0, 8);
        assertThat(sv("undo").run().out())
                .contains("Session " + harmless + " (shell) ran here later and has no snapshot");
        String later = sv("--no-snapshot", "shell", "--", "wreck", "rm old; echo $SV_SESSION_ID")
                .output()
                .substring(0, 8);

        sv("diff").run().assertSuccess().assertErrContains(later, "has no snapshot");
        sv("undo", "--yes").run().assertStatus(1).assertOneMessage(later, "sv undo " + first);

        assertThat(project.resolve("good")).exists();
        sv("undo", first, "--yes").output();
        assertThat(project.resolve("good")).doesNotExist();
    }

    @Test
    void oneOfSeveralTaskClonesHasToBeNamed() {
        Path source = user.folderIn(user.home());
        user.outside("git init -q && " + COMMIT + " -m first").in(source).output();
        Function<String, String> task =
                name -> user.sv("clone", ".", "--task", name, "--", "wreck", "--", "echo $SV_SESSION_ID | tee new")
                        .in(source)
                        .output()
                        .substring(0, 8);
        String first = task.apply("a");
        assertThat(user.sv("diff").in(source).output()).contains(first);
        String second = task.apply("b");

        user.sv("diff").in(source).run().assertRefused("Name one", first, second);
        user.sv("undo", "--yes").in(source).run().assertRefused("Name one", first, second);
        user.sv("undo", first, "--yes").in(source).output();
    }

    @Test
    void pathsAreUndoneOneAfterTheOtherAndTheSamePathAgainIsARedo() {
        agent("echo new | tee src/a src/b old").output();

        here(user.outside("sv undo --yes -- src/a && sv undo --yes -- src/b")).output();
        here(user.command("cat", "src/a", "src/b", "old")).run().assertPrints("old", "old", "new");
        assertThat(sv("undo", "--yes", "--", "src/b").output()).contains("is itself an undo");
        here(user.command("cat", "src/a", "src/b", "old")).run().assertPrints("old", "new", "new");
        here(user.outside("sv undo --yes && sv undo --yes -- old")).output();
        here(user.command("cat", "src/a", "src/b", "old")).run().assertPrints("old", "old", "old");
        agent("echo new | tee src/a old").output();
        sv("undo", "--yes", "--", "old").output();
        sv("undo", "--yes", "--", ".").output();
        here(user.command("cat", "src/a", "src/b", "old")).run().assertPrints("old", "old", "old");
    }

    @Test
    void afterAWholeUndoAPathThatItLeftGoesBackAndOneThatItChangedIsARedo() {
        agent("echo new >src/a").output();
        user.write(project.resolve("src/b"), "mine\n");
        sv("undo", "--yes").output();

        assertThat(sv("undo", "--yes", "--", "src/a").output()).contains("this is a redo");
        assertThat(sv("undo", "--yes", "--", "src/b").output()).doesNotContain("this is a redo");

        here(user.command("cat", "src/a", "src/b")).run().assertPrints("new", "old");
    }

    @Test
    void whatIsUndoneAlreadyIsNotListedAsALaterChange() {
        agent("echo new | tee src/a src/b").output();
        sv("undo", "--yes", "--", "src/a").output();

        assertThat(sv("undo", "--yes", "--", "src/b").output())
                .contains("src/b")
                .doesNotContain("src/a");
    }

    @Test
    void aSessionThatChangedNothingNamesTheLastThatDid() {
        String id = agent("rm old; echo $SV_SESSION_ID").output().substring(0, 8);
        agent("true").output();

        assertThat(sv("undo", "--yes").output()).contains("nothing to undo", "changed files here is " + id);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSnapshotOfAWiderFolderTakesLaterWorkInARepositoryBackOnlyByItsId(boolean repositoryCameLater) {
        Path above = user.folderIn(user.workspace());
        Path app = above.resolve("app");
        Command makeRepository = user.command("git", "init", "-q", app);
        if (!repositoryCameLater) {
            makeRepository.output();
        }
        String id =
                user.sv("wreck", "--", "echo $SV_SESSION_ID").in(above).output().substring(0, 8);
        (repositoryCameLater ? makeRepository : user.inside("true").in(app)).output();
        user.write(app.resolve("my notes"), "mine\n");

        Result refused =
                user.sv("undo", "--yes", "--", "my notes").in(app).run().assertStatus(1);

        refused.assertOneMessage(
                repositoryCameLater ? "newer than the snapshot" : "ran here later",
                "`sv undo " + id + " -- 'my notes'`");
        assertThat(refused.out()).contains("This snapshot is of all of " + above);
        assertThat(app.resolve("my notes")).exists();
        user.sv("undo", id, "--yes", "--", "my notes").in(app).output();
        assertThat(app.resolve("my notes")).doesNotExist();
    }

    @Test
    void anUndoNamesTheLaterWorktreesThatItsRepositoryWillForget() {
        agent(COMMIT + " -m agents").output();
        here(user.outside("git worktree add -q -b mine $1-mine", project)).output();

        assertThat(sv("undo").run().out())
                .contains("git will stop working", "snapshot: " + project.getFileName() + "-mine.");
    }

    @Test
    void anEditedProgramThatSnapshotsLeaveOutIsNamedByThePatchAndByTheUndo() {
        user.writeProgram(project.resolve("node_modules/.bin/tool"), "true");
        agent("rm old; echo false >>node_modules/.bin/tool").output();

        sv("diff", "--patch").run().assertSuccess().assertOneMessage("node_modules/.bin/tool");
        Result undo = sv("undo", "--yes").run().assertSuccess().assertOneMessage("undone, except");

        assertThat(undo.out()).containsPattern("keep the session's edits.*node_modules/.bin/tool");
    }

    @Test
    void theAgentsCommitInALinkedWorktreeGoesBack() {
        Path worktree = Path.of(project + "-task");
        here(user.outside(COMMIT + " -m first && git worktree add -q -b task $1", worktree))
                .output();
        user.sv("wreck", "--", "echo new >old && " + COMMIT + " -am agents")
                .in(worktree)
                .output();

        assertThat(user.sv("undo", "--yes").in(worktree).output()).contains("linked worktree");

        user.outside("git status --short; git log --format=%s")
                .in(worktree)
                .run()
                .assertPrints("first");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aProjectThatWasMovedIsUndoneWhereItIsNow(boolean fromElsewhere) {
        String id = agent("rm old; echo $SV_SESSION_ID").output();
        Path moved = user.folderIn(user.workspace()).resolve("moved");
        user.command("mv", project, moved).output();

        Command undo = fromElsewhere
                ? user.sv("undo", id, "--yes")
                : user.sv("undo", "--yes").in(moved.resolve("src"));

        assertThat(undo.output()).contains("moved there from " + project);
        assertThat(moved.resolve("old")).hasContent("old");
        assertThat(project).doesNotExist();
        user.command("mkdir", project).output();
        sv("undo").run().assertRefused("no session has a snapshot", "has been moved to " + moved);
    }

    @Test
    void aNewFolderUnderTheNameOfOneThatWasMovedOutOfSightIsChangedOnlyOnRequest() {
        String id = agent("rm old; echo $SV_SESSION_ID").output().substring(0, 8);
        user.outside("mv $1 $2 && mkdir $1", project, user.folderIn(user.home()))
                .output();

        sv("undo", "--yes").run().assertStatus(1).assertOneMessage("another folder", "sv undo " + id);

        assertThat(project).isEmptyDirectory();
        sv("undo", id, "--yes").output();
        assertThat(project.resolve("old")).exists();
    }

    @Test
    void namingAllOfAShareLeavesItsReadOnlyRepositoryAlsoInARedo() {
        Path share = user.folderIn(user.home());
        user.outside("git init -q && echo old >file").in(share).output();
        user.withSudo(user.sv("share", share)).assertSuccess();
        try {
            user.sv("wreck", "--", "echo new >file").in(share).output();
            for (String content : List.of("old", "new")) {
                user.outside(COMMIT + " -m $1 && sv undo --yes -- .", content)
                        .in(share)
                        .output();
                user.outside("cat file; git log -1 --format=%s").in(share).run().assertPrints(content, content);
            }
        } finally {
            user.withSudo(user.sv("unshare", share)).assertSuccess();
        }
    }

    @Test
    void aSessionCannotPassAFolderOfTheUsersOffAsItsMovedProject() {
        Path own = user.folderIn(user.home());
        user.write(own.resolve("app/canary"), "kept\n");
        Path above = user.folderIn(user.workspace());
        user.write(above.resolve("app/file"), "");

        user.sv("wreck", above.resolve("app"), "--", "mv %1$s %1$s.old; ln -s %2$s %1$s".formatted(above, own))
                .run()
                .assertSuccess()
                .assertErrContains("warning: cannot tell what the session changed");
        user.command("rm", above).output();

        user.sv("undo", "--yes").in(own.resolve("app")).run().assertRefused("no session has a snapshot");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noUndoReachesAReadOnlyRepositoryThroughAPointerOrAsItsProject(boolean throughPointer) {
        Path share = user.folderIn(user.home());
        user.outside("git init -q --bare bare.git && git init -q app && cd app && " + COMMIT + " -m first")
                .in(share)
                .output();
        user.withSudo(user.sv("share", share)).assertSuccess();
        try {
            agent("rm -rf .git; echo gitdir: %s >.git; cd %<s; mkdir objects refs; echo ref: refs/heads/main >HEAD"
                            .formatted(share))
                    .output();
            Path start = throughPointer ? project : share.resolve("bare.git");
            try (Running session =
                    user.sv("wreck", "--", "echo ready; cat").in(start).start().awaitOut("ready")) {
                user.outside(COMMIT + " -m during && git push -q ../bare.git HEAD:refs/heads/new")
                        .in(share.resolve("app"))
                        .output();
                session.finish();
            }

            assertThat(user.sv("undo", "--yes").in(start).output()).contains("nothing to undo");
            user.outside("git -C app log -1 --format=%s; git -C bare.git log -1 --format=%s new")
                    .in(share)
                    .run()
                    .assertPrints("during", "during");
        } finally {
            user.withSudo(user.sv("unshare", share)).assertSuccess();
        }
    }
}
