package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EndToEnd
@LinuxOnly("it looks at views. MacShareIT has the flows of a Mac")
class ShareIT {
    private static final String GIT = "git -c user.name=Test -c user.email=test@example.com";

    @AutoClose
    private static HostUser user;

    private final Path parent = user.folderIn(user.home());
    private final Path project = parent.resolve("my project");

    @BeforeAll
    static void install() {
        user = HostUser.create().install();
    }

    @BeforeEach
    void makeProject() {
        user.outside("""
                mkdir -p "$1/libs/inner" && cd "$1" && echo host-secret >../beside
                for repository in libs/inner .; do
                    (cd $repository && git init -q && echo one >file && git add file && %s commit -qm first) || exit
                done
                echo private >closed && chmod 600 closed
                """.formatted(GIT), project).output();
    }

    @AfterEach
    void withdraw() {
        user.withSudo(user.sv("unshare", project));
    }

    @Test
    void theAgentWorksWhereTheProjectLiesAndSeesNoMoreOfTheHome() {
        String files = "find . -printf '%p %u %g %m %T@\\n' | sort; getfacl -Rs .";
        String before = user.outside(files).in(parent).output();

        share(project).assertOneMessage("shared " + project, ".git stays read-only");

        assertThat(user.outside(files).in(parent).output()).isEqualTo(before);
        user.inside(
                        "pwd; cat closed; echo new >made; ls -A .. \"$1\"; ! cat ../beside 2>/dev/null && ! touch ../x 2>/dev/null",
                        user.home())
                .in(project)
                .run()
                .assertPrints(project, "private", "..:", "my project", "", user.home() + ":", parent.getFileName());
        user.outside("cat made ../beside; stat -c %U made")
                .in(project)
                .run()
                .assertPrints("new", "host-secret", user.name());
        user.sv("verify").run().assertSuccess();
    }

    @Test
    void gitReadsAndTheUserCommits() {
        share(project);

        user.inside(
                        "echo two >>file; git status --short file; git diff --numstat; git log --format=%s; ! git add file 2>/dev/null")
                .in(project)
                .run()
                .assertPrints(" M file", "1\t0\tfile", "first");

        user.outside(GIT + " commit -qm second file").in(project).output();
        user.inside("git log -1 --format=%s").in(project).run().assertPrints("second");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo x >.git/hooks/pre-commit",
                "echo x >>libs/inner/.git/config",
                "mv .git aside",
                "mv libs/inner libs/aside",
                "mv libs aside",
                "ln .git/config linked",
                "chmod 777 .git",
                "unshare -rm umount .git",
                "mkdir view && unshare -rm sh -c 'mount --bind . view && touch view/.git/x'",
                "unshare -rm sh -c 'mount -o remount,bind,rw .git && touch .git/x'"
            })
    void noRepositoryCanBeChangedOrSwapped(String attempt) {
        share(project);
        String repositories = "find .git libs/inner/.git -printf '%p %i %m %s\\n' | sort";
        String before = user.outside(repositories).in(project).output();

        user.inside(
                        "test -d .git && unshare -r true && if (eval \"$1\") 2>/dev/null; then echo worked; else echo refused; fi",
                        attempt)
                .in(project)
                .run()
                .assertPrints("refused");

        assertThat(user.outside(repositories).in(project).output()).isEqualTo(before);
    }

    @Test
    void theGitFileOfAWorktreeIsReadOnlyToo() {
        user.outside("git worktree add -q tree").in(project).output();
        share(project);

        user.inside("cd tree && git log --format=%s && ! (echo x >.git || rm .git) 2>/dev/null")
                .in(project)
                .run()
                .assertPrints("first");
    }

    @Test
    void soAreARepositoryOfAnotherNameAndASubmoduleThatIsNotCheckedOut() {
        user.outside("git clone -q --bare . .bare; mkdir empty; git config -f .gitmodules submodule.empty.path empty")
                .in(project)
                .output();
        share(project);

        user.inside(
                        "test -f .bare/config && test -d empty && ! (echo x >>.bare/config || git init -q empty || rmdir empty) 2>/dev/null")
                .in(project)
                .run()
                .assertPrints();
        user.sv("verify").run().assertSuccess();
    }

    @Test
    void aMountBelowIsLeftOut() {
        Path below = user.folderIn(project);
        Command.of("mount", "--bind", project.resolve("libs/inner"), below).output();
        try {
            share(project);

            user.inside("ls -A \"$1\"", below).run().assertPrints();
        } finally {
            Command.of("umount", below).output();
        }
    }

    @Test
    void sharingAgainAddsARepositoryAndEndsNoSession() {
        share(project);
        try (Running session = user.inside("echo ready; cat").start().awaitOut("ready")) {
            user.outside("git init -q later; mkdir test; ssh-keygen -q -N '' -f test/key")
                    .in(project)
                    .output();

            share(project).assertErrContains(project + "/later/.git", "1 private keys");

            session.finish().assertSuccess();
        }
        user.inside("test -d later/.git && ! touch later/.git/x 2>/dev/null")
                .in(project)
                .run()
                .assertPrints();
    }

    @Test
    void theNotesSayThatTheUserCommits() {
        share(project);
        Path software = Scratch.folderIn(Machine.CURRENT.softwareFolder());
        Scratch.write(software.resolve("claude"), "rwxr-xr-x", "#!/bin/sh\necho \"$3\"\n");

        assertThat(user.sv("claude").env("PATH", software + ":" + user.path()).output())
                .contains(project + "/.git\" is read-only", "the user commits");
    }

    @Test
    void sharingAgainChangesTheMode() {
        share("--writable-git", project).assertErrContains("risk", "run as you");
        user.inside(GIT + " commit -q --allow-empty -m inside")
                .in(project)
                .run()
                .assertPrints();

        share("--read-only", project);
        user.inside("git log -1 --format=%s; ! touch file 2>/dev/null")
                .in(project)
                .run()
                .assertPrints("inside");
        assertThat(new Installation(user).views()).hasSize(2);
    }

    @Test
    void aToolchainThatIsSharedForReadingIsOnThePath() {
        user.writeProgram(project.resolve("bin/tool"), "echo ran");
        Command tool = user.sv("shell", "--", "tool").env("PATH", project + "/bin:" + user.path());
        tool.run().assertStatus(127).assertErrContains("sv share --read-only");

        share("--read-only", project);

        tool.run().assertPrints("ran");
    }

    @Test
    void aShareComesBackAfterARebootWithNoPassword() {
        share(project);
        Installation installation = new Installation(user);
        installation.views().forEach(view -> Command.of("umount", view).output());
        Command.of("rm", "-rf", "--one-file-system", installation.runFolder()).output();

        user.inside("cat file; ! touch .git/x 2>/dev/null").in(project).run().assertPrints("one");
    }

    @ParameterizedTest
    @CsvSource({"true, it is gone", "ln -s old \"$1\", contains a symlink", "mkdir \"$1\", was replaced"})
    void aShareThatIsNoLongerThereIsSkipped(String change, String warning) {
        share(project);
        user.outside("mv \"$1\" old && " + change, project).in(parent).output();

        user.inside("test ! -e \"$1\" && echo ran", project)
                .run()
                .assertOut("ran\n")
                .assertOneMessage("skipped", warning);

        user.withSudo(user.sv("unshare", project)).assertSuccess();
        user.inside("true").run().assertPrints();
    }

    @Test
    void aRepositoryThatIsGoneIsNotMadeAgainAndALinkInItsPlaceClosesTheShare() {
        share(project);
        user.outside("rm -rf libs").in(project).output();
        user.inside("test ! -e libs && mkdir -p libs/inner && ln -s /var libs/inner/.git")
                .in(project)
                .run()
                .assertPrints();

        user.inside("! touch file 2>/dev/null && cat file")
                .in(project)
                .run()
                .assertOut("one\n")
                .assertOneMessage("read-only", "link");
    }

    @Test
    void unshareAsksAndEndsOnlyTheSessionsThatHoldTheShare() {
        try (Running earlier = user.inside("echo ready; cat").start().awaitOut("ready")) {
            share(project);
            try (Running holder = user.inside("trap '' HUP TERM; echo ready; exec unshare -r sleep 600")
                            .in(project)
                            .start()
                            .awaitOut("ready");
                    var terminal = new Terminal(user.grantSudo())) {
                terminal.type("sv unshare '" + project + "'")
                        .await("ends 1 running session")
                        .type("n")
                        .await("nothing was changed");
                assertThat(holder.isAlive()).isTrue();

                terminal.type("clear; sv unshare '" + project + "'; echo done$?")
                        .type("y")
                        .await("done0");

                assertThat(holder.finish().status()).isNotZero();
            }
            assertThat(user.sandboxProcesses()).noneMatch(process -> process.contains("sleep 600"));
            earlier.finish().assertSuccess();
        }
        user.inside("test ! -e \"$1\" && echo hidden", project).run().assertPrints("hidden");
        assertThat(new Installation(user).views()).hasSize(1);
        assertThat(project.resolve("file")).hasContent("one");
    }

    @Test
    void hardLinksThatLeadOutAreNamed() {
        user.outside("ln file twin").in(project).output();
        assertThat(share(project).err()).doesNotContain("hard link");

        user.outside("ln ../beside store").in(project).output();
        share(project).assertErrContains("1 of its files", project + "/store", "hard links");
    }

    @Test
    void noSandboxIsRefusedWhileThereAreShares() {
        share(project);

        user.sv("-x", "shell", "--", "true").run().assertRefused("-x", "shares");
    }

    @Test
    void aFolderThatHoldsTheProgramOrOverlapsAShareIsRefused() {
        user.outside("mkdir bin && ln -s \"$(command -v sv)\" bin/sv")
                .in(project)
                .output();
        user.sv("share", project)
                .env("PATH", project + "/bin:" + user.path())
                .run()
                .assertRefused("SandVault's program");

        share(project);
        user.sv("share", parent).run().assertRefused("overlaps a share");
        user.sv("share", project.resolve("libs")).run().assertRefused("overlaps a share");
        user.sv("--vault", "other", "share", project).run().assertRefused("overlaps a share");
        user.sv("unshare", project.resolve("libs")).run().assertRefused("is no share");
    }

    @Test
    void theHostFollowsNoLinkThatASessionMadeInAShare() {
        share(project);
        user.inside("ln -s .. up && ln -s ../beside stolen").in(project).output();

        user.sv("share", "up").in(project).run().assertRefused("overlaps a share");
        user.sv("cp", "stolen").in(project).run().assertPrints(project + "/stolen");
    }

    private Result share(Object... arguments) {
        return user.withSudo(user.sv("share").args(arguments)).assertSuccess();
    }
}
