package sandvault.e2e;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** An object of GitHub's GraphQL schema. Its fields have the schema's names, and a connection is a plain list. */
final class GitHubNode {
    /** A field that is computed from its arguments whenever it is read. */
    interface Resolver {
        Object resolve(Map<String, Object> arguments);
    }

    final String type;

    private final Map<String, Object> fields = new ConcurrentHashMap<>();

    GitHubNode(String type) {
        this.type = type;
    }

    /** Null leaves the field alone, as an input that was left out does. */
    GitHubNode set(String field, Object value) {
        if (value != null) {
            fields.put(field, value instanceof Collection<?> items ? new CopyOnWriteArrayList<>(items) : value);
        }
        return this;
    }

    GitHubNode compute(String field, Resolver resolver) {
        return set(field, resolver);
    }

    Object get(String field, Map<String, Object> arguments) {
        Object value = fields.get(field);
        return value instanceof Resolver resolver ? resolver.resolve(arguments) : value;
    }

    Object get(String field) {
        return get(field, Map.of());
    }

    String id() {
        return text("id");
    }

    String text(String field) {
        return String.valueOf(get(field));
    }

    boolean is(String field, Object value) {
        return value.equals(get(field));
    }

    GitHubNode node(String field) {
        return (GitHubNode) get(field);
    }

    /** The list itself, so a change to it changes the field. */
    @SuppressWarnings("unchecked") // The schema says which fields are connections.
    List<GitHubNode> nodes(String field) {
        return (List<GitHubNode>) fields.computeIfAbsent(field, _ -> new CopyOnWriteArrayList<>());
    }

    @Override
    public String toString() {
        return type + " " + id();
    }
}
