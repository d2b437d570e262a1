package sandvault.agent;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds keys in an agent's settings, by their names and by the look of their values. It cannot find all. */
final class Secrets {
    private static final Pattern NAME = Pattern.compile(
            "(?i).*(api.?key|access.?key|private.?key|[_-]key$|token|secret|passw|credential|authorization|bearer|cookie|headers$|_pat$).*");
    /** Such a setting names a variable, and holds no key. */
    private static final Pattern NAMES_A_VARIABLE = Pattern.compile("(?i)env_key|.*env_var|env_http_headers");

    /** A number, or a variable that is filled in later. */
    private static final Pattern REFERENCE = Pattern.compile("\\d{0,9}|(Bearer )?(\\$\\{?\\w+}?|\\{env:\\w+})");

    private static final Pattern KEY = Pattern.compile(
            "\\b(sk-[\\w-]{32}|gh[pousr]_\\w{20}|(github_pat_|glpat-|xox[a-z]-)[\\w-]{20}|AKIA[A-Z0-9]{16}|AIza[\\w-]{30})|PRIVATE KEY-----");
    private static final Pattern VALUE = Pattern.compile(
            KEY + "|\\bsk-\\w|://[^/\\s:@]*:[^/\\s@]+@|(?i:[?&]\\w*(key|token|secret)=[^$&{])|Bearer [^${]");
    private static final Pattern SWITCH = Pattern.compile("(?is)(--)?[\\w-]*(api.?key|token|secret|password)(=.*)?");

    /** The variables and headers of an MCP server are mostly its credentials, under any name. */
    private static final Pattern SERVERS_VARIABLES =
            Pattern.compile("(?is)(.*\\.)?mcp(_?servers)?\\..*\\.(env|environment|headers|http_headers)\\.");
    /** A reference, a few short words, a path, or a URL with a short path and no query. */
    private static final Pattern PLAIN = Pattern.compile(
            REFERENCE
                    + "|(?i)[a-z]{1,12}([-_./][a-z0-9]{1,12}){0,3}|[~.]?(/[\\w.@ -]{1,24})+/?|https?://[\\w.:-]+(/[\\w.-]{1,16}){0,4}/?");

    private Secrets() {}

    /** For text of any kind, where only a whole key of a known shape tells. */
    static boolean appearIn(String text) {
        return KEY.matcher(text).find();
    }

    /** Adds the names of what it leaves out to the list. */
    static Map<String, Object> without(Map<?, ?> tree, String prefix, List<String> removed) {
        var kept = new LinkedHashMap<String, Object>();
        tree.forEach((key, value) -> {
            String name = String.valueOf(key);
            if (isSecret(name, value)
                    || (value instanceof String text
                            && SERVERS_VARIABLES.matcher(prefix).matches()
                            && !PLAIN.matcher(text).matches())) {
                removed.add(prefix + name);
            } else {
                kept.put(name, value == null ? value : cleaned(value, prefix + name + ".", removed));
            }
        });
        return kept;
    }

    private static Object cleaned(Object value, String prefix, List<String> removed) {
        return switch (value) {
            case Map<?, ?> map -> without(map, prefix, removed);
            case List<?> list ->
                list.stream()
                        .map(item -> item == null ? item : cleaned(item, prefix, removed))
                        .toList();
            default -> value;
        };
    }

    private static boolean isSecret(String name, @Nullable Object value) {
        boolean suspect =
                NAME.matcher(name).matches() && !NAMES_A_VARIABLE.matcher(name).matches();
        return switch (value) {
            case String text ->
                !REFERENCE.matcher(text).matches()
                        && (suspect || VALUE.matcher(text).find());
            case Map<?, ?> map ->
                suspect
                        && name.matches("(?i).*(headers|tokens|credentials|secrets)")
                        && map.values().stream().anyMatch(item -> isSecret("token", item));
            // A command line with a key in it is of no use without that key.
            case List<?> list ->
                list.stream()
                        .anyMatch(item -> item instanceof String text
                                && (isSecret(name, text)
                                        || ((text.startsWith("--") || text.contains("="))
                                                && SWITCH.matcher(text).matches())));
            case null, default -> false;
        };
    }
}
