package sandvault.github;

import java.util.List;
import java.util.Map;
import java.util.Set;
import sandvault.os.Text;

/** What writes through REST and through GraphQL have in common. */
final class Edits {
    static final String ONLY_THESE = "a session can only open, edit and comment on pull requests and issues";

    /** An approval would let a pull request be merged. */
    private static final Set<String> REVIEW_EVENTS = Set.of("COMMENT", "REQUEST_CHANGES");

    private Edits() {}

    /** A field with no value changes nothing, and gh sends some of those. */
    static void checkFields(Map<?, ?> fields, Set<String> known) throws Denial {
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            Object value = field.getValue();
            if (value == null || value.equals(List.of())) {
                continue;
            }
            if (!known.contains(String.valueOf(field.getKey()))) {
                throw new Denial(
                        "a session cannot set the field " + Text.abridged(String.valueOf(field.getKey()), 100));
            }
            if ("event".equals(field.getKey()) && !(value instanceof String event && REVIEW_EVENTS.contains(event))) {
                throw new Denial(
                        "a session cannot approve a pull request. A review's event has to be COMMENT or REQUEST_CHANGES");
            }
        }
    }
}
