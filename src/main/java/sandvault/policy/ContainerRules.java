package sandvault.policy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What containers cost a policy. They need mount namespaces, from which a session can rename a path that only a mount keeps in
 * place. A tree that is mounted read-only as a whole stays so in every namespace.
 */
public final class ContainerRules {
    private static final String REASON = "a container could move a protected path in it aside";

    private ContainerRules() {}

    /** Makes each writable tree read-only that holds a path which has to stay in place. */
    public static Policy withProtectedTreesReadOnly(Policy policy, Allowance.Containers containers) {
        var rules = new ArrayList<Rule>();
        for (Rule rule : policy.rules()) {
            for (Path above : rule.source().staysInPlace() ? policy.writableAbove(rule) : List.<Path>of()) {
                Rule tree = policy.ruleFor(above);
                rules.add(new Rule(tree.path(), Access.READ, REASON, tree.source(), containers.source()));
            }
        }
        return policy.with(rules);
    }

    /** Whether the rule would allow writes in a session without containers. */
    public static boolean isReadOnlyForContainers(Rule rule) {
        return rule.reason().equals(REASON);
    }

    /** The rule of a path that has made the tree read-only. What git uses comes first, as a task is the remedy for that. */
    public static Rule causeOf(Rule tree, Policy policy) {
        List<Rule> within = policy.rules().stream()
                .filter(rule -> rule.source().staysInPlace() && rule.path().startsWith(tree.path()))
                .toList();
        return within.stream()
                .filter(rule -> rule.source().protectsGit())
                .findFirst()
                .orElse(within.getFirst());
    }

    /** Whether a session could hand one with containers a writable folder that holds a .git or a hidden secret. */
    public static boolean hasProtectedPathInWritableTree(Policy policy) {
        return policy.rules().stream()
                .anyMatch(rule -> (rule.source().protectsGit() || rule.source() == Source.SECRET)
                        && !policy.writableAbove(rule).isEmpty());
    }
}
