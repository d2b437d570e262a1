package sandvault.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tomlj.MutableTomlTable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;
import sandvault.os.Failure;
import sandvault.os.Text;
import sandvault.policy.Destination;
import sandvault.policy.Network;

/**
 * A TOML table whose error messages all name the file and the line.
 *
 * @param base the table that supplies the TOML keys that this table lacks
 */
record Section(Path file, List<String> path, TomlTable table, Optional<Section> base) {
    private static final int MAX_SHOWN_NAME = 120;
    private static final int MAX_SHOWN_PROBLEM = 500;

    /**
     * The limit for one table or list. A shell's start-up time grows with the square of the number of its environment
     * variables.
     */
    private static final int MAX_ENTRIES = 2000;

    /** Linux refuses to start a program if one argument, or one environment variable with its name, reaches 128 KiB. */
    private static final int MAX_TEXT_BYTES = 130_000;

    private static final int MAX_NAME = 1000;

    /** Refuses a table, list, name or string that is past its limit, at any depth. */
    Section withinLimits() {
        for (String key : table.keySet()) {
            if (key.length() > MAX_NAME) {
                throw error(key, "has a name of more than " + MAX_NAME + " characters, which is the limit");
            }
            requireWithinLimits(key, table.get(List.of(key)));
        }
        return this;
    }

    private void requireWithinLimits(String key, @Nullable Object value) {
        if (value instanceof String text && text.getBytes(UTF_8).length > MAX_TEXT_BYTES) {
            throw error(
                    key,
                    "holds more than " + MAX_TEXT_BYTES
                            + " bytes, which is the limit for a string. Keep that in a file");
        }
        if ((value instanceof TomlTable inner && inner.size() > MAX_ENTRIES)
                || (value instanceof TomlArray list && list.size() > MAX_ENTRIES)) {
            throw error(key, "has more than " + MAX_ENTRIES + " entries, which is the limit for any table or list");
        }
        if (value instanceof TomlTable inner) {
            new Section(file, below(key), inner, Optional.empty()).withinLimits();
        } else if (value instanceof TomlArray list) {
            for (Object item : list.toList()) {
                requireWithinLimits(key, item);
            }
        }
    }

    Section over(Section other) {
        return new Section(
                file,
                path,
                table,
                Optional.of(base.map(below -> below.over(other)).orElse(other)));
    }

    /** Refuses every TOML key other than the known ones. */
    Section allowing(String... known) {
        for (String key : table.keySet()) {
            if (!Arrays.asList(known).contains(key)) {
                throw error(key, "is not a setting. The nearest is " + name(Spelling.nearest(key, List.of(known))));
            }
        }
        return this;
    }

    /** Whether this file has the TOML key, in this table or in one of its bases. */
    boolean sets(String key) {
        return table.contains(List.of(key))
                || base.filter(other -> other.file.equals(file) && other.sets(key))
                        .isPresent();
    }

    Section lowest() {
        return base.map(Section::lowest).orElse(this);
    }

    /**
     * Returns the first table, going from this one through its bases, that has one of the TOML keys. The result has no
     * base.
     */
    Section nearestWith(String... keys) {
        return base.isEmpty() || Stream.of(keys).anyMatch(key -> table.contains(List.of(key)))
                ? new Section(file, path, table, Optional.empty())
                : base.get().nearestWith(keys);
    }

    /** Returns this table without the bases that come from other files. */
    Section own() {
        return new Section(
                file, path, table, base.filter(other -> other.file.equals(file)).map(Section::own));
    }

    /** The file and line of a setting. */
    String origin(String key) {
        if (!table.contains(List.of(key)) && base.isPresent()) {
            return base.get().origin(key);
        }
        TomlPosition position = table.inputPositionOf(List.of(key));
        return file + (position == null ? "" : ":" + position.line());
    }

    /** Returns the table as plain maps, merged with its bases. */
    Map<String, Object> tree() {
        var tree = new LinkedHashMap<>(base.map(Section::tree).orElse(Map.of()));
        Tree.of(table)
                .forEach((key, value) ->
                        tree.put(key, value instanceof Map<?, ?> ? section(key).tree() : value));
        return tree;
    }

    Set<String> keys() {
        var keys = new LinkedHashSet<>(base.map(Section::keys).orElse(Set.of()));
        keys.addAll(table.keySet());
        return keys;
    }

    Optional<String> string(String key) {
        return value(key, String.class, "a string in quotes").map(text -> withoutNul(key, text));
    }

    Optional<String> string(String key, Predicate<String> valid, String expected) {
        Optional<String> text = string(key);
        if (text.isPresent() && !valid.test(text.get())) {
            throw error(key, "must be " + expected);
        }
        return text;
    }

    boolean isTrue(String key) {
        return value(key, Boolean.class, "true or false").orElse(false);
    }

    Optional<Long> number(String key) {
        return value(key, Long.class, "a whole number");
    }

    Optional<Long> number(String key, long lowest, long highest) {
        Optional<Long> number = number(key);
        if (number.isPresent() && (number.get() < lowest || number.get() > highest)) {
            throw error(key, "must be from " + lowest + " to " + highest);
        }
        return number;
    }

    /** A number that need not be whole. */
    Optional<Double> decimal(String key) {
        return value(key, Number.class, "a number").map(Number::doubleValue);
    }

    /** A program and its arguments, or an empty list if the setting is absent. */
    List<String> command(String key, String example) {
        List<String> words = strings(key);
        if (sets(key) && (words.isEmpty() || !words.getFirst().matches("[^/\\s]+|~?/.+"))) {
            throw error(key, "must start with a program's name, or a path that starts with / or ~/, as in " + example);
        }
        return words;
    }

    List<String> strings(String key) {
        var strings = new ArrayList<String>();
        for (String text : items(key, String.class, "a list of strings, as in [\"a\", \"b\"]")) {
            strings.add(withoutNul(key, text));
        }
        return List.copyOf(strings);
    }

    List<String> strings(String key, Predicate<String> valid, String expected) {
        List<String> strings = strings(key);
        for (String text : strings) {
            if (!valid.test(text)) {
                throw error(key, "holds \"" + text + "\", which is not " + expected);
            }
        }
        return strings;
    }

    List<Integer> ports(String key) {
        String expected = "a list of up to " + Network.MAX_PORTS + " ports from " + Network.LOWEST_PORT + " to "
                + Destination.MAX_PORT + ", as in [5432]";
        List<Long> numbers = items(key, Long.class, expected);
        if (numbers.size() > Network.MAX_PORTS
                || numbers.stream().anyMatch(number -> number < Network.LOWEST_PORT || number > Destination.MAX_PORT)) {
            throw error(key, "must be " + expected);
        }
        return numbers.stream().map(Long::intValue).toList();
    }

    /** Returns a nested table, which is empty if the file lacks it. */
    Section section(String key) {
        Optional<TomlTable> own =
                table.contains(List.of(key)) ? value(key, TomlTable.class, "a table") : Optional.empty();
        return new Section(
                file, below(key), own.orElseGet(MutableTomlTable::create), base.map(other -> other.section(key)));
    }

    List<Section> sections(String key) {
        var sections = new ArrayList<Section>();
        for (TomlTable item : items(key, TomlTable.class, "a list of tables, each headed [[" + name(key) + "]]")) {
            sections.add(new Section(file, below(key), item, Optional.empty()));
        }
        return sections;
    }

    Failure error(String key, String problem) {
        return new Failure(origin(key) + ": " + Text.abridged(name(key), MAX_SHOWN_NAME) + " "
                + Text.abridged(problem, MAX_SHOWN_PROBLEM) + ".");
    }

    private <T> List<T> items(String key, Class<T> type, String expected) {
        var items = new ArrayList<T>();
        for (Object item :
                value(key, TomlArray.class, expected).map(TomlArray::toList).orElse(List.of())) {
            if (!type.isInstance(item)) {
                throw error(key, "must be " + expected);
            }
            items.add(type.cast(item));
        }
        return items;
    }

    private <T> Optional<T> value(String key, Class<T> type, String expected) {
        Object value = table.get(List.of(key));
        if (value == null) {
            return base.flatMap(other -> other.value(key, type, expected));
        }
        if (!type.isInstance(value)) {
            throw error(key, "must be " + expected);
        }
        return Optional.of(type.cast(value));
    }

    private String withoutNul(String key, String text) {
        if (text.indexOf(0) >= 0) {
            throw error(key, "holds a NUL character, which no argument or environment variable can");
        }
        return text;
    }

    private List<String> below(String key) {
        var longer = new ArrayList<>(path);
        longer.add(key);
        return longer;
    }

    private String name(String key) {
        return Toml.joinKeyPath(below(key));
    }
}
