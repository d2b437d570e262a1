package sandvault.network;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.policy.Destination;

/**
 * The session's own servers, for clients that send even such requests to the proxy. NO_PROXY cannot list every spelling,
 * and not every client heeds it.
 */
@FunctionalInterface
interface OwnLoopback {
    /** Connects to the first of the addresses at which the session listens on that port. */
    Optional<Connection> connect(List<InetAddress> addresses, int port) throws IOException;

    /** Empty unless the authority names this loopback. */
    default Optional<Target> target(String authority, int usualPort) {
        return Target.of(authority, usualPort);
    }

    /** Also knows the names that guest/containers/configure.sh gives the session's loopback in a container. */
    default OwnLoopback withNamesForContainers() {
        Set<String> names = Set.of("10.0.2.2", "host.docker.internal", "host.containers.internal");
        return new OwnLoopback() {
            @Override
            public Optional<Connection> connect(List<InetAddress> addresses, int port) throws IOException {
                return OwnLoopback.this.connect(addresses, port);
            }

            @Override
            public Optional<Target> target(String authority, int usualPort) {
                return Target.of(
                        Destination.parse(authority, usualPort)
                                .filter(destination -> names.contains(destination.host()))
                                .map(destination -> "localhost:" + destination.port())
                                .orElse(authority),
                        usualPort);
            }
        };
    }

    /** A port of the loopback, with the addresses to try. */
    record Target(Destination destination, List<InetAddress> addresses) {
        /** What inet_aton reads, such as 0, 127.1 and 0x7f000001. */
        private static final Pattern NUMERIC = Pattern.compile("(?i)([0-9][0-9a-fx.]{0,40})(:\\d{1,5})?");

        /** Empty unless HOST or HOST:PORT names the loopback. No name is looked up. */
        static Optional<Target> of(String authority, int usualPort) {
            return Destination.parse(usualSpelling(authority), usualPort)
                    .filter(destination -> destination.port() > 0)
                    .map(destination -> new Target(destination, addresses(destination)))
                    .filter(target -> !target.addresses().isEmpty());
        }

        private static String usualSpelling(String authority) {
            Matcher parts = NUMERIC.matcher(authority);
            try {
                return parts.matches()
                        ? Inet4Address.ofPosixLiteral(parts.group(1)).getHostAddress()
                                + Objects.requireNonNullElse(parts.group(2), "")
                        : authority;
            } catch (IllegalArgumentException aName) {
                return authority;
            }
        }

        private static List<InetAddress> addresses(Destination destination) {
            if (!destination.isAddress()) {
                boolean local = destination
                        .host()
                        .matches("(.+\\.)?localhost|localhost\\.localdomain|ip6-localhost|ip6-loopback");
                return local ? Dialer.LOOPBACK : List.of();
            }
            InetAddress address = InetAddress.ofLiteral(destination.host());
            if (address.isAnyLocalAddress()) {
                return Dialer.LOOPBACK;
            }
            return address.isLoopbackAddress() ? List.of(address) : List.of();
        }
    }

    /** Where all users share the loopback, the session's own ports are those that the user has published. */
    static OwnLoopback onPorts(Set<Integer> published) {
        return (addresses, port) -> {
            List<InetAddress> usual =
                    addresses.stream().filter(Dialer.LOOPBACK::contains).toList();
            if (!published.contains(port) || usual.isEmpty()) {
                return Optional.empty();
            }
            try {
                return Optional.of(
                        Connection.of(Dialer.connect(new Dialer.Route(Destination.of(usual.getFirst(), port), usual))));
            } catch (Refusal nothingListens) {
                return Optional.empty();
            }
        };
    }
}
