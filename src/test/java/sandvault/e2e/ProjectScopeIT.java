package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the sessions of a project get, and what the other sessions of its vault do. */
@EndToEnd
class ProjectScopeIT extends WithProjects {
    private final Path other = git.repository();

    @BeforeEach
    void makeProjects() {
        init(project);
        init(other);
    }

    @Test
    void aSessionGetsItsProjectAndNoOtherSessionDoes() {
        Path share = git.repository();
        Path reference = git.repository();
        Path clone = user.folderIn(user.workspace());
        user.withSudo(user.sv("share", share)).assertSuccess();
        user.withSudo(user.sv("share", "--read-only", reference)).assertSuccess();
        Path[] all = {project, other, share, reference, clone};

        assertThat(readable(sv("shell"), all)).containsExactly(project.toString(), reference.toString());
        assertThat(readable(user.sv("shell"), all))
                .containsExactly(share.toString(), reference.toString(), clone.toString());
        inside("pwd; touch .git/made; touch made ~/made && ! touch \"$SHARED_WORKSPACE/made\" 2>/dev/null")
                .run()
                .assertSuccess()
                .assertOut(project + "\n");
        assertThat(project.resolve(".git/made")).doesNotExist();
        assertThat(sv("why", other).output()).contains("none", "--with " + other);
        assertThat(sv("verify").output()).contains("see a project or share that it was not given");
        sv("--offline", "verify").run().assertSuccess();
    }

    @Test
    void whatIsAddedCanBeWrittenAndUndone() {
        Path clone = user.folderIn(user.workspace());
        Path beside = user.folderIn(user.workspace());
        settings("projects.'%s'.with = ['%s']".formatted(project, clone));

        Result result = sv(
                        "shell",
                        "--with",
                        other,
                        "--",
                        "sh",
                        "-c",
                        "rm file $0/file && touch $1/made && test ! -e $2",
                        other,
                        clone,
                        beside)
                .run()
                .assertSuccess();

        result.assertErrContains("1 file changed in " + other, "1 file changed in " + clone);
        assertThat(sv("policy", "--with", other).output())
                .containsPattern(other + " +a project +--with")
                .containsPattern(clone + " .*config.toml:1");
        for (Path folder : List.of(project, other, clone)) {
            user.sv("undo", "--yes").in(folder).output();
        }
        assertThat(List.of(project, other)).allMatch(folder -> Files.exists(folder.resolve("file")));
        assertThat(clone).isEmptyDirectory();
    }

    @Test
    void whatCannotBeAddedIsRefused() {
        sv("shell", "--with", user.folderIn(user.home())).run().assertRefused("--with", "neither a project");
        sv("shell", "--with", other.resolve(".git")).run().assertRefused("only a part of " + other);
        sv("shell", "--with", "missing").run().assertRefused("not a folder");
        sv("shell", "--with", "~").run().assertRefused("is your home");
        user.sv("shell", "--with", other).run().assertRefused("starts in none");
        inside("sv shell --with \"$1\"", other).run().assertRefused("on the host");
    }

    @Test
    void aShellInASubfolderHasASnapshotOfTheWholeProject() {
        onHost("git init -q inner");

        inside("rm ../file").in(project.resolve("inner")).run().assertSuccess().assertErrContains("1 file changed");

        sv("undo", "--yes").output();
        assertThat(project.resolve("file")).exists();
    }

    @Test
    void dotfilesAndCopiedFilesStillArrive() {
        Path dotfile = user.write(user.workspace().resolve("user/.bashrc"), "export GREETING=hello\n");
        Path note = user.write(user.home().resolve(Scratch.name()), "note\n");
        try {
            inside(
                            "echo $GREETING; cat \"$1\"; ! touch \"$1\" 2>/dev/null",
                            sv("cp", note).output())
                    .run()
                    .assertPrints("hello", "note");
        } finally {
            user.command("rm", dotfile).output();
        }
    }

    @Test
    void aSymlinkThatASessionMadeLeadsIntoNoProject() {
        Path link = user.workspace().resolve(Scratch.name());
        user.inside("ln -s \"$1\" \"$2\"", project, link).output();

        assertThat(readable(user.sv("shell", link), project)).isEmpty();
    }

    @Test
    void settingsApplyToOneProjectAndThePolicyNamesTheirLines() {
        settings("[projects.'~/%s']\nnetwork.allow = ['example.com']\nenv.set.WHO = 'app'"
                .formatted(user.home().relativize(project)));

        inside("echo $WHO").run().assertPrints("app");
        inside("echo \"[$WHO]\"").in(other).run().assertPrints("[]");
        assertThat(sv("policy").output())
                .containsPattern("example.com .*config.toml:2")
                .containsPattern("WHO .*config.toml:3");
    }

    @Test
    void aTableThatNamesNoProjectIsPointedOut() {
        onHost("mkdir part");
        settings("projects.'%s/part'.network.mode = 'offline'".formatted(project));

        inside("true").in(project.resolve("part")).run().assertSuccess().assertOneMessage("do not apply");
        assertThat(sv("doctor").output()).contains(project + "/part, which is no project");
        settings("projects.'~/gone/%s'.network.mode = 'offline'".formatted(project.getFileName()));
        inside("true").run().assertSuccess().assertOneMessage("do not apply");
        init(project).assertErrContains("does not exist");
    }

    @Test
    void withdrawingAProjectEndsOnlyItsSessions() {
        try (Running own = inside("echo ready; exec sleep 600").start().awaitOut("ready");
                Running others = inside("echo ready; cat").in(other).start().awaitOut("ready")) {
            assumeTrue(Machine.CURRENT.sharesOwnership(), "on a Mac every session of the vault ends");
            user.withSudo(sv("unshare", "."))
                    .assertSuccess()
                    .assertErrContains("ending 1 running session", "no longer a project");

            assertThat(own.finish().status()).isNotZero();
            others.finish().assertPrints("ready");
        }
        assertThat(sv("projects").output()).contains(other.toString()).doesNotContain(project.toString());
    }

    @Test
    void oneVariableEntersOneSessionAndPreferencesEnterAll() {
        String script = "echo \"$TOKEN,$NO_COLOR,$TERM_PROGRAM\"";
        UnaryOperator<Command> withVariables =
                command -> command.env("TOKEN", "hush").env("NO_COLOR", 1).env("TERM_PROGRAM", "ghostty");

        withVariables.apply(inside(script)).run().assertPrints(",1,ghostty");
        withVariables
                .apply(sv("--env", "TOKEN", "shell", "--", "sv", "shell", "--", "sh", "-c", script))
                .run()
                .assertPrints("hush,1,ghostty");
        assertThat(sv("policy", "--env", "TOKEN").env("TOKEN", "hush").output())
                .containsPattern("TOKEN .*--env")
                .doesNotContain("hush");
        sv("shell", "--env", "TOKEN").run().assertRefused("not set");
        sv("shell", "--env", "HOME").run().assertRefused("sets itself");
        assertThat(sv("shell", "--env", "TOKEN=hush")
                        .run()
                        .assertRefused("--env")
                        .err())
                .doesNotContain("hush");
        settings("keys.openai.env = 'TOKEN'");
        sv("shell", "--env", "TOKEN").env("TOKEN", "a-made-up-api-key").run().assertRefused("stay outside");
    }
}
