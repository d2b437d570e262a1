package sandvault.policy;

import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The addresses of this machine's own services, and of those that a cloud provider runs for it. */
public final class LocalAddresses {
    /** Metadata services outside the link-local ranges, and the broadcast address. */
    private static final List<InetAddress> OTHERS = Stream.of(
                    "fd00:ec2::254", "100.100.100.200", "168.63.129.16", "255.255.255.255")
            .map(InetAddress::ofLiteral)
            .toList();

    /** The IPv6 prefixes that embed an IPv4 address: compatible, mapped, translated, NAT64 and 6to4. */
    private static final List<String> CARRIERS = List.of(
            "000000000000000000000000",
            "00000000000000000000ffff",
            "0000000000000000ffff0000",
            "0064ff9b0000000000000000",
            "2002");

    private LocalAddresses() {}

    public static boolean include(InetAddress address, Predicate<InetAddress> isOwn) {
        return address.isLoopbackAddress()
                || address.isAnyLocalAddress()
                || address.isLinkLocalAddress()
                || address.isMulticastAddress()
                || (address instanceof Inet4Address && address.getAddress()[0] == 0)
                || OTHERS.contains(address)
                || isOwn.test(address)
                || carried(address).filter(inner -> include(inner, isOwn)).isPresent();
    }

    /** Whether it is neither local nor in a range for private networks, such as a home's, a company's or a VPN's. */
    public static boolean isPublic(InetAddress address, Predicate<InetAddress> isOwn) {
        byte[] bytes = address.getAddress();
        // Java's site-local ranges lack 100.64.0.0/10 and fc00::/7.
        boolean isShared = address instanceof Inet4Address && bytes[0] == 100 && (bytes[1] & 0xc0) == 64;
        boolean isUniqueLocal = address instanceof Inet6Address && (bytes[0] & 0xfe) == 0xfc;
        return !include(address, isOwn)
                && !address.isSiteLocalAddress()
                && !isShared
                && !isUniqueLocal
                && carried(address).map(inner -> isPublic(inner, isOwn)).orElse(true);
    }

    private static Optional<InetAddress> carried(InetAddress address) {
        String digits = HexFormat.of().formatHex(address.getAddress());
        return CARRIERS.stream()
                .filter(prefix -> address instanceof Inet6Address && digits.startsWith(prefix))
                .findFirst()
                .map(prefix -> Long.parseLong(digits, prefix.length(), prefix.length() + 8, 16))
                .map(number -> Inet4Address.ofLiteral(Long.toString(number)));
    }
}
