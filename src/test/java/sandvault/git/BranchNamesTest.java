package sandvault.git;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BranchNamesTest {
    private final BranchNames names = new BranchNames(Set.of(
            "refs/heads/main",
            "refs/heads/caf\u00e9",
            "refs/heads/fix/one",
            "refs/tags/v1",
            "refs/remotes/fork/main",
            "refs/remotes/sandvault/main"));

    @ParameterizedTest
    @ValueSource(strings = {"feature", "fix/two", "mainline", "v1.1", "worktree-x", "\u65e5\u672c", "add", "overhead"})
    void ordinaryNamesAreFree(String name) {
        assertThat(names.isFreeForSession(name)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Main",
                "main/x",
                "fix",
                "cafe\u0301",
                "v1",
                "fork",
                "fork/other",
                "origin/main",
                "HEAD",
                "FETCH_HEAD",
                "deadbeef",
                "stash",
                "refs/heads/x",
                "sandvault/x",
                "-f",
                "$(id)",
                "a\u2028b",
                "a\u202eb",
                "a\ufffd"
            })
    void namesThatCouldBeMistakenAreNot(String name) {
        assertThat(names.isFreeForSession(name)).isFalse();
    }

    @Test
    void aWaitingBranchAvoidsTheBranchOfAClone() {
        assertThat(names.isFree(names.waitingName("main", 1))).isFalse();
        assertThat(names.isFree(names.waitingName("main", 2))).isTrue();
    }

    @Test
    void gitAcceptsEveryNameThatIsGivenOut() throws IOException {
        var random = new Random(1);
        List<String> parts = List.of("a", "b", "/", ".", "@", "{", "-", ".lock", " ", "\\", "*", "\u00e9");
        int free = 0;
        for (int i = 0; i < 200; i++) {
            String name = random.ints(1 + random.nextInt(4), 0, parts.size())
                    .mapToObj(parts::get)
                    .collect(Collectors.joining());
            var git = new RealGit(Path.of("/"));
            assertThat(git.succeeds("check-ref-format", names.waitingName(name, 1)))
                    .as(name)
                    .isTrue();
            if (names.isFreeForSession(name)) {
                assertThat(git.succeeds("check-ref-format", Refs.BRANCHES + name))
                        .as(name)
                        .isTrue();
                free++;
            }
        }
        assertThat(free).isGreaterThan(10);
    }
}
