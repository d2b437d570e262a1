package sandvault.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The project is a linked worktree of the repository beside it. */
class LinkedRepositoryTest {
    private static final String COMMIT = "echo new >file; git commit -qam agents";

    @AutoClose
    private final Playground play = new Playground();

    LinkedRepositoryTest() throws IOException {
        play.sh(
                "git init -q -b main ../main; cd ../main; echo old >file; git add .; git commit -qm first; git worktree add -q -b task/a ../project");
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "git pack-refs --all", "git checkout -q --detach"})
    void theSessionsCommitGoesBackAndComesAgain(String setUp) throws IOException {
        play.sh(setUp);
        String session = play.session(
                COMMIT + "; git -C ../main branch task/other; git -C ../main commit -q --allow-empty -m users");

        assertThat(play.lines(session)).containsExactly("changed .git/", "changed file");
        String undo = play.undo(session);
        assertThat(
                        play.sh(
                                "git status --short; git log --format=%s; git log -1 --format=%s main; git rev-parse --abbrev-ref task/other"))
                .isEqualTo("first\nusers\ntask/other");
        play.undo(undo);
        assertThat(play.sh("git status --short; git log --format=%s")).isEqualTo("agents\nfirst");
    }

    @Test
    void refreshingTheIndexIsNoChange() throws IOException {
        assertThat(play.lines(play.session("sleep 0.01; touch file; git status")))
                .isEmpty();
    }

    @Test
    void theRepositoryOfASubmoduleGoesBackAsAWhole() throws IOException {
        play.sh("rm .git; git init -q --separate-git-dir ../apart; git add .; git commit -qm first");

        play.undo(play.session(COMMIT + "; git tag made"));

        assertThat(play.sh("git status --short; git tag; git log --format=%s")).isEqualTo("first");
    }

    @ParameterizedTest
    @CsvSource({"git pack-refs --all, git pack-refs --all", "true, rm -rf ../main"})
    void whatCannotGoBackIsSaid(String before, String after) throws IOException {
        play.sh(before);

        Playground.Outcome undo = play.undoAround(() -> {}, play.session(COMMIT + "; " + after));

        assertThat(undo.plan().gaps().repository()).isTrue();
        assertThat(undo.left()).isEmpty();
        assertThat(play.sh("cat file")).isEqualTo("old");
    }

    @Test
    void pointersLeadOnlyWhereTheSessionCanWrite() throws IOException {
        assertThat(LinkedRepository.of(play.project, _ -> false)).isEmpty();

        play.sh("echo 'ref: refs/heads/../../../../outside' >../main/.git/worktrees/project/HEAD");
        assertThat(LinkedRepository.of(play.project, _ -> true).orElseThrow().parts())
                .containsExactly("worktrees/project");

        play.sh("echo 'gitdir: ..' >.git");
        assertThat(LinkedRepository.of(play.project, _ -> true)).isEmpty();
    }
}
