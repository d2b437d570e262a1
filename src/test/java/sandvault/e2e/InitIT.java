package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code sv init}, and the layouts that a project can have. */
@EndToEnd
@LinuxOnly("it names Linux's folders, and counts the calls of sudo with strace")
class InitIT extends WithProjects {
    @Test
    void aNewVaultAndItsProjectTakeOneSudoAndTheFolderThenChoosesThatVault() {
        Path reference = git.repository();

        Result result = user.withSudo(sv("-v", "--vault", "client", "init", "--yes")
                .through(List.of("strace", "-f", "-qq", "-e", "trace=execve", "-e", "signal=none", "-s", "12")));

        assertThat(result.assertSuccess().err().lines().filter(line -> line.contains("[\"/usr/bin/sud\"..., \"--\"")))
                .hasSize(1);
        inside("id -un").run().assertPrints(user.account() + "-client");
        user.sv("shell", project, "--", "id", "-un").run().assertPrints(user.account() + "-client");
        assertThat(sv("projects", "--json").output())
                .containsIgnoringWhitespaces("\"path\":\"" + project + "\",\"vault\":\"client\",\"state\":\"ready\"");
        sv("--vault", "default", "shell", "--", "pwd")
                .run()
                .assertOut(user.workspace() + "\n")
                .assertOneMessage("another vault's");
        user.withSudo(user.sv("share", "--read-only", reference)).assertSuccess();
        user.withSudo(sv("share", "--read-only", reference)).assertSuccess();
        user.withSudo(user.sv("unshare", reference)).assertSuccess();
        assertThat(readable(sv("shell"), reference)).hasSize(1);
        sv("clone", ".", "--", "shell", "--", "id", "-un").run().assertPrints(user.account() + "-client");
        user.withSudo(user.sv("--vault", "client", "uninstall", "--yes")).assertSuccess();
    }

    @Test
    void itShowsItsPlanAsksOnceAndNeedsNoSudoToFindNothingNew() {
        onHost("mkdir src && echo A=b >.env");
        sv("init").run().assertStatus(1).assertOneMessage("--yes");
        user.grantSudo();
        try (var terminal = new Terminal(user)) {
            terminal.type("cd " + project + "/src && sv init")
                    .awaitLine("hidden +\\.env")
                    .answer("n")
                    .await("nothing was changed")
                    .awaitPrompt();
            assertThat(sv("projects").output()).doesNotContain(project.toString());
            terminal.type("sv init").answer("y").await(project + " is a project");
        } finally {
            user.withdrawSudo();
        }

        assertThat(sv("init", "--yes", "--json").output())
                .containsIgnoringWhitespaces("\"hidden\":[\"" + project + "/.env\"]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            echo ~                                                          | is your home
            echo ~/missing                                                  | does not exist
            mkdir part; echo part                                           | overlaps a project
            echo ..                                                         | overlaps a project
            echo /srv/sandvault/$USER/shared                                | workspace
            echo 'secrets.hide = ["*"]' >~/.config/sandvault/config.toml    | matches everything
            """)
    void badInputChangesNothing(String setUp, String message) {
        init(project);
        String before = user.sv("vaults").output();
        String folder = onHost(setUp);

        sv("init", "--yes", folder.isEmpty() ? git.repository() : folder).run().assertRefused(message);

        assertThat(user.sv("vaults").output()).isEqualTo(before);
    }

    @Test
    void aShareBecomesAProjectAndNotTheOtherWayRound() {
        user.withSudo(sv("share", ".")).assertSuccess();

        assertThat(init(project).out()).contains("withdrawn");

        assertThat(readable(user.sv("shell"), project)).isEmpty();
        sv("share", ".").run().assertRefused("overlaps a project");
    }

    @Test
    void aMovedProjectNeverFallsBackAndTakesItsSettingsAlong() {
        Path moved = project.resolveSibling("moved");
        onHost("ssh-keygen -q -N '' -f deploy");
        init(project);
        settings("projects.'%s'.env.set.A = 'b'".formatted(project));
        user.command("mv", project, moved).output();

        user.sv("wreck", "--yes", "--", "pwd").in(moved).run().assertRefused("has moved to " + moved, "sv init");
        assertThat(user.sv("projects").output()).contains("moved to " + moved);
        user.sv("policy").in(moved).run().assertRefused("has moved");
        assertThat(user.sv("doctor").in(moved).run().assertStatus(1).out()).contains("has moved to " + moved);
        user.sv("init", "--yes").in(moved).run().assertRefused("config.toml:1", "old path");
        settings("projects.'%s'.env.set.A = 'b'".formatted(moved));
        assertThat(init(moved).out()).contains("moved from " + project);
        inside("pwd; echo $A; cat deploy 2>/dev/null || :").in(moved).run().assertPrints(moved, "b");
        assertThat(user.sv("projects").output()).doesNotContain(project.toString());
    }

    @Test
    void neitherDoesOneWhoseOldPathIsASymlinkNow() {
        Path parent = project.getParent();
        Path moved = Path.of(parent + "-moved").resolve(project.getFileName());
        init(project);
        user.outside("mv \"$1\" \"$1-moved\" && ln -s \"$1-moved\" \"$1\"", parent)
                .output();

        inside("pwd").run().assertRefused("has moved to " + moved);
        init(project);
        inside("pwd -P").run().assertPrints(moved);
    }

    @Test
    void neitherDoesOneThatWasReplacedOrCopiedAway() {
        Path copy = user.folderIn(user.home()).resolve(project.getFileName());
        init(project);
        user.outside("cp -R \"$1\" \"$2\" && rm -rf \"$1\"", project, copy).output();

        inside("pwd").in(copy).run().assertRefused("has moved");
        git.repository(project);
        inside("pwd").run().assertRefused("replaced");
        init(project);
        inside("pwd").run().assertPrints(project);
    }

    @Test
    void aPartOfAMonorepoCanReadTheRestButNotItsSecretsOrOtherProjects() {
        Path web = project.resolve("apps/web");
        Path api = project.resolve("apps/api");
        onHost(
                "mkdir -p apps/web apps/api && touch apps/api/code && echo A=hush >.env && echo old >apps/web/page && git add apps/web && git commit -qm more");
        init(web);
        init(api);

        inside(
                        "echo new >page; git status --short .; cat ../../file; ! (grep hush ../../.env || touch ../made || test -e ../api/code) 2>/dev/null")
                .in(web)
                .run()
                .assertSuccess()
                .assertOut(" M page\none\n");
        user.sv("verify").in(web).run().assertSuccess();
        user.withSudo(user.sv("unshare", web)).assertSuccess();
        inside("git log -1 --format=%s").in(api).run().assertPrints("more");
    }

    @Test
    void aLinkedWorktreeGetsItsRepositoryAndNotTheMainCheckout() {
        Path tree = project.resolveSibling("tree");
        onHost("git worktree add -q \"$1\"", tree);
        init(project);
        init(tree);

        inside(
                        "echo two >file; git status --short; git log --format=%s; touch $1/.git/made; ! (test -e $1/file || rm .git) 2>/dev/null",
                        project)
                .in(tree)
                .run()
                .assertSuccess()
                .assertOut(" M file\nfirst\n");
        assertThat(project.resolve(".git/made")).doesNotExist();
    }

    @Test
    void aSubmoduleGetsItsRepositoryAndAWorktreeIsToldOfSettingsThatItLacks() {
        Path tree = project.resolveSibling("tree");
        onHost(
                "git worktree add -q \"$1\" && git -c protocol.file.allow=always submodule -q add \"$2\" lib",
                tree,
                git.repository());
        settings("projects.'%s'.network.mode = 'offline'".formatted(project));
        init(project.resolve("lib"));

        init(tree).assertErrContains("do not apply to this worktree");

        inside("git log --format=%s")
                .in(project.resolve("lib"))
                .run()
                .assertSuccess()
                .assertOut("first\n");
        assertThat(inside("mkdir node_modules && touch node_modules/a made")
                        .in(tree)
                        .run()
                        .err())
                .contains("1 file changed");
    }

    @Test
    void aGitFileCannotChooseARepositoryToShow() {
        Path unpacked = user.folderIn(user.home());
        user.write(unpacked.resolve(".git"), "gitdir: " + project + "/.git\n");

        init(unpacked).assertErrContains("git will not work inside");

        assertThat(readable(user.sv("shell", unpacked), project.resolve(".git/HEAD")))
                .isEmpty();
        Path plain = user.folderIn(user.home());
        onHost("git config core.worktree \"$1\"", plain);
        init(plain);
        inside("echo \"gitdir: $1/.git\" >.git", project).in(plain).output();
        init(plain).assertErrContains("a session could have written");
    }

    @Test
    void pathsThroughSymlinksWorkAsTheUserSpellsThem() {
        Path link = user.home().resolve(Scratch.name());
        Path home = Scratch.folder().resolve("home");
        Path throughHome = home.resolve(user.home().relativize(project));
        user.command("ln", "-s", project, link).output();
        Command.of("ln", "-s", user.home(), home).output();
        init(link);
        settings("projects.'%s'.env.set.A = 'b'".formatted(link));

        user.outside("cd \"$1\" && sv shell -- sh -c 'pwd; cat \"$PWD/file\"; echo $A'", link)
                .run()
                .assertPrints(link, "one", "b");
        user.sv("shell", link, "--", "sh", "-c", "pwd").run().assertPrints(link);
        inside("cat \"$1/file\"", throughHome).env("HOME", home).run().assertPrints("one");
        settings("secrets.hide = ['~/%s/file']".formatted(user.home().relativize(project)));
        inside("wc -c <file").env("HOME", home).run().assertPrints(0);
    }

    @Test
    void anAgentThatWasCalledInitKeepsItsName() {
        user.settings("[agents.init]\ncommand = '/bin/echo'");

        assertThat(user.sv("init", "--", "agent").output()).isEqualTo("agent");
        assertThat(user.inside("sv init -- nested").output()).isEqualTo("nested");
    }
}
