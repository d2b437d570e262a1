package sandvault.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sandvault.policy.Inherited;

/** The environment variables that a program starts with, in the order in which they were first set. */
public record Environment(Map<String, String> variables) {
    public static final Environment EMPTY = new Environment(Map.of());

    private static final String GIT_COUNT = "GIT_CONFIG_COUNT";

    /** Empty when unset. */
    public String get(String name) {
        return variables.getOrDefault(name, "");
    }

    public Environment with(String name, Object value) {
        return with(Map.of(name, value.toString()));
    }

    public Environment with(Map<String, String> more) {
        var all = new LinkedHashMap<>(variables);
        all.putAll(more);
        return new Environment(Collections.unmodifiableMap(all));
    }

    /** Sets an environment variable that a nested session gets too. */
    public Environment keeping(String name, Object value) {
        return with(name, value).with(SessionVariables.KEPT, (get(SessionVariables.KEPT) + " " + name).strip());
    }

    /** Adds to a list of options such as NODE_OPTIONS, for nested sessions too. */
    public Environment addingOptions(String name, String options) {
        return keeping(name, (get(name) + " " + options).strip());
    }

    /** Gives git one more setting, which counts for more than its files do. */
    public Environment withGitSetting(String key, Object value) {
        int count = get(GIT_COUNT).matches("\\d{1,4}") ? Integer.parseInt(get(GIT_COUNT)) : 0;
        Environment environment = this;
        // A nested session would number its own entries otherwise.
        for (String name : variables.keySet()) {
            if (name.matches("GIT_CONFIG_(KEY|VALUE)_\\d+")
                    && !environment.get(SessionVariables.KEPT).contains(name)) {
                environment = environment.keeping(name, get(name));
            }
        }
        return environment
                .keeping("GIT_CONFIG_KEY_" + count, key)
                .keeping("GIT_CONFIG_VALUE_" + count, value)
                .keeping(GIT_COUNT, count + 1);
    }

    /** For a service of the session's own, which a proxy could not reach. */
    public Environment bypassingProxyForLoopback() {
        if (Collections.disjoint(variables.keySet(), Inherited.PROXIES)) {
            return this;
        }
        String listed = variables.getOrDefault("no_proxy", get("NO_PROXY"));
        String hosts = (listed.isEmpty() ? "" : listed + ",") + "127.0.0.1,localhost";
        return keeping("no_proxy", hosts).keeping("NO_PROXY", hosts);
    }

    public List<String> namesHolding(String text) {
        return variables.keySet().stream()
                .filter(name -> get(name).contains(text))
                .toList();
    }

    public Environment without(List<String> names) {
        var rest = new LinkedHashMap<>(variables);
        rest.keySet().removeAll(names);
        return new Environment(Collections.unmodifiableMap(rest));
    }

    /** Each as NAME=VALUE. */
    public List<String> assignments() {
        var assignments = new ArrayList<String>();
        variables.forEach((name, value) -> assignments.add(name + "=" + value));
        return assignments;
    }
}
