package sandvault.policy;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a session may reach.
 *
 * @param source where the mode comes from
 * @param grants the allow-list's entries, which apply only in the allow-list mode
 * @param abstractSocketsClosedBy the setting that blocks an open network's access to the host's abstract sockets, if
 *     any
 */
public record Network(
        Mode mode, String source, List<Grant> grants, List<Port> ports, Optional<String> abstractSocketsClosedBy) {
    public static final Network OPEN = new Network(Mode.OPEN, Source.BUILT_IN.label(), List.of(), List.of());

    /** The source of the mode in a project that {@code sv init} has restricted. */
    private static final String INIT = "sv init";

    /** Only root may listen on a lower port. */
    public static final int LOWEST_PORT = 1024;

    /** The most ports that one list of ports to reach or to publish may hold. */
    public static final int MAX_PORTS = 100;

    /** The network modes, strictest first. */
    public enum Mode {
        OFFLINE,
        ALLOW_LIST,
        OPEN;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public record Grant(HostPattern pattern, String reason, String source) {}

    /** A port of the loopback. */
    public record Port(int number, Use use, String source) {}

    public enum Use {
        /** A port of the host's that the session may connect to. */
        REACH,
        /** A port of the session's that the host may connect to. */
        PUBLISH,
        /** A port that is published for as long as an agent listens on it for a sign-in to finish. */
        SIGN_IN,
        /** The port of a service that belongs to the session, where the loopback is shared with the host. */
        OWN
    }

    public Network(Mode mode, String source, List<Grant> grants, List<Port> ports) {
        this(mode, source, grants, ports, Optional.empty());
    }

    public Network closingAbstractSockets(String setting) {
        return new Network(mode, source, grants, ports, Optional.of(setting));
    }

    public boolean isRestricted() {
        return mode != Mode.OPEN;
    }

    /** Whether the proxy also admits the public hosts that are not listed. */
    public boolean isLearning() {
        for (Grant grant : listed()) {
            if (grant.pattern().isAnyPublicHost()) {
                return true;
            }
        }
        return false;
    }

    /** Whether a setting, an option or {@code sv init} has chosen the mode. */
    public boolean hasChosenMode() {
        return !source.equals(OPEN.source);
    }

    /** For a project that {@code sv init} has restricted. A mode that the settings choose wins. */
    public Network restrictedByInit() {
        return hasChosenMode() ? this : with(Mode.ALLOW_LIST, INIT);
    }

    public boolean isRestrictedByInit() {
        return source.equals(INIT);
    }

    public Network with(Mode other, String otherSource) {
        return new Network(other, otherSource, grants, ports, abstractSocketsClosedBy);
    }

    public Network with(List<Grant> moreGrants, List<Port> morePorts) {
        return new Network(
                mode,
                source,
                Stream.concat(grants.stream(), moreGrants.stream()).toList(),
                Stream.concat(ports.stream(), morePorts.stream()).toList(),
                abstractSocketsClosedBy);
    }

    /** The grants that are in force in the present mode. */
    public List<Grant> listed() {
        return mode == Mode.ALLOW_LIST ? grants : List.of();
    }

    public SortedSet<Integer> numbers(Use use) {
        var numbers = new TreeSet<Integer>();
        ports.stream().filter(port -> port.use() == use).forEach(port -> numbers.add(port.number()));
        return numbers;
    }

    /**
     * The host's loopback ports that the session may reach. Programs connect to the loopback without a proxy, so a
     * loopback port on the allow-list counts too.
     */
    public SortedSet<Integer> reached() {
        SortedSet<Integer> numbers = numbers(Use.REACH);
        for (Grant grant : listed()) {
            Destination base = grant.pattern().base();
            if (base.isAddress() && base.isLoopback() && base.port() >= LOWEST_PORT) {
                numbers.add(base.port());
            }
        }
        return numbers;
    }

    /**
     * Returns the grant that allows a destination in a restricted network. A host name's addresses still have to be
     * checked.
     */
    public Optional<Grant> grantFor(Destination destination) {
        for (Port port : ports) {
            if (port.use() == Use.REACH && port.number() == destination.port() && destination.isLoopback()) {
                return Optional.of(new Grant(
                        new HostPattern(destination, false), "a port of this machine's loopback", port.source()));
            }
        }
        // An opened port is open at each of the loopback's addresses.
        boolean opened = destination.isLoopback() && reached().contains(destination.port());
        return listed().stream()
                .filter(grant -> grant.pattern().matches(destination)
                        || (opened
                                && grant.pattern().base().isLoopback()
                                && grant.pattern().base().port() == destination.port()))
                .findFirst();
    }

    /**
     * Whether a session with this network could reach something on behalf of a session with the other, which that
     * session cannot reach itself.
     */
    public boolean isWiderThan(Network other) {
        return other.isRestricted()
                && (mode.compareTo(other.mode) > 0
                        || !other.reached().containsAll(reached())
                        || listed().stream().anyMatch(grant -> !other.covers(grant.pattern())));
    }

    private boolean covers(HostPattern pattern) {
        return (isLearning() && !pattern.base().isAddress())
                || listed().stream().anyMatch(grant -> grant.pattern().covers(pattern));
    }
}
