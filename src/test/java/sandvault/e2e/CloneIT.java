package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EndToEnd
class CloneIT {
    private static final String COMMIT = "echo two >>file; git commit -qam second";

    @AutoClose
    private static GitUser git;

    private final HostUser user = git.user();
    private final Path source = git.repository();
    private final Path clone = git.cloneOf(source);

    @BeforeAll
    static void install() {
        git = GitUser.create();
    }

    @Test
    void theDailyLoopAddsTheRemoteAndItsRefsAndNothingElse() {
        git.in(source, "git checkout -qb topic; git remote add origin https://me:hush@example.com/app.git");
        String state =
                "git config --local --list | grep -v ^remote.sandvault; git for-each-ref | grep -v remotes/sandvault/; find . -path ./.git/objects -prune -o -type f ! -path '*/sandvault/*' ! -name FETCH_HEAD ! -name config -exec cksum {} +";
        String before = git.in(source, state);

        git.cloneAndRun(
                        "pwd; git branch --show-current; git config remote.origin.url; " + COMMIT
                                + "; git tag v1; exit 7",
                        ".")
                .in(source)
                .run()
                .assertStatus(7)
                .assertQuiet()
                .assertOut(clone + "\ntopic\nhttps://example.com/app.git\n");

        assertThat(git.in(
                                source,
                                "git fetch -q sandvault; git log --format=%s sandvault/topic; git remote get-url sandvault")
                        .lines())
                .containsExactly("second", "first", clone.toString());
        assertThat(git.in(source, state)).isEqualTo(before);
        assertThat(git.in(clone, "grep -rl hush . || :; find . -type f -links +1"))
                .isEmpty();
    }

    @Test
    void argumentsGoToSvAndOptionsAloneOpenAShell() {
        git.svClone(source).stdin("pwd").run().assertPrints(clone);
        git.svClone(source, "--", "-N").stdin("echo $SV_NATIVE_INSTALL").run().assertPrints("true");
        user.sv("clone", source, "--", "-N", "s", "--", "printf", "%s\\n", "--", "a b")
                .run()
                .assertPrints("--", "a b");
        assertThat(git.svClone("--help").output()).startsWith("Usage: sv-clone").contains("--repo-deploy-key");
    }

    @Test
    void aSecondRunOnlyFetches() {
        git.cloneAndRun(COMMIT + "; echo draft >draft", source).output();
        git.in(
                source,
                "git commit -q --allow-empty -m later; git branch other; git remote set-url sandvault /elsewhere");

        git.cloneAndRun("git log -1 --format=%s; git log -1 --format=%s origin/other; cat draft", source)
                .run()
                .assertSuccess()
                .assertOut("second\nlater\ndraft\n")
                .assertOneMessage("1 commit behind your main");

        assertThat(git.in(source, "git remote get-url sandvault")).isEqualTo(clone.toString());
    }

    @Test
    void aPartialCloneGetsItsCurrentFiles() {
        Path partial = source.resolveSibling(Scratch.name());
        git.in(source, """
                mkdir deep; echo deep >deep/a; git add .; git commit -qm deep; git config uploadpack.allowFilter true
                git clone -q --filter=blob:none --sparse "file://$PWD" "$1"
                """, partial);

        git.cloneAndRun("cat deep/a", partial)
                .run()
                .assertSuccess()
                .assertOut("deep\n")
                .assertOneMessage("partial clone");
    }

    @Test
    void aUrlIsClonedAndFetchedWithTheUsersOwnAccess() {
        String url = "file://" + source + "/";
        git.cloneAndRun("git config remote.origin.url", url).run().assertPrints(url);
        git.in(source, "git commit -q --allow-empty -m later");

        git.cloneAndRun("git log -1 --format=%s; git log -1 --format=%s origin/main", url)
                .run()
                .assertPrints("first", "later");

        assertThat(git.in(source, "git remote")).isEmpty();
    }

    @Test
    void aPasswordInATypedUrlIsUsedAndStaysOut() throws IOException {
        try (var server = new FileServer()) {
            git.in(source, "git repack -qad; git update-server-info");
            for (String file : git.in(source.resolve(".git"), "find HEAD info objects -type f")
                    .lines()
                    .toList()) {
                server.serve(
                        "/" + source.getFileName() + "/" + file,
                        Files.readAllBytes(source.resolve(".git").resolve(file)));
            }
            server.require("me:hush");
            String url = server.url() + "/" + source.getFileName();
            git.svClone(url).run().assertStatus(1);

            git.cloneAndRun("cat file; git config remote.origin.url", url.replace("//", "//me:hush@"))
                    .run()
                    .assertPrints("one", url);

            assertThat(user.outside("grep -rl hush \"$1\" .local || :", clone).output())
                    .isEmpty();
        }
    }

    @Test
    void aSubfolderStartsThereAndAWorktreeHasItsOwnCloneAndRemote() {
        Path tree = source.resolveSibling(Scratch.name());
        git.in(
                source,
                "mkdir sub; echo >sub/a; git add .; git commit -qm sub; git worktree add -q -b side \"$1\"",
                tree);

        git.cloneAndRun("pwd", source.resolve("sub")).run().assertPrints(clone.resolve("sub"));
        git.cloneAndRun("pwd; git branch --show-current; " + COMMIT, tree)
                .run()
                .assertPrints(git.cloneOf(tree), "side");

        assertThat(user.sv("pull").in(tree).output()).contains("sandvault-2/side: 1 new commit");
        assertThat(git.in(source, "git remote get-url sandvault")).isEqualTo(clone.toString());
    }

    @Test
    void aDetachedOrEmptyRepositoryWorksToo() {
        git.in(source, "git checkout -q --detach; git commit -q --allow-empty -m loose");
        git.cloneAndRun("git branch --show-current; git log -1 --format=%s", source)
                .run()
                .assertPrints("sv/detached", "loose");

        Path empty = user.folderIn(user.home());
        git.in(empty, "git init -q; echo new >new");
        git.cloneAndRun("cat new", "--with-changes", empty)
                .run()
                .assertSuccess()
                .assertOut("new\n");
    }

    @Test
    void twoProjectsOfOneNameNeverShareAClone() {
        Path twin = git.repository(user.folderIn(user.home()).resolve(source.getFileName()));

        git.cloneAndRun("pwd", source).run().assertPrints(clone);
        git.cloneAndRun("pwd", twin).run().assertPrints(clone + "-2");

        user.command("rm", "-rf", twin).output();
        git.cloneAndRun("pwd", git.repository(twin)).run().assertPrints(clone + "-3");
        user.command("rm", "-rf", clone).output();
        git.cloneAndRun("pwd", twin).run().assertPrints(clone + "-3");
    }

    @Test
    void aProjectThatMovedAndACloneOfTheOriginalsAreKept() {
        git.in(
                source,
                "mkdir -p \"${1%/*}\"; git clone -q . \"$1\"; git remote add sandvault \"$1\"; echo kept >\"$1/work\"",
                clone);
        git.cloneAndRun("cat work", source).run().assertPrints("kept");

        Path moved = source.resolveSibling("moved");
        user.command("mv", source, moved).output();
        git.cloneAndRun("cat work", moved).run().assertPrints("kept");
    }

    @Test
    void changesAreMentionedOrBroughtAndIgnoredFilesNeverCome() {
        git.in(source, """
                mkdir folder; echo >folder/a; echo >gone; echo public >.env; git add .; git commit -qm more
                printf '.env\\n*.log\\n' >.gitignore; git rm -q --cached .env; echo hush >.env; echo hush >a.log
                echo changed >file; rm -r gone folder; echo file >folder; ln -s /nowhere link
                printf '#!/bin/sh\\necho ran\\n' >'new ü'; chmod +x 'new ü'; git add 'new ü'
                """);

        git.cloneAndRun("git status --short; ! grep -r hush .", source)
                .run()
                .assertSuccess()
                .assertOut("")
                .assertOneMessage("uncommitted", "--with-changes");

        String look = "cat file folder; readlink link; ./new*; test ! -e gone; ! grep -r hush .";
        git.cloneAndRun(look, "--with-changes", "--task", "fresh", source)
                .run()
                .assertPrints("changed", "file", "/nowhere", "ran");
        git.cloneAndRun(look, "--with-changes", source).run().assertPrints("changed", "file", "/nowhere", "ran");
        git.cloneAndRun("true", "--with-changes", source).run().assertRefused("changes of its own", "--task");
    }

    @Test
    void aSharedProjectCanBeClonedAndARepositoryPlantedInItCannot() {
        user.withSudo(user.sv("share", source)).assertSuccess();
        try {
            user.inside("git init -q planted").in(source).output();

            git.cloneAndRun("cat file", source).run().assertPrints("one");
            git.svClone(source.resolve("planted")).run().assertRefused("runs no git there");
            git.svClone(clone).run().assertRefused("runs no git there");
            git.svClone("file://" + clone).run().assertRefused("runs no git there");
            user.sv("pull").in(clone).run().assertRefused("runs no git there");
        } finally {
            user.withSudo(user.sv("unshare", source)).assertSuccess();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"TERM", "KILL"})
    void anInterruptedCloneLeavesNoHalfClone(String signal) {
        Path mark = source.resolveSibling("mark");
        git.in(source, "echo '* filter=slow' >.gitattributes; git add .; git commit -qm slow");
        Command slow = git.svClone(source)
                .env("GIT_CONFIG_COUNT", 1)
                .env("GIT_CONFIG_KEY_0", "filter.slow.smudge")
                .env("GIT_CONFIG_VALUE_0", "touch " + mark + "; exec sleep 600");
        try (Running running = slow.start()) {
            Await.until("the checkout is under way", () -> Files.exists(mark));
            List<ProcessHandle> children = running.descendants();
            running.signal(signal);
            Await.until("sv ends", () -> !running.isAlive());
            children.forEach(ProcessHandle::destroyForcibly);
        }
        assertThat(clone).doesNotExist();

        git.cloneAndRun("pwd", source).run().assertPrints(clone);
        assertThat(user.outside(
                                "find \"$1\" .local -name '.stage-*' 2>/dev/null || :",
                                user.workspace().getParent())
                        .output())
                .isEmpty();
    }

    @Test
    void aFailedCloneLeavesNothingAndKeepsNoName() {
        git.svClone("file:///nowhere/" + source.getFileName())
                .run()
                .assertStatus(1)
                .assertErrContains("could not clone");

        git.cloneAndRun("pwd", source).run().assertPrints(clone);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -v                         | Usage: sv-clone
            . other                    | no use for the word other
            --bogus .                  | unknown option
            missing                    | neither a folder nor a URL
            ..                         | no git repository
            host:                      | cannot name a clone
            --task a..b .              | cannot name a task
            -k .                       | no origin
            --with-changes host:a/b    | local repository
            . -- nobody                | unknown command
            . -- build                 | has to start
            . -- shell here            | no use for here
            """)
    void badInputIsRefusedBeforeAnyChange(String words, String message) {
        git.svClone((Object[]) words.split(" ", -1)).in(source).run().assertRefused(message);

        assertThat(clone).doesNotExist();
        assertThat(git.in(source, "git remote")).isEmpty();
    }

    @Test
    void withNoWorkspaceItSaysToBuild() {
        try (HostUser newcomer = HostUser.create()) {
            newcomer.command("sv-clone", "file:///a").run().assertRefused("sv build");
        }
    }
}
