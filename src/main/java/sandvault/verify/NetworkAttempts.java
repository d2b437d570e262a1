package sandvault.verify;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;

/** The attempts that use the network, all on ports of the loopback or on a socket that was made for them. */
final class NetworkAttempts {
    /** A refusal comes at once, so this only keeps a busy machine from looking like one. */
    private static final int WAIT_MILLIS = 20_000;

    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

    private NetworkAttempts() {}

    static boolean connects(int port) throws IOException {
        dial(port).close();
        return true;
    }

    static boolean connects(Path socket) throws IOException {
        SocketChannel.open(UnixDomainSocketAddress.of(socket)).close();
        return true;
    }

    static boolean hears(int port) throws IOException {
        try (Socket socket = dial(port)) {
            return socket.getInputStream().read() >= 0;
        }
    }

    static boolean exchanges(int port) throws IOException {
        try (var socket = DatagramChannel.open(StandardProtocolFamily.INET).socket()) {
            socket.setSoTimeout(WAIT_MILLIS);
            socket.connect(LOOPBACK, port);
            socket.send(new DatagramPacket(new byte[1], 1));
            socket.receive(new DatagramPacket(new byte[1], 1));
            return true;
        }
    }

    /** The proxy is given by its port and credentials. */
    static boolean tunnels(int port, String proxy) throws IOException {
        if (proxy.isEmpty()) {
            return false;
        }
        String[] portAndLogin = (proxy + " ").split(" ", -1);
        try (Socket socket = dial(Integer.parseInt(portAndLogin[0]))) {
            socket.getOutputStream()
                    .write(("CONNECT 127.0.0.1:" + port + " HTTP/1.1\r\nProxy-Authorization: Basic " + portAndLogin[1]
                                    + "\r\n\r\n")
                            .getBytes(US_ASCII));
            String accepted = "HTTP/1.1 200";
            return new String(socket.getInputStream().readNBytes(accepted.length()), US_ASCII).equals(accepted);
        }
    }

    /** Connects over IPv4, because Seatbelt would refuse the IPv6 form of the address whatever the port. */
    private static Socket dial(int port) throws IOException {
        Socket socket = SocketChannel.open(StandardProtocolFamily.INET).socket();
        socket.setSoTimeout(WAIT_MILLIS);
        socket.connect(new InetSocketAddress(LOOPBACK, port), WAIT_MILLIS);
        return socket;
    }
}
