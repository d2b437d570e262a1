package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An undo takes a session's commits back with its files. */
@EndToEnd
class PrivateGitUndoIT extends WithPrivateGit {
    private static final String STATE = "git status --short --branch; git for-each-ref; git diff --cached";

    @BeforeEach
    void makeProject() {
        init(project);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "commit a",
                "git commit -qm staged",
                "commit a; git switch -qc new; commit b",
                "git commit -q --amend -m other",
                "git switch -q --detach; commit a"
            })
    void theRepositoryIsAsBeforeOnBothSidesAndARedoBringsAllBack(String work) {
        host("echo mine >>file; git add file");
        String before = host(STATE);
        session(work);
        String after = host("git rev-parse HEAD; git for-each-ref");

        assertThat(sv("undo", "--yes").output())
                .containsPattern("(?m)^git +\\S+ (goes|is deleted)")
                .doesNotContain(".git/");
        assertThat(host(STATE)).isEqualTo(before);
        sv("shell", "--no-snapshot", "--", "sh", "-c", STATE)
                .run()
                .assertPrints(before.lines().toArray());
        sv("undo", "--yes", lastUndo()).output();

        assertThat(host("git rev-parse HEAD; git for-each-ref")).isEqualTo(after);
    }

    @Test
    void commitsThatAPullBroughtGoBackToo() {
        try (Running running = openSession("commit a", "commit b")) {
            sv("pull").output();
            running.finish().assertSuccess();
        }

        assertThat(sv("undo", "--yes", "--json").output()).contains("refs/heads/main");

        assertThat(log("main")).isEqualTo("first");
        assertThat(status()).isEqualTo("## main");
    }

    @Test
    @LinuxOnly("only there does a session end with its supervisor at once")
    void theCommitsOfACrashedSessionDoNotArriveAfterItsUndo() {
        try (Running running = openSession("commit a; echo b >b; git add b", "")) {
            crash(running);
        }

        sv("undo", "--yes").output();

        session("git log --format=%s; git status --short").assertPrints("first");
        assertThat(log("main")).isEqualTo("first");
    }

    @Test
    void aCommitOfTheUsersNeverLeavesItsBranch() {
        session("git switch -qc new; commit a");
        host("commit mine");

        assertThat(sv("undo", "--yes").output()).contains("new keeps commits of the session");

        assertThat(log("HEAD")).isEqualTo("mine a first");
        assertThat(status()).isEqualTo("## new\n D a");
    }

    @Test
    @LinuxOnly("chattr keeps a file from the undo")
    void finishingAnUndoDoesNotBringTheCommitsBack() {
        session("commit a");
        Command.of("chattr", "+i", project.resolve("a")).output();
        try {
            sv("undo", "--yes").run().assertStatus(1).assertErrContains("not complete");
        } finally {
            Command.of("chattr", "-i", project.resolve("a")).output();
        }

        sv("undo", "--yes").output();

        assertThat(log("main")).isEqualTo("first");
        assertThat(status()).isEqualTo("## main");
    }

    @Test
    void whatAnotherSessionCommittedBeforeThisOneStartedStays() {
        try (Running running = openSession("commit earlier", "")) {
            String told = session("commit a").err();
            running.finish().assertSuccess();

            sv("undo", "--yes", told.replaceFirst("(?s).*`sv undo (\\w+)`.*", "$1"))
                    .output();
        }
        assertThat(log("main")).isEqualTo("earlier first");
    }

    @Test
    void aRedoSaysIfGitHasPrunedTheCommits() {
        session("commit a");
        sv("undo", "--yes").output();
        host("git reflog expire --expire=now --all; git gc -q --prune=now");

        assertThat(sv("undo", "--yes").output()).contains("git has pruned that commit");
        assertThat(status()).isEqualTo("## main\n?? a");
    }

    @Test
    void anUndoOfSomePathsLeavesTheCommits() {
        session("commit a");

        sv("undo", "--yes", "--", "a").output();

        assertThat(status()).isEqualTo("## main\n D a");
    }

    private String lastUndo() {
        return sv("log")
                .output()
                .lines()
                .filter(line -> line.contains(" undo "))
                .findFirst()
                .orElseThrow()
                .split(" ", 2)[0];
    }
}
