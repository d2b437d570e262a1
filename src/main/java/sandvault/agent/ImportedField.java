package sandvault.agent;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An entry of {@code import} of the form FILE#FIELD: one table of a file that is not imported whole, such as the MCP servers in
 * a file that also holds a login.
 *
 * @param path the names that lead to the table, of which * stands for any
 */
record ImportedField(String file, List<String> path) {
    static Optional<ImportedField> parse(String entry) {
        String[] fileAndField = entry.split("#", 2);
        return fileAndField.length == 2 && DataFile.isOne(Path.of(fileAndField[0]))
                ? Optional.of(new ImportedField(fileAndField[0], List.of(fileAndField[1].split("\\.", -1))))
                : Optional.empty();
    }

    /** The tree with nothing but this table, and the tables above it. Empty if it has no entries. */
    Map<String, Object> of(Map<?, ?> tree) {
        return select(tree, path);
    }

    /** The tree with the entries of the imported table, each in the place of any that has its name. */
    Map<String, Object> into(Map<?, ?> tree, Map<?, ?> imported) {
        return merge(tree, imported, path.size());
    }

    private static Map<String, Object> select(Map<?, ?> tree, List<String> path) {
        var selected = new LinkedHashMap<String, Object>();
        tree.forEach((key, value) -> {
            if (path.isEmpty()) {
                selected.put(String.valueOf(key), value);
            } else if (value instanceof Map<?, ?> table
                    && (path.getFirst().equals("*") || path.getFirst().equals(key))) {
                Map<String, Object> below = select(table, path.subList(1, path.size()));
                if (!below.isEmpty()) {
                    selected.put(String.valueOf(key), below);
                }
            }
        });
        return selected;
    }

    private static Map<String, Object> merge(Map<?, ?> tree, Map<?, ?> imported, int depth) {
        var merged = new LinkedHashMap<String, Object>();
        tree.forEach((key, value) -> merged.put(String.valueOf(key), value));
        imported.forEach((key, value) -> merged.put(
                String.valueOf(key),
                depth > 0 && tree.get(key) instanceof Map<?, ?> own && value instanceof Map<?, ?> more
                        ? merge(own, more, depth - 1)
                        : value));
        return merged;
    }
}
