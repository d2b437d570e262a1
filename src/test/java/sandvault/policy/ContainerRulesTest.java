package sandvault.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainerRulesTest {
    private static final Allowance.Containers CONTAINERS = new Allowance.Containers("--containers");
    private static final Rule APP = new Rule(Path.of("/code/app"), Access.WRITE, "", Source.PROJECT);
    private static final Rule NOTES = new Rule(Path.of("/code/notes"), Access.WRITE, "", Source.SHARE);
    private static final Rule GIT = new Rule(Path.of("/code/app/.git"), Access.READ, "", Source.SHARE_GIT);
    private static final Rule SECRET = new Rule(Path.of("/code/app/.env"), Access.NONE, "", Source.SECRET);

    @ParameterizedTest
    @CsvSource({"SHARE_GIT, READ", "SHARE_GIT_INPUT, READ", "SECRET, NONE", "HOST_SOCKET, NONE"})
    void aTreeWithAPathThatHasToStayInPlaceBecomesReadOnlyAsAWhole(Source source, Access access) {
        var inner = new Rule(Path.of("/code/app/deep/down"), access, "", source);

        Policy policy = withContainers(APP, NOTES, inner);

        Rule tree = policy.ruleFor(Path.of("/code/app/src"));
        assertThat(tree.access()).isEqualTo(Access.READ);
        assertThat(tree.origin()).isEqualTo("--containers");
        assertThat(ContainerRules.causeOf(tree, policy)).isEqualTo(inner);
        assertThat(policy.ruleFor(inner.path())).isEqualTo(inner);
        assertThat(policy.ruleFor(NOTES.path())).isEqualTo(NOTES);
    }

    @Test
    void soDoesEachWritableTreeAroundIt() {
        Policy policy = withContainers(new Rule(Path.of("/code"), Access.WRITE, "", Source.SHARE), APP, GIT);

        assertThat(policy.writableAbove(GIT)).isEmpty();
        assertThat(policy.ruleFor(Path.of("/code/other")).access()).isEqualTo(Access.READ);
    }

    @Test
    void gitIsNamedAsTheCauseBeforeASecret() {
        Policy policy = withContainers(APP, SECRET, GIT);

        assertThat(ContainerRules.causeOf(policy.ruleFor(APP.path()), policy)).isEqualTo(GIT);
    }

    @Test
    void onlyASessionThatCanWriteAroundAProtectedPathHasSomethingToHandOver() {
        assertThat(ContainerRules.hasProtectedPathInWritableTree(new Policy(List.of(APP, GIT), true)))
                .isTrue();
        assertThat(ContainerRules.hasProtectedPathInWritableTree(new Policy(List.of(APP, SECRET), true)))
                .isTrue();
        assertThat(ContainerRules.hasProtectedPathInWritableTree(new Policy(List.of(NOTES, GIT), true)))
                .isFalse();
        assertThat(ContainerRules.hasProtectedPathInWritableTree(withContainers(APP, GIT, SECRET)))
                .isFalse();
    }

    private static Policy withContainers(Rule... rules) {
        return ContainerRules.withProtectedTreesReadOnly(new Policy(List.of(rules), true), CONTAINERS);
    }
}
