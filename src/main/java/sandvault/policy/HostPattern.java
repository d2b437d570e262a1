package sandvault.policy;

import java.util.Optional;

/**
 * One entry of an allow-list.
 *
 * @param base the host and port, where port 0 stands for 80 and 443
 * @param below whether it stands for the host's subdomains, and not for the host itself
 */
public record HostPattern(Destination base, boolean below) {
    public static final String FORMS =
            "a name, *.name or an IP address, each with an optional :PORT, or a preset such as @npm";

    /** What {@code --learn} grants. No user can list it, and it matches nothing, as only a name's addresses can tell. */
    public static final HostPattern ANY_PUBLIC_HOST = new HostPattern(new Destination("*", 0), false);

    public static Optional<HostPattern> parse(String entry) {
        boolean below = entry.startsWith("*.");
        return Destination.parse(below ? entry.substring(2) : entry, 0)
                .filter(base -> !(below && base.isAddress()))
                .map(base -> new HostPattern(base, below));
    }

    boolean isAnyPublicHost() {
        return base.host().equals(ANY_PUBLIC_HOST.base.host());
    }

    static boolean isUsualPort(int port) {
        return port == 80 || port == 443;
    }

    public boolean matches(Destination destination) {
        return hasPort(destination.port())
                && (below ? isBelow(destination) : destination.host().equals(base.host()));
    }

    /** Whether it matches all that the other does. */
    boolean covers(HostPattern other) {
        boolean sameHost = below == other.below && base.host().equals(other.base.host());
        return (sameHost || (below && isBelow(other.base)))
                && (base.port() == other.base.port() || hasPort(other.base.port()));
    }

    private boolean isBelow(Destination destination) {
        return destination.host().endsWith("." + base.host()) && !destination.isAddress();
    }

    private boolean hasPort(int port) {
        return base.port() == 0 ? isUsualPort(port) : port == base.port();
    }

    @Override
    public String toString() {
        return (below ? "*." : "") + (base.port() == 0 ? base.entry() : base.authority());
    }
}
