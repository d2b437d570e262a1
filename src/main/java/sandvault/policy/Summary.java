package sandvault.policy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;

/** A policy's rules in groups that read as one statement each: what is writable first, and what is hidden last. */
public final class Summary {
    private static final List<Access> ORDER = List.of(Access.WRITE, Access.READ, Access.PRIVATE, Access.NONE);
    private static final int MAX_LISTED = 2;

    /** Rules that differ in their paths alone. */
    public record Group(List<Rule> rules) {
        public List<String> paths() {
            return rules.stream().map(rule -> rule.path().toString()).toList();
        }

        public String brief() {
            if (rules.getFirst().path().getNameCount() == 0) {
                return "anything else";
            }
            return rules.size() <= MAX_LISTED
                    ? String.join(" and ", paths())
                    : paths().getFirst() + " and " + (rules.size() - 1) + " more";
        }
    }

    private Summary() {}

    public static List<Group> groups(Policy policy) {
        var groups = new LinkedHashMap<List<Object>, List<Rule>>();
        Comparator<Rule> order = Comparator.comparingInt((Rule rule) -> ORDER.indexOf(rule.access()))
                .thenComparing(rule -> rule.path().getNameCount() == 0)
                .thenComparing(Rule::source)
                .thenComparing(Rule::path);
        // A session's own sockets give access to no file, and their paths differ in every session.
        for (Rule rule : policy.rules().stream()
                .filter(rule -> rule.source() != Source.SESSION)
                .sorted(order)
                .toList()) {
            groups.computeIfAbsent(
                            List.of(rule.access(), rule.reason(), rule.source(), rule.origin()), _ -> new ArrayList<>())
                    .add(rule);
        }
        return groups.values().stream().map(Group::new).toList();
    }
}
