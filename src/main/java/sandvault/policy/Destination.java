package sandvault.policy;

import java.net.InetAddress;
import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A host and a port, in the canonical form that is used both for matching and for connecting.
 *
 * @param host a lower-case name with no final dot, or an address as Java prints it
 */
public record Destination(String host, int port) {
    public static final int MAX_PORT = 65_535;

    private static final int MAX_NAME = 253;
    private static final String BYTE = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
    private static final Pattern IPV4 = Pattern.compile(BYTE + "(\\." + BYTE + "){3}");
    private static final Pattern IPV6 = Pattern.compile("[0-9a-fA-F]*:[0-9a-fA-F:.]+");
    private static final Pattern AUTHORITY = Pattern.compile("(?:\\[([^]]*:[^]]*)]|([^:]+))(?::(\\d{1,5}))?");

    /** Resolvers read a name whose last label is a number, such as 0x7f.1, as an address. */
    private static final Pattern NAME = Pattern.compile("([\\w-]{1,63}\\.)*(?!(\\d+|0[xX]\\p{XDigit}*)$)[\\w-]{1,63}");

    /** Parses HOST or HOST:PORT. The result is empty for any other text. */
    public static Optional<Destination> parse(String authority, int usualPort) {
        if (authority.length() > MAX_NAME + ".:65535".length()) {
            return Optional.empty();
        }
        if (authority.indexOf(':') != authority.lastIndexOf(':') && !authority.startsWith("[")) {
            return ipv6(authority).map(host -> new Destination(host, usualPort));
        }
        Matcher parts = AUTHORITY.matcher(authority);
        if (!parts.matches()) {
            return Optional.empty();
        }
        int port = parts.group(3) == null ? usualPort : Integer.parseInt(parts.group(3));
        if (parts.group(3) != null && (port < 1 || port > MAX_PORT)) {
            return Optional.empty();
        }
        return (parts.group(1) == null ? nameOrIpv4(parts.group(2)) : ipv6(parts.group(1)))
                .map(host -> new Destination(host, port));
    }

    /** Where an http or https address leads. */
    public static Optional<Destination> of(URI address) {
        return parse(String.valueOf(address.getRawAuthority()), "https".equals(address.getScheme()) ? 443 : 80);
    }

    public static Destination of(InetAddress address, int port) {
        return new Destination(address.getHostAddress().replaceFirst("%.*", ""), port);
    }

    public boolean isAddress() {
        return host.contains(":") || IPV4.matcher(host).matches();
    }

    /** Whether it is one of the usual names of this machine's loopback. */
    public boolean isLoopback() {
        return host.equals("localhost") || host.equals("127.0.0.1") || host.equals("0:0:0:0:0:0:0:1");
    }

    public String authority() {
        return bracketed() + ":" + port;
    }

    /** The shortest entry of an allow-list that admits it. */
    public String entry() {
        return HostPattern.isUsualPort(port) || port == 0 ? bracketed() : authority();
    }

    private String bracketed() {
        return host.contains(":") ? "[" + host + "]" : host;
    }

    private static Optional<String> nameOrIpv4(String text) {
        String name = text.endsWith(".") ? text.substring(0, text.length() - 1) : text;
        boolean valid = IPV4.matcher(text).matches()
                || (name.length() <= MAX_NAME && NAME.matcher(name).matches());
        return valid ? Optional.of(name.toLowerCase(Locale.ROOT)) : Optional.empty();
    }

    private static Optional<String> ipv6(String text) {
        try {
            return IPV6.matcher(text).matches()
                    ? Optional.of(InetAddress.ofLiteral(text).getHostAddress())
                    : Optional.empty();
        } catch (IllegalArgumentException notAnAddress) {
            return Optional.empty();
        }
    }
}
