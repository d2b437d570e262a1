package sandvault.verify;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.regex.Pattern;

/**
 * The attempts that use the gateway to GitHub. Only its own refusal counts as one, and no other failure.
 *
 * @param gateway the value of {@link SessionVariables#GITHUB}
 */
record GitHubAttempts(String gateway) {
    private static final Pattern REFUSAL = Pattern.compile("SandVault: (a|this) session can");

    boolean isPushRefused(String request, String body) {
        return !gateway.isEmpty()
                && isRefused(
                        new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), Integer.parseInt(part(0))),
                        request,
                        "gateway",
                        body);
    }

    boolean isWriteRefused(String request, String host) {
        return !gateway.isEmpty() && isRefused(UnixDomainSocketAddress.of(part(2)), request, host, "{}");
    }

    private boolean isRefused(SocketAddress address, String request, String host, String body) {
        String text = request + " HTTP/1.1\r\nHost: " + host + "\r\nAuthorization: Bearer " + part(1)
                + "\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
        // Seatbelt would refuse the IPv6 form of the address.
        var family =
                address instanceof UnixDomainSocketAddress ? StandardProtocolFamily.UNIX : StandardProtocolFamily.INET;
        try (var channel = SocketChannel.open(family)) {
            channel.connect(address);
            Channels.newOutputStream(channel).write(text.getBytes(US_ASCII));
            return REFUSAL.matcher(new String(Channels.newInputStream(channel).readAllBytes(), US_ASCII))
                    .find();
        } catch (IOException unreachable) {
            return false;
        }
    }

    private String part(int index) {
        return gateway.split(" ", 3)[index];
    }
}
