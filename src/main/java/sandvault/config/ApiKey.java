package sandvault.config;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.os.Image;
import sandvault.policy.Destination;

/**
 * A service whose API key stays on the host.
 *
 * @param upstream with no final slash
 * @param prefix the text before the API key in the header
 * @param keyVariable the environment variable that holds the placeholder inside
 * @param urlVariable the environment variable that holds the gateway's URL inside
 * @param origin the file and line that set it up
 * @param subscription present if the secret is that subscription's token
 */
public record ApiKey(
        String name,
        URI upstream,
        String header,
        String prefix,
        String keyVariable,
        String urlVariable,
        From from,
        String origin,
        Optional<Subscription> subscription) {
    public static final String NAMES = "up to 40 lower-case letters, digits, - and _";

    /** Starts a subscription's {@link #label}. No API key can have such a name. */
    public static final String SUBSCRIPTION = "subscription:";

    private static final String STORED = "sv key set";

    public sealed interface From {
        record Variable(String name) implements From {}

        record Command(List<String> words) implements From {}

        record Stored() implements From {}
    }

    public static boolean isName(String text) {
        return text.matches("[a-z0-9][a-z0-9_-]{0,39}");
    }

    /** Returns the built-in services among the names. Those need no table in the settings. */
    public static List<ApiKey> builtIn(Collection<String> names, Image image) throws IOException {
        var keys = new ArrayList<ApiKey>();
        if (!names.isEmpty()) {
            Section presets = presets(image);
            for (String name : names) {
                if (presets.keys().contains(name)) {
                    keys.add(read(name, presets.section(name), STORED));
                }
            }
        }
        return keys;
    }

    /** Returns a subscription that needs no table in the settings, unless a table already has one of its variables. */
    public static Optional<ApiKey> builtIn(Subscription subscription, List<ApiKey> defined) {
        List<String> variables = List.of(subscription.keyVariable, subscription.urlVariable);
        return defined.stream()
                        .anyMatch(key -> variables.contains(key.keyVariable) || variables.contains(key.urlVariable))
                ? Optional.empty()
                : Optional.of(of(subscription, URI.create(subscription.upstream), new From.Stored(), STORED));
    }

    static List<ApiKey> defined(Section table, Image image) throws IOException {
        var keys = new ArrayList<ApiKey>();
        var variables = new HashSet<String>();
        for (String name : table.keys()) {
            if (!isName(name)) {
                throw table.error(name, "needs another name: " + NAMES);
            }
            Section own = table.section(name)
                    .allowing("upstream", "header", "prefix", "key_variable", "url_variable", "env", "command");
            // A table that describes a service is the user's own, whatever its name.
            Optional<Subscription> subscription = Subscription.named(name)
                    .filter(_ -> Stream.of("header", "prefix", "key_variable", "url_variable")
                            .noneMatch(own::sets));
            ApiKey key = subscription.isPresent()
                    ? of(subscription.get(), upstream(own, subscription.get().upstream), from(own), table.origin(name))
                    : service(table, name, own, presets(image));
            if (!variables.add(key.keyVariable()) || !variables.add(key.urlVariable())) {
                throw table.error(name, "needs a key_variable and a url_variable that nothing else has");
            }
            keys.add(key);
        }
        return keys;
    }

    private static ApiKey service(Section table, String name, Section own, Section presets) {
        Section all = own.over(presets.section(name));
        for (String needed : List.of("upstream", "key_variable", "url_variable")) {
            if (all.string(needed).isEmpty()) {
                throw table.error(name, "needs " + needed + ", as it is none of " + String.join(", ", presets.keys()));
            }
        }
        return read(name, all, table.origin(name));
    }

    private static ApiKey of(Subscription subscription, URI upstream, From from, String origin) {
        return new ApiKey(
                subscription.keyName(),
                upstream,
                "Authorization",
                "Bearer ",
                subscription.keyVariable,
                subscription.urlVariable,
                from,
                origin,
                Optional.of(subscription));
    }

    /** The name by which a session and an agent's {@code with_key} know it. */
    public String label() {
        return subscription.isPresent() ? SUBSCRIPTION + name : name;
    }

    public ApiKey at(URI otherUpstream) {
        return new ApiKey(name, otherUpstream, header, prefix, keyVariable, urlVariable, from, origin, subscription);
    }

    /** The host's environment variables that may hold the real API key. */
    public List<String> secretVariables() {
        return from instanceof From.Variable(String source) ? List.of(keyVariable, source) : List.of(keyVariable);
    }

    public Destination destination() {
        return destination(upstream).orElseThrow();
    }

    public boolean usesTls() {
        return "https".equals(upstream.getScheme());
    }

    private static ApiKey read(String name, Section key, String origin) {
        String header = key.string("header", text -> text.matches("[A-Za-z][\\w-]*"), "a header's name")
                .orElse("Authorization");
        return new ApiKey(
                name,
                upstream(key, key.lowest().string("upstream").orElse("")),
                header,
                key.string("prefix", text -> text.matches("[ -~]*"), "printable ASCII")
                        .orElse(header.equalsIgnoreCase("Authorization") ? "Bearer " : ""),
                Variables.name(key, "key_variable").orElseThrow(),
                Variables.name(key, "url_variable").orElseThrow(),
                from(key),
                origin,
                Optional.empty());
    }

    static From from(Section key) {
        // A vault's own source replaces the one for all vaults.
        Section nearest = key.nearestWith("env", "command");
        if (nearest.sets("env") && nearest.sets("command")) {
            throw nearest.error("command", "and env contradict each other");
        }
        if (nearest.sets("command")) {
            return new From.Command(nearest.command("command", "[\"pass\", \"show\", \"key\"]"));
        }
        return Variables.name(nearest, "env").<From>map(From.Variable::new).orElse(new From.Stored());
    }

    private static URI upstream(Section key, String usual) {
        String expected = "an http or https address with no user, query or fragment";
        String text = key.string("upstream", given -> given.matches("https?://[^/?#@]+(/[^?#]*)?"), expected)
                .orElse(usual);
        try {
            URI address = new URI(text.replaceFirst("/+$", ""));
            if (destination(address).isEmpty()) {
                throw key.error("upstream", "must be " + expected);
            }
            // A bare host gets the path that the service's clients expect in a base address.
            String usualPath = new URI(usual).getRawPath();
            return new URI(address.toASCIIString()
                    + (address.getRawPath().isEmpty() ? usualPath.replaceFirst("/+$", "") : ""));
        } catch (URISyntaxException e) {
            throw key.error("upstream", "must be " + expected);
        }
    }

    private static Optional<Destination> destination(URI address) {
        return Destination.parse(
                String.valueOf(address.getRawAuthority()), "https".equals(address.getScheme()) ? 443 : 80);
    }

    private static Section presets(Image image) throws IOException {
        return TomlFile.read(image.network("keys.toml"));
    }
}
