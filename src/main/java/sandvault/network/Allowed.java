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
 * @param restricts whether the network is an allow-list where the settings choose no mode
 * @param hosts entries of an allow-list, which may be presets
 */
public record Allowed(boolean restricts, List<String> hosts, List<Integer> reach, List<Integer> publish) {
    public static final Allowed NOTHING = new Allowed(false, List.of(), List.of(), List.of());

    /** The source of its entries in a policy. */
    public static final String SOURCE = "sv allow";

    /** The source of the mode that it chooses. */
    public static final String MODE_SOURCE = "sv init";

    public static Allowed ofHosts(List<String> hosts) {
        return new Allowed(false, hosts, List.of(), List.of());
    }

    public boolean hasEntries() {
        return !hosts.isEmpty() || !reach.isEmpty() || !publish.isEmpty();
    }

    public Allowed restricting(boolean on) {
        return new Allowed(on, hosts, reach, publish);
    }

    public Allowed plus(Allowed more) {
        var sum = new Allowed(
                restricts, union(hosts, more.hosts), union(reach, more.reach), union(publish, more.publish));
        if (sum.hosts.size() > AllowList.MAX_ENTRIES
                || Math.max(sum.reach.size(), sum.publish.size()) > Network.MAX_PORTS) {
            throw new Failure("`sv allow` keeps up to " + AllowList.MAX_ENTRIES + " hosts, and " + Network.MAX_PORTS
                    + " ports of each kind. Withdraw some with --remove.");
        }
        return sum;
    }

    public Allowed minus(Allowed others) {
        return new Allowed(
                restricts,
                without(hosts, others.hosts),
                without(reach, others.reach),
                without(publish, others.publish));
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
        Network network = base.with(
                new AllowList(Image.running())
                        .grants(
                                hosts,
                                "listed",
                                SOURCE,
                                problem -> new Failure("the list of `sv allow` " + problem + ".")),
                ports);
        return restricts && !base.hasChosenMode() ? network.with(Network.Mode.ALLOW_LIST, MODE_SOURCE) : network;
    }

    private static <T> List<T> union(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    private static <T> List<T> without(List<T> items, List<T> others) {
        return items.stream().filter(item -> !others.contains(item)).toList();
    }
}
