package sandvault.network;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import sandvault.config.AllowList;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.policy.Network;

/**
 * What {@code sv allow} and {@code sv init} have added to the settings' network.
 *
 * @param hosts entries of an allow-list, which may be presets
 */
public record Allowed(List<String> hosts, List<Integer> reach, List<Integer> publish) {
    public static final Allowed NOTHING = new Allowed(List.of(), List.of(), List.of());

    /** The source of its entries in a policy. */
    private static final String SOURCE = "sv allow";

    public static Allowed ofHosts(List<String> hosts) {
        return new Allowed(hosts, List.of(), List.of());
    }

    public boolean hasEntries() {
        return !hosts.isEmpty() || !reach.isEmpty() || !publish.isEmpty();
    }

    public Allowed plus(Allowed more) {
        var sum = new Allowed(union(hosts, more.hosts), union(reach, more.reach), union(publish, more.publish));
        if (sum.hosts.size() > AllowList.MAX_ENTRIES
                || Math.max(sum.reach.size(), sum.publish.size()) > Network.MAX_PORTS) {
            throw new Failure("`sv allow` keeps up to " + AllowList.MAX_ENTRIES + " hosts, and " + Network.MAX_PORTS
                    + " ports of each kind. Withdraw some with --remove.");
        }
        return sum;
    }

    public Allowed minus(Allowed others) {
        return new Allowed(
                without(hosts, others.hosts), without(reach, others.reach), without(publish, others.publish));
    }

    /** The entries, as they follow {@code sv allow}. */
    public List<String> words() {
        var words = new ArrayList<>(hosts);
        reach.forEach(port -> words.add("--reach " + port));
        publish.forEach(port -> words.add("--publish " + port));
        return words;
    }

    public Network addTo(Network base) throws IOException {
        var ports = new ArrayList<Network.Port>();
        for (int port : reach) {
            ports.add(new Network.Port(port, Network.Use.REACH, SOURCE));
        }
        for (int port : publish) {
            ports.add(new Network.Port(port, Network.Use.PUBLISH, SOURCE));
        }
        return withoutPortsIfOffline(base.with(
                new AllowList(Image.running())
                        .grants(
                                hosts,
                                "listed",
                                SOURCE,
                                problem -> new Failure("the list of `sv allow` " + problem + ".")),
                ports));
    }

    /** Whether {@code sv allow} has added it, and not a setting or an option. */
    public static boolean added(Network.Port port) {
        return port.source().equals(SOURCE);
    }

    /** Offline, the ports of the settings and the options are still open, and those of {@code sv allow} are not. */
    public static Network withoutPortsIfOffline(Network network) {
        return network.mode() != Network.Mode.OFFLINE
                ? network
                : new Network(
                        network.mode(),
                        network.source(),
                        network.grants(),
                        network.ports().stream().filter(port -> !added(port)).toList(),
                        network.abstractSocketsClosedBy());
    }

    private static <T> List<T> union(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    private static <T> List<T> without(List<T> items, List<T> others) {
        return items.stream().filter(item -> !others.contains(item)).toList();
    }
}
