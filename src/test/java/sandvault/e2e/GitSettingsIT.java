package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The user's git settings for a repository apply inside, without their credentials and commands. */
@EndToEnd
class GitSettingsIT extends WithPrivateGit {
    private static final String SHOW =
            "git var GIT_AUTHOR_IDENT | cut -d'>' -f1; echo >notes.swp; git status --short; git config core.autocrlf; ! git config --get-regexp '^(credential.helper|alias.x|user.signingkey|core.editor)'";

    private final Path work = user.write(
            project.resolveSibling("work"), """
            [user]
            email = test@work.example
            signingKey = made-up
            [core]
            excludesFile = %s
            autocrlf = input
            editor = false
            [credential]
            helper = store
            [alias]
            x = !true
            """.formatted(user.write(project.resolveSibling("ignore"), "*.swp\n")));

    @BeforeEach
    void includeForThisFolder() {
        host("git config --global \"includeIf.gitdir:$1/.path\" \"$2\"", project.getParent(), work);
    }

    @ParameterizedTest
    @ValueSource(strings = {"project", "share", "clone"})
    void theyApplyInThatRepositoryAloneAndFollowAChange(String way) {
        if (way.equals("project")) {
            init(project);
        } else if (way.equals("share")) {
            share();
        }
        Function<String, Command> start =
                script -> way.equals("clone") ? git.cloneAndRun(script, project) : inside(script);

        assertThat(start.apply(SHOW).output()).isEqualTo("Test <test@work.example\ninput");
        host("git config --file \"$1\" user.email new@work.example", work);

        assertThat(start.apply(
                                "git config user.email; sv shell -- git config user.email; git init -q $TMPDIR/t; git -C $TMPDIR/t config user.email")
                        .output()
                        .lines())
                .containsExactly("new@work.example", "new@work.example", "test@example.com");
    }

    @Test
    void anIdentityInTheDotfilesGivesWayOnlyToAnAddressForTheRepository() {
        Path other = git.repository();
        Path dotfile = user.write(
                user.workspace().resolve("user/.gitconfig"), "[user]\nname = Agent\nemail = agent@example.com\n");
        try {
            assertThat(git.cloneAndRun("git config user.email", other).output()).isEqualTo("agent@example.com");
            assertThat(git.cloneAndRun("git config user.email", project).output())
                    .isEqualTo("test@work.example");
        } finally {
            user.command("rm", dotfile).output();
            user.inside("rm ~/.gitconfig").output();
        }
    }

    @Test
    void anIgnoreFileThatASessionLinksToASecretIsNotHandedIn() {
        Path secret = user.write(project.resolveSibling("secret"), "canary\n");
        host("git config core.excludesFile \"$PWD/local-ignore\"");
        init(project);
        session("ln -s \"$1\" local-ignore", secret);
        host("commit a");

        session("cat \"$(dirname \"$(git config include.path)\")\"/* | grep -c 'canary\\|work.example'")
                .assertOut("1\n");
    }

    @ParameterizedTest
    @CsvSource({"commit a; commit b, a b", "commit a; git merge -q -m merge colleague, a merge"})
    void aUserWhoSignsIsToldHowToSignTheAgentsCommitsAlone(String work, String signed) {
        host("git switch -qc colleague; commit theirs; git switch -q main");
        signCommits();
        init(project);

        runAsTold(session(work).assertErrContains("these are unsigned").err(), "To sign those of main: ");

        assertThat(signedCommits()).isEqualTo(signed);
    }

    @Test
    void aTaskWhoseCommitsTheUserHasSignedCountsAsMerged() {
        signCommits();
        sv("shell", "--task", "fix", "--", "sh", "-c", COMMIT + "commit a").output();
        String told = sv("pull", "--task", "fix").run().err();
        host("git merge -q sandvault-fix/sv/fix");

        runAsTold(told, "merged sandvault-fix/sv/fix: ");

        assertThat(signedCommits()).isEqualTo("a");
        sv("tasks", "remove", "fix").run().assertSuccess();
    }

    private void signCommits() {
        host(
                "ssh-keygen -q -t ed25519 -N '' -f ../key; git config gpg.format ssh; git config user.signingKey \"$PWD/../key\"; git config commit.gpgSign true");
    }

    private String signedCommits() {
        return host(
                "echo $(for id in $(git rev-list --reverse --topo-order main); do ! git cat-file commit $id | grep -q ^gpgsig || git log -1 --format=%s $id; done)");
    }
}
