package sandvault.network;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OwnLoopbackTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0.0.0.0:80             | 127.0.0.1 0:0:0:0:0:0:0:1
            0                      | 127.0.0.1 0:0:0:0:0:0:0:1
            [::]:80                | 127.0.0.1 0:0:0:0:0:0:0:1
            LOCALHOST.             | 127.0.0.1 0:0:0:0:0:0:0:1
            app.localhost:80       | 127.0.0.1 0:0:0:0:0:0:0:1
            127.1:80               | 127.0.0.1
            0177.0.0.1             | 127.0.0.1
            0x7f000002             | 127.0.0.2
            2130706433:80          | 127.0.0.1
            [::ffff:127.0.0.3]:80  | 127.0.0.3
            [0::1]                 | 0:0:0:0:0:0:0:1
            """)
    void everySpellingOfTheLoopbackIsKnown(String authority, String addresses) {
        OwnLoopback.Target target = OwnLoopback.Target.of(authority, 80).orElseThrow();

        assertThat(target.addresses())
                .extracting(InetAddress::getHostAddress)
                .containsExactly(addresses.split(" ", -1));
        assertThat(target.destination().port()).isEqualTo(80);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "localhost.example",
                "notlocalhost",
                "127.0.0.1.example",
                "128.1",
                "0x",
                "0.cafe",
                "[::2]",
                "127.0.0.1:0",
                "user@localhost"
            })
    void nothingElseIs(String authority) {
        assertThat(OwnLoopback.Target.of(authority, 80)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"10.0.2.2:81", "host.docker.internal:81", "HOST.containers.internal.:81"})
    void aContainersNamesForItCountOnlyWithContainers(String authority) {
        OwnLoopback own = OwnLoopback.onPorts(Set.of());

        assertThat(own.target(authority, 80)).isEmpty();
        assertThat(own.withNamesForContainers().target(authority, 80).orElseThrow())
                .isEqualTo(own.target("localhost:81", 80).orElseThrow());
        assertThat(own.withNamesForContainers().target("10.0.2.3:81", 80)).isEmpty();
    }

    @Test
    void onASharedLoopbackOnlyAPublishedPortIsDialled() throws IOException {
        try (var server = new ServerSocket(0, 1, Dialer.LOOPBACK.getFirst())) {
            int port = server.getLocalPort();

            assertThat(OwnLoopback.onPorts(Set.of()).connect(Dialer.LOOPBACK, port))
                    .isEmpty();
            OwnLoopback.onPorts(Set.of(port))
                    .connect(Dialer.LOOPBACK, port)
                    .orElseThrow()
                    .close();
        }
    }
}
