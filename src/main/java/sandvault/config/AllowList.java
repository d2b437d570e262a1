package sandvault.config;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.policy.HostPattern;
import sandvault.policy.Network;

/** Turns what a user lists into grants. */
public record AllowList(Image image) {
    public static final int MAX_ENTRIES = 1000;

    /**
     * Parses the entries, expanding presets. For an invalid entry it passes the problem to {@code refusal} and throws
     * the result.
     */
    public List<Network.Grant> grants(
            List<String> entries, String reason, String source, Function<String, Failure> refusal) throws IOException {
        if (entries.size() > MAX_ENTRIES) {
            throw refusal.apply("has more than " + MAX_ENTRIES + " entries");
        }
        var grants = new ArrayList<Network.Grant>();
        var presets = new Presets(image);
        for (String entry : entries) {
            Optional<List<String>> hosts = isPreset(entry) ? presets.hosts(entry) : Optional.of(List.of(entry));
            if (hosts.isEmpty()) {
                throw refusal.apply("holds \"" + entry + "\", which is none of " + String.join(", ", presets.names()));
            }
            for (String host : hosts.get()) {
                HostPattern pattern = HostPattern.parse(host)
                        .orElseThrow(() -> refusal.apply("holds \"" + entry + "\", which is not " + expected(entry)));
                grants.add(new Network.Grant(pattern, isPreset(entry) ? Presets.reason(entry) : reason, source));
            }
        }
        return grants;
    }

    public static boolean isEntry(String text) {
        return isPreset(text) || HostPattern.parse(text).isPresent();
    }

    Network read(Section network) throws IOException {
        network.allowing("mode", "allow", "reach", "abstract_sockets", "forbid_open");
        return network.sets("abstract_sockets") && !network.isTrue("abstract_sockets")
                ? readMode(network).closingAbstractSockets(network.origin("abstract_sockets"))
                : readMode(network);
    }

    private Network readMode(Section network) throws IOException {
        List<Network.Grant> grants = grants(
                network.strings("allow"),
                "listed",
                network.origin("allow"),
                problem -> network.error("allow", problem));
        var ports = new ArrayList<Network.Port>();
        for (int number : network.ports("reach")) {
            ports.add(new Network.Port(number, Network.Use.REACH, network.origin("reach")));
        }
        var modes = new HashMap<String, Network.Mode>();
        Stream.of(Network.Mode.values()).forEach(mode -> modes.put(mode.toString(), mode));
        Optional<Network.Mode> mode = network.string(
                        "mode", modes::containsKey, "\"open\", \"allow-list\" or \"offline\"")
                .map(modes::get);
        if (mode.isPresent()) {
            return new Network(mode.get(), network.origin("mode"), grants, ports);
        }
        // An allow-list with no mode implies the allow-list mode.
        return network.sets("allow")
                ? new Network(Network.Mode.ALLOW_LIST, network.origin("allow"), grants, ports)
                : Network.OPEN.with(grants, ports);
    }

    private static boolean isPreset(String entry) {
        return entry.startsWith("@");
    }

    private static String expected(String entry) {
        if (entry.contains("://")) {
            return "a host. Leave out the scheme and the path";
        }
        return entry.chars().allMatch(c -> c < 128) ? HostPattern.FORMS : "ASCII. Give such a name in its xn-- form";
    }
}
