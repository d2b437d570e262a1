package sandvault.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.config.Presets;
import sandvault.os.Image;
import sandvault.policy.Destination;
import sandvault.policy.HostPattern;
import sandvault.policy.Network;

/** Nothing here dials. */
class ConnectionFilterTest {
    private final List<String> asked = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "127.0.0.1",
                "127.9.9.9",
                "0.0.0.0",
                "0.1.2.3",
                "169.254.169.254",
                "224.0.0.1",
                "255.255.255.255",
                "192.0.2.7",
                "::1",
                "::",
                "fe80::1",
                "fd00:ec2::254",
                "::ffff:127.0.0.1",
                "::127.0.0.1",
                "::ffff:0:7f00:1",
                "64:ff9b::a9fe:a9fe",
                "2002:7f00:1::",
                "64:ff9b::c000:207"
            })
    void aListedNameThatLeadsToALocalAddressIsRefusedUnlessThatIsListed(String address) throws IOException {
        assertThatThrownBy(() -> admit("example.com", List.of("example.com", "[::2]:1", entry(address, 8080)), address))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("local address");
        assertThat(admit("example.com", List.of("example.com", entry(address, 443)), address))
                .containsExactly(InetAddress.ofLiteral(address));
    }

    @Test
    void aNameIsLookedUpOnceAndOnlyItsOtherAddressesAreDialled() throws IOException {
        assertThat(admit("example.com", List.of("example.com"), "127.0.0.1", "198.51.100.1", "10.1.2.3"))
                .containsExactly(InetAddress.ofLiteral("198.51.100.1"), InetAddress.ofLiteral("10.1.2.3"));
        assertThat(asked).containsExactly("example.com");
    }

    @Test
    void anUnlistedNameIsNotEvenLookedUp() {
        assertThatThrownBy(() -> admit("secret.evil.example", List.of("example.com"), "198.51.100.1"))
                .hasMessageContaining("not on the allow-list");
        assertThat(asked).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "10.1.2.3",
                "172.31.0.1",
                "192.168.1.1",
                "100.64.0.1",
                "100.127.255.1",
                "fd12::1",
                "fec0::1",
                "64:ff9b::a01:203",
                "2002:c0a8:101::",
                "127.0.0.1",
                "169.254.1.1",
                "192.0.2.7"
            })
    void learningDialsOnlyThePublicAddressesOfANameThatIsNotListed(String address) throws IOException {
        assertThatThrownBy(() -> admit("example.com", List.of("*"), address))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("sv allow");
        assertThat(admit("example.com", List.of("*"), address, "100.128.0.1", "2001:db8::1"))
                .containsExactly(InetAddress.ofLiteral("100.128.0.1"), InetAddress.ofLiteral("2001:db8::1"));
    }

    @ParameterizedTest
    @CsvSource({
        "a.example, sv allow a.example --session 3f9c0000",
        "pypi.org, sv allow @pypi --session 3f9c0000",
        "--remove, sv allow --session 3f9c0000 -- --remove"
    })
    void aRefusalGivesTheCommandAndNoNameBecomesAnOptionInIt(String name, String command) {
        assertThatThrownBy(() -> admit(name, List.of())).hasMessageContaining("`" + command + "`");
    }

    @Test
    void onlyAnUpstreamOnThisMachineMayRedirectToThisMachine() throws Refusal {
        ConnectionFilter filter = filter(dialer("198.51.100.1"), List.of());
        var local = new Destination("127.0.0.1", 8080);

        assertThatThrownBy(() -> filter.routeNamedBy(new Destination("github.example", 443), local))
                .hasMessageContaining("named the local address");
        assertThat(filter.routeNamedBy(new Destination("127.0.0.1", 443), local).destination())
                .isEqualTo(local);
    }

    static ConnectionFilter filter(Dialer dialer, List<String> entries) {
        var network = new Network(
                Network.Mode.ALLOW_LIST,
                "",
                entries.stream()
                        .map(entry -> new Network.Grant(
                                entry.equals("*")
                                        ? HostPattern.ANY_PUBLIC_HOST
                                        : HostPattern.parse(entry).orElseThrow(),
                                "",
                                ""))
                        .toList(),
                List.of());
        return new ConnectionFilter(
                LiveAllowList.fixed(network),
                new Presets(new Image(Path.of("src/main/resources"))),
                dialer,
                new Traffic(),
                new AllowAdvice(Optional.of("3f9c0000")));
    }

    private static String entry(String address, int port) {
        return Destination.of(InetAddress.ofLiteral(address), port).authority();
    }

    private List<InetAddress> admit(String name, List<String> entries, String... addresses) throws Refusal {
        return filter(dialer(addresses), entries)
                .admit(new Destination(name, 443))
                .addresses();
    }

    /** Every name leads to those addresses. */
    private Dialer dialer(String... addresses) {
        var resolver = new Resolver() {
            @Override
            public List<InetAddress> addresses(String host) {
                asked.add(host);
                return Stream.of(addresses).map(InetAddress::ofLiteral).toList();
            }

            @Override
            public boolean isOwn(InetAddress address) {
                return address.getHostAddress().equals("192.0.2.7");
            }
        };
        return new Dialer(resolver, Optional.empty(), Optional.empty(), null);
    }
}
