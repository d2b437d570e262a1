package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EndToEnd
class UndoIT extends InProject {
    @Test
    void aWreckedRepositoryComesBackAndSoDoesTheWreck() {
        String before = state();

        Result session = agent("cd .. && rm -rf .git src/b old empty && echo new >src/a && echo >.envrc")
                .in(project.resolve("src"))
                .run()
                .assertSuccess();
        String after = state();

        assertThat(session.err().lines().toList().getLast())
                .matches("sv: 6 files changed\\. `sv diff \\w{8}` .* `sv undo \\w{8}` .*");
        assertThat(session.err()).contains("warning: the session changed what can run on the host, as you: .envrc\n");
        assertThat(sv("diff").output())
                .containsPattern("deleted +.git/\n")
                .containsPattern("changed +src/a\n")
                .containsPattern("added +.envrc .*runs on the host");
        assertThat(sv("diff", "--patch").output()).contains("--- a/src/a\n+++ b/src/a\n@@ -1,1 +1,1 @@\n-old\n+new");
        assertThat(sv("diff", "--json").output()).contains("\"path\" : \"src/b\"");

        assertThat(sv("undo").run().assertStatus(1).assertOneMessage("--yes").out())
                .containsPattern("restore +src/b")
                .containsPattern("remove +.envrc");
        assertThat(state()).isEqualTo(after);
        sv("undo", "--yes").run().assertSuccess();
        assertThat(state()).isEqualTo(before);
        sv("undo", "--yes").run().assertSuccess();
        assertThat(state()).isEqualTo(after);
    }

    @Test
    void oddNamesAndClosedFoldersAreUndone() {
        here(user.outside(
                        "mkdir -p ro/in && echo old | tee ro/in/f \"$(printf 'a\\377\\033[2J')\" && chmod 555 ro/in ro"))
                .output();
        String before = state();

        agent(
                        "rm a*; chmod 755 ro/in; echo new >ro/in/g; echo >\"$(printf 'b\\376')\"; echo new >src/a; echo >src/c; chmod 0 src/c src ro old .git")
                .output();
        String after = state();

        assertThat(sv("diff").output()).contains("unreadable").doesNotContain("\u001b");
        sv("undo", "--yes").output();
        assertThat(state()).isEqualTo(before);
        sv("undo", "--yes").output();
        assertThat(state()).isEqualTo(after);
        assertThat(agent("true").run().assertSuccess().err())
                .contains("the snapshot lacks what you cannot read", "src");
    }

    @Test
    void laterChangesAreNamedBeforeTheQuestionAndPathsLimitTheUndo() {
        agent("echo new | tee src/a src/b").output();
        here(user.outside("echo later | tee src/a old")).output();

        try (var terminal = new Terminal(user)) {
            terminal.type("cd " + project + "; sv undo").await("[y/N]");
            assertThat(terminal.screen())
                    .containsPattern("go back too:\\s+changed +src/a")
                    .containsPattern("stay as they are:\\s+changed +old");
            user.write(project.resolve("src/b"), "meanwhile\n");
            terminal.type("y").await("changed meanwhile");
            terminal.type("clear; cd src; sv undo -- b")
                    .awaitLine("restore +src/b")
                    .await("[y/N]")
                    .type("y")
                    .await("undone");
        }

        here(user.command("cat", "src/a", "src/b", "old")).run().assertPrints("later", "old", "later");
        sv("undo", "--yes", "--", "../elsewhere").run().assertRefused("not in the project");
        sv("undo", "--yes", "--", "typo").run().assertRefused("typo is neither");
        sv("undo", "src").run().assertRefused("paths follow `--`");
    }

    @Test
    void aDeletedProjectComesBackFromWithinItsGrave() {
        String before = state();

        here(user.outside("export PWD; sv wreck -- \"rm -rf $1\" && test ! -e \"$1\" && sv undo --yes", project))
                .output();

        assertThat(state()).isEqualTo(before);
    }

    @Test
    void aShareIsAProjectAndNothingAboveItIs() {
        Path outer = user.folderIn(user.home());
        Path share = user.folderIn(outer);
        user.outside("cd $1 && git init -q && echo old | tee outside $2/file", outer, share)
                .output();
        user.withSudo(user.sv("share", share)).assertSuccess();
        try {
            user.sv("wreck", share, "--", "echo new >file").output();
            user.write(outer.resolve("outside"), "later\n");

            user.sv("undo", "--yes", "--", ".").in(share).output();

            user.command("cat", share.resolve("file"), outer.resolve("outside"))
                    .run()
                    .assertPrints("old", "later");
        } finally {
            user.withSudo(user.sv("unshare", share)).assertSuccess();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theUsersCommitsInAShareOutlastAnUndo(boolean crash) {
        Path share = user.folderIn(user.home());
        String commit = "git -c user.name=Test -c user.email=test@example.com commit -q --allow-empty -m";
        user.outside("git init -q && echo old >file").in(share).output();
        user.withSudo(user.sv("share", share)).assertSuccess();
        try (Running session = user.sv("wreck", share, "--", "echo new >file; echo ready; cat")
                .start()
                .awaitOut("ready")) {
            user.outside(commit + " during").in(share).output();
            (crash ? session.signal("KILL") : session).finish();
            user.awaitNoSession();
            user.outside(commit + " after").in(share).output();

            assertThat(user.sv("diff").in(share).output())
                    .contains("1 file changed")
                    .doesNotContain(".git");
            assertThat(user.sv("undo", "--yes").in(share).output().contains("no end on record"))
                    .isEqualTo(crash);

            user.outside("cat file; git log --format=%s").in(share).run().assertPrints("old", "after", "during");
        } finally {
            user.withSudo(user.sv("unshare", share)).assertSuccess();
        }
    }

    @Test
    void aSessionThatRanBesideItIsNamed() {
        try (Running first = agent("echo >a; echo ready; cat").start().awaitOut("ready")) {
            String other = agent("echo $SV_SESSION_ID | tee b").output();
            first.finish();

            assertThat(sv("undo").run().out())
                    .contains("Session " + other.substring(0, 8) + " ran here at the same time");
        }
    }

    @Test
    void aSessionThatStartedAboveItIsNamed() {
        agent("rm old").output();
        try (Running above = user.sv("shell", user.workspace(), "--", "sh", "-c", "echo $SV_SESSION_ID ready; cat")
                .start()
                .awaitOut("ready")) {
            assertThat(sv("undo").run().out())
                    .contains("Session " + above.out().substring(0, 8) + " is running, and may have moved");
            above.finish();
        }

        assertThat(sv("undo").run().out()).contains("old").doesNotContain("is running");
    }

    @Test
    void aLeftOutFolderThatIsGoneIsNamed() {
        here(user.command("mkdir", ".venv", "src/target")).output();
        agent("rm -r .venv old").output();

        assertThat(sv("undo", "--json").run().out()).contains("\"lost\" : [ \".venv\" ]");
        assertThat(sv("undo", "--", "old").run().out()).contains("old").doesNotContain(".venv");
        assertThat(sv("undo", "--yes").output())
                .containsPattern("do not come back.*\nlost +.venv")
                .doesNotContain("target");
    }

    @Test
    void aShellGetsASnapshotOnRequestAndAnAgentCanDoWithout() {
        here(user.inside("echo >one")).run().assertSuccess().assertQuiet();
        sv("--no-snapshot", "wreck", "--", "echo >two").output();
        sv("diff").run().assertRefused("no session has a snapshot");

        sv("--snapshot", "shell", "--", "touch", "three").run().assertSuccess().assertOneMessage("1 file changed");
        sv("--snapshot", "shell", "--", "true").run().assertSuccess().assertQuiet();
        sv("--snapshot", "shell", "~", "--", "true").run().assertRefused("neither the workspace");
    }

    @Test
    void anUndoWaitsForALiveSessionAndWorksAfterACrash() {
        String before = state();
        try (Running session = agent("rm old; echo ready; cat").start().awaitOut("ready")) {
            sv("undo", "--yes").run().assertRefused("is running", "sv kill");
            session.signal("KILL").finish();
        }
        user.awaitNoSession();

        assertThat(sv("diff").run().assertOneMessage("no end on record").out()).containsPattern("deleted +old");
        sv("undo", "--yes").output();
        assertThat(state()).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({"max_project_files = 5, more than 5 files", "max_project_mb = 1, more than 1 MB"})
    void pastALimitTheUserIsToldBeforeTheAgentStarts(String setting, String message) {
        settings("snapshots." + setting);
        here(user.outside("head -c 2000000 /dev/zero >large")).output();

        assertThat(agent("echo started >&2").run().assertSuccess().err())
                .containsSubsequence(message, "cannot be undone", "started");
        sv("--snapshot", "shell", "--", "echo", "ran").run().assertRefused(message, "Nothing ran");
    }

    @Test
    void onATerminalTheUserDecidesWhetherToGoOnWithoutASnapshot() {
        settings("snapshots.max_project_files = 5");

        try (var terminal = new Terminal(user)) {
            terminal.type("cd " + project + "; sv wreck -- 'touch declined'")
                    .await("Start it without a snapshot?")
                    .type("n")
                    .await("nothing ran")
                    .awaitPrompt();
            terminal.type("clear; sv wreck -- 'touch agreed' 2>/dev/null; echo status $?");
            Await.untilAsserted(() -> assertThat(terminal.screen()).endsWith("[y/N]"));
            terminal.type("y").awaitLine("status 0");
        }

        assertThat(project.resolve("agreed")).exists();
        assertThat(project.resolve("declined")).doesNotExist();
    }

    @Test
    @LinuxOnly("it mounts a small disk")
    void onAFullDiskToo() {
        Path disk = Scratch.folder();
        here(user.outside("head -c 20000000 /dev/zero >large")).output();
        try (var machine = Namespace.privateEtc()) {
            machine.enter(Command.of("mount", "-t", "tmpfs", "-o", "size=40m,mode=777", "tmpfs", disk))
                    .output();

            Result result = machine.enter(agent("echo started >&2"))
                    .env("XDG_STATE_HOME", disk)
                    .run()
                    .assertSuccess();

            assertThat(result.err()).containsSubsequence("too full", "cannot be undone", "started");
            assertThat(machine.enter(Command.sh("find \"$1\" -size +100k", disk))
                            .output())
                    .isEmpty();

            here(user.command("mv", "large", "..")).output();
            machine.enter(agent("rm old; mv ../large ."))
                    .env("XDG_STATE_HOME", disk)
                    .output();
            assertThat(machine.enter(sv("undo", "--yes"))
                            .env("XDG_STATE_HOME", disk)
                            .output())
                    .containsPattern("remove +large");
            here(user.command("cat", "old")).run().assertPrints("old");
        }
    }

    @Test
    @LinuxOnly("it mounts a disk that has clones")
    void aLargeFileIsClonedWhereTheFileSystemCan() {
        Path folder = Scratch.folder();
        Path disk = folder.resolve("disk");
        try (var machine = Namespace.privateEtc()) {
            machine.enter(Command.sh(
                                    "truncate -s 400M image && mkfs.xfs -q image && mkdir disk && mount -o loop image disk && chown $1 disk",
                                    user.name())
                            .in(folder))
                    .output();
            String script =
                    "mkdir p && head -c 200000000 /dev/urandom >p/large && cksum p/large >sum && sv share p && sv wreck p -- 'echo >>large; test -s large' 2>&1 && sv undo --yes >/dev/null";

            Result result = user.withSudo(machine.enter(user.outside(
                                    script + "; status=$?; sv unshare p; cksum p/large | cmp - sum && exit $status")
                            .in(disk))
                    .env("XDG_STATE_HOME", disk.resolve("state")));

            assertThat(result.assertSuccess().out()).contains("1 file changed");
        }
    }
}
