package sandvault.network;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import sandvault.os.Disk;

/**
 * The host's side of guest/relay: the only ways in and out of a network namespace. The relay inside opens every
 * connection.
 */
final class RelaySockets implements OwnLoopback {
    private static final int DIAL_SECONDS = 10;
    private static final int MAX_NAME = 64;
    private static final String REFUSED = "refused";

    private final Path folder;
    private final Listeners listeners;

    /** Requests for the relay inside, one line each: the socket to connect to, the port, and the addresses to try. */
    private final BlockingQueue<String> wanted = new LinkedBlockingQueue<>(Listeners.MAX_CONNECTIONS);

    /** The sockets that each wait for one connection to a server of the session's, by name. */
    private final Map<String, ServerSocketChannel> awaited = new ConcurrentHashMap<>();

    /** By port, as a port that is published again finds its socket still there. */
    private final Map<Integer, Listeners.Service> inwards = new HashMap<>();

    private final AtomicLong dials = new AtomicLong();

    /** A connection to a published port, which waits until the relay inside has connected for it and finished. */
    private record InboundConnection(Connection connection, Semaphore done) {}

    RelaySockets(Path folder, Listeners listeners) throws IOException {
        this.folder = folder;
        this.listeners = listeners;
        Disk.chmod(Files.createDirectory(folder), 0755);
        listeners.onceOnSocket(folder.resolve("control"), this::askForDials);
    }

    @Override
    public Optional<Connection> connect(List<InetAddress> addresses, int port) throws IOException {
        return ask("own-", port, addresses);
    }

    /** Has the running relay listen on one more {@link #outward} port. Returns false if that is in use inside. */
    boolean listenInside(int port) throws IOException {
        Optional<Connection> answer = ask("listening-", port, List.of());
        answer.ifPresent(Connection::close);
        return answer.isPresent();
    }

    /** Returns the connection with which the relay answers, or empty if it refuses. The socket's name tells it what to do. */
    private Optional<Connection> ask(String prefix, int port, List<InetAddress> addresses) throws IOException {
        listenForRefusals();
        String name = prefix + dials.incrementAndGet();
        Path file = folder.resolve(name);
        try (var socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            socket.bind(UnixDomainSocketAddress.of(file));
            Disk.chmod(file, 0666);
            awaited.put(name, socket);
            Future<?> deadline = Connection.closeAfter(socket, Duration.ofSeconds(DIAL_SECONDS));
            try {
                return askToDial(name, port, addresses)
                        ? Optional.of(Connection.of(socket.accept()))
                        : Optional.empty();
            } finally {
                deadline.cancel(false);
            }
        } catch (ClosedChannelException refusedOrLate) {
            return Optional.empty();
        } finally {
            awaited.remove(name);
            Files.deleteIfExists(file);
        }
    }

    /** Serves what connects to a port inside. */
    void outward(int port, Listeners.Service service) throws IOException {
        listeners.onSocket(folder.resolve("out-" + port), service);
    }

    /** Publishes a port until the result is closed. */
    Closeable publish(int port) throws IOException {
        return listeners.onLoopback(port, inward(port));
    }

    /** Takes the host's port only while it is needed, as the host's own agents and other sessions use it too. */
    void publishWhileListening(int port) throws IOException {
        Listeners.Service service = inward(port);
        listeners.onSocket(folder.resolve("hold-" + port), hold -> {
            try (var _ = listeners.onLoopback(port, service)) {
                hold.input().transferTo(OutputStream.nullOutputStream());
            }
        });
    }

    private synchronized Listeners.Service inward(int port) throws IOException {
        Listeners.Service service = inwards.get(port);
        if (service == null) {
            service = newInward(port);
            inwards.put(port, service);
        }
        return service;
    }

    private Listeners.Service newInward(int port) throws IOException {
        var pending = new SynchronousQueue<InboundConnection>(true);
        listeners.onSocket(folder.resolve("in-" + port), inside -> {
            InboundConnection inbound = pending.poll(1, TimeUnit.SECONDS);
            if (inbound != null) {
                Connection.join(inbound.connection(), inside);
                inbound.done().release();
            }
        });
        return connection -> {
            var inbound = new InboundConnection(connection, new Semaphore(0));
            if (askToDial("in-" + port, port, Dialer.LOOPBACK)
                    && pending.offer(inbound, DIAL_SECONDS, TimeUnit.SECONDS)) {
                inbound.done().acquire();
            }
        };
    }

    /**
     * Listens on the socket where the relay reports that it found no server for a request. Most sessions never need
     * this.
     */
    private synchronized void listenForRefusals() throws IOException {
        if (!Files.exists(folder.resolve(REFUSED))) {
            listeners.onSocket(folder.resolve(REFUSED), inside -> {
                ServerSocketChannel socket =
                        awaited.get(new String(inside.input().readNBytes(MAX_NAME), US_ASCII).strip());
                if (socket != null) {
                    socket.close();
                }
            });
        }
    }

    private boolean askToDial(String socket, int port, List<InetAddress> addresses) {
        return wanted.offer(socket + " " + port
                + addresses.stream()
                        .map(address -> " " + address.getHostAddress())
                        .collect(Collectors.joining()));
    }

    private void askForDials(Connection control) throws IOException, InterruptedException {
        while (true) {
            control.write((wanted.take() + "\n").getBytes(US_ASCII));
        }
    }
}
