package sandvault.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.policy.Glob;

/**
 * An entry of either list under {@code [secrets]}.
 *
 * @param origin its file and line
 */
public record SecretPattern(Glob glob, boolean hides, String origin) {
    private static final int MAX_PATTERNS = 100;

    /** Reads one table, without its bases. The last pattern that matches decides, so those of {@code show} come last. */
    static List<SecretPattern> read(Section table, Selection selection) {
        table.allowing("hide", "show");
        var patterns = new ArrayList<SecretPattern>();
        for (String key : List.of("hide", "show")) {
            if (table.strings(key).size() > MAX_PATTERNS) {
                throw table.error(key, "has more than " + MAX_PATTERNS + " patterns");
            }
            for (String text : table.strings(key)) {
                var glob = new Glob(
                        text.startsWith("~/")
                                ? Glob.escaped(selection.resolver().apply(selection.home())) + text.substring(1)
                                : text);
                Optional<String> fault = glob.fault();
                if (fault.isPresent()) {
                    throw table.error(key, "holds \"" + text + "\", which " + fault.get());
                }
                patterns.add(new SecretPattern(glob, key.equals("hide"), table.origin(key)));
            }
        }
        return patterns;
    }
}
