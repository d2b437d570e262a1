package sandvault.agent;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.os.Json;

/** Fills the {@code {name}} and {@code {$VARIABLE}} of a definition. What it puts in is never read again. */
record Placeholders(Map<String, String> values, Map<String, String> variables) {
    /** How many characters of a value {@code :last20} keeps. */
    static final int ENDING = 20;

    private static final Pattern PLACEHOLDER =
            Pattern.compile("\\{(notes|notes_file|notes_folder|project|version|\\$\\w+)(:json|:last20|:or=\\w+)?}");

    private static final String OTHERWISE = ":or=";

    static boolean appearIn(Object value) {
        return PLACEHOLDER.matcher(value.toString()).find();
    }

    /** The placeholders in a part of a definition, each as its name and its form, which may be empty. */
    static List<Map.Entry<String, String>> in(Object value) {
        return PLACEHOLDER
                .matcher(value.toString())
                .results()
                .map(match -> Map.entry(match.group(1), Objects.requireNonNullElse(match.group(2), "")))
                .toList();
    }

    Placeholders with(String name, Object value) {
        var more = new HashMap<>(values);
        more.put(name, value.toString());
        return new Placeholders(more, variables);
    }

    String fill(String template) {
        return PLACEHOLDER.matcher(template).replaceAll(match -> {
            String name = match.group(1);
            String value = name.startsWith("$")
                    ? variables.getOrDefault(name.substring(1), "")
                    : values.getOrDefault(name, match.group());
            String form = Objects.requireNonNullElse(match.group(2), "");
            return Matcher.quoteReplacement(
                    switch (form) {
                        case ":json" -> Json.line(value);
                        case ":last20" -> last20(value);
                        default ->
                            value.isEmpty() && form.startsWith(OTHERWISE) ? form.substring(OTHERWISE.length()) : value;
                    });
        });
    }

    static String last20(String value) {
        return value.substring(Math.max(0, value.length() - ENDING));
    }

    /** Fills the names of the tree too. */
    Map<String, Object> fill(Map<?, ?> tree) {
        var filled = new LinkedHashMap<String, Object>();
        tree.forEach((key, value) -> filled.put(fill(String.valueOf(key)), fillAny(Objects.requireNonNull(value))));
        return filled;
    }

    private Object fillAny(Object value) {
        return switch (value) {
            case String text -> fill(text);
            case Map<?, ?> map -> fill(map);
            case List<?> list -> list.stream().map(this::fillAny).toList();
            default -> value;
        };
    }
}
