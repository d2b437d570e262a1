package sandvault.os;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.jr.ob.JSON;

/** JSON as plain maps and lists. An ordinary launch never loads this class. */
public final class Json {
    private static final JSON STRICT = builder(new JsonFactory()).build();

    private Json() {}

    /** Empty unless the text is one object. */
    public static Optional<Map<String, Object>> read(String text) {
        return read(STRICT, text);
    }

    /** For text that a session chose. A long list of tiny objects would take a hundred times its size in memory. */
    public static Optional<Map<String, Object>> readWithin(int maxTokens, String text) {
        var factory = JsonFactory.builder()
                .streamReadConstraints(
                        StreamReadConstraints.builder().maxTokenCount(maxTokens).build())
                .build();
        return read(builder(factory).build(), text);
    }

    /** Parses JSON, allowing the comments and trailing commas that some programs accept in their configuration. */
    public static Optional<Map<String, Object>> readCommented(String text) {
        var factory = JsonFactory.builder()
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
                .build();
        return read(
                JSON.builder(factory).disable(JSON.Feature.USE_DEFERRED_MAPS).build(), text);
    }

    /** Builds an object from alternating names and values, keeping their order. */
    public static Map<String, Object> object(Object... namesAndValues) {
        var object = new LinkedHashMap<String, Object>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            object.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return object;
    }

    public static String line(Object value) {
        return escaped(STRICT.asString(value));
    }

    public static String document(Object value) {
        return escaped(STRICT.with(JSON.Feature.PRETTY_PRINT_OUTPUT).asString(value)) + "\n";
    }

    private static JSON.Builder builder(JsonFactory factory) {
        return JSON.builder(factory)
                .enable(JSON.Feature.WRITE_NULL_PROPERTIES, JSON.Feature.USE_BIG_DECIMAL_FOR_FLOATS)
                .disable(JSON.Feature.USE_DEFERRED_MAPS);
    }

    /** JSON lets a string hold control characters such as U+009B unescaped, and a terminal would act on them. */
    private static String escaped(String json) {
        var text = new StringBuilder(json.length());
        json.chars().forEach(c -> text.append(Text.steersTerminal(c) ? "\\u%04X".formatted(c) : (char) c));
        return text.toString();
    }

    private static Optional<Map<String, Object>> read(JSON reader, String text) {
        try (var parser = reader.createParser(text)) {
            Map<String, Object> tree = reader.mapFrom(parser);
            return parser.nextToken() == null ? Optional.ofNullable(tree) : Optional.empty();
        } catch (JacksonException | NumberFormatException e) {
            return Optional.empty();
        }
    }
}
