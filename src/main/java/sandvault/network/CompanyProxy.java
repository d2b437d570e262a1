package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sandvault.os.Failure;
import sandvault.policy.Destination;

/**
 * The proxy that the host itself uses for outgoing connections.
 *
 * @param credentials the value of Proxy-Authorization
 * @param exceptions the value of NO_PROXY
 */
record CompanyProxy(Destination address, boolean usesTls, Optional<String> credentials, String exceptions) {
    private static final Pattern URL = Pattern.compile("(?i)(?:(https?)://)?(?:([^/]*)@)?([^/@]+)/?");

    /** Finds the proxy for http or https, from the environment variables that curl reads. */
    static Optional<CompanyProxy> of(String scheme, Map<String, String> variables) {
        Optional<String> name = firstSet(variables, scheme + "_proxy").or(() -> firstSet(variables, "all_proxy"));
        if (name.isEmpty()) {
            return Optional.empty();
        }
        Matcher parts = URL.matcher(variables.getOrDefault(name.get(), "").strip());
        // The value is not shown, as it may hold a password.
        var unusable = new Failure(name.get()
                + " names no http or https proxy, and sv can go through no other kind. Correct or unset it.");
        if (!parts.matches()) {
            throw unusable;
        }
        boolean tls = "https".equalsIgnoreCase(parts.group(1));
        String exceptions = firstSet(variables, "no_proxy").map(variables::get).orElse("");
        try {
            return Optional.of(new CompanyProxy(
                    Destination.parse(parts.group(3), tls ? 443 : 80).orElseThrow(() -> unusable),
                    tls,
                    Optional.ofNullable(parts.group(2)).map(CompanyProxy::basic),
                    exceptions));
        } catch (IllegalArgumentException badEscape) {
            throw unusable;
        }
    }

    boolean isFor(Destination destination) {
        return !destination.isLoopback() && !isExcepted(destination, exceptions);
    }

    /** The list is a value of NO_PROXY. */
    static boolean isExcepted(Destination destination, String list) {
        return Stream.of(list.toLowerCase(Locale.ROOT).split("[,\\s]+", -1))
                .anyMatch(entry -> excepts(entry, destination));
    }

    private static boolean excepts(String entry, Destination destination) {
        String[] range = entry.split("/", 2);
        Optional<Destination> base = Destination.parse(range[0].replaceFirst("^\\*?\\.", ""), destination.port());
        if (base.isEmpty()) {
            return entry.equals("*");
        }
        if (range.length == 2) {
            return range[1].matches("\\d{1,3}")
                    && base.get().isAddress()
                    && destination.isAddress()
                    && sharePrefix(base.get(), destination, Integer.parseInt(range[1]));
        }
        return base.get().port() == destination.port()
                && ("." + destination.host()).endsWith("." + base.get().host());
    }

    private static boolean sharePrefix(Destination one, Destination other, int bits) {
        byte[] a = InetAddress.ofLiteral(one.host()).getAddress();
        byte[] b = InetAddress.ofLiteral(other.host()).getAddress();
        return a.length == b.length
                && new BigInteger(1, a).xor(new BigInteger(1, b)).bitLength() <= a.length * 8 - bits;
    }

    private static String basic(String login) {
        String plain = URLDecoder.decode(login.replace("+", "%2B"), UTF_8);
        return "Basic "
                + Base64.getEncoder().encodeToString((plain.contains(":") ? plain : plain + ":").getBytes(UTF_8));
    }

    private static Optional<String> firstSet(Map<String, String> variables, String name) {
        return Stream.of(name, name.toUpperCase(Locale.ROOT))
                .filter(spelling -> !variables.getOrDefault(spelling, "").isBlank())
                .findFirst();
    }
}
