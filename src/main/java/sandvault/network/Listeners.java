package sandvault.network;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import sandvault.os.Disk;
import sandvault.os.Programs;

/** The sockets on which the supervisor listens for one session, and the connections that they have let in. */
final class Listeners implements AutoCloseable {
    static final int MAX_CONNECTIONS = 1024;

    /** The most refusals in progress at once. Each waits up to a second for its client to read it. */
    private static final int MAX_REFUSALS = 128;

    /**
     * The number of connections at which the limit on open files is raised. Each takes two, and macOS allows 256 at
     * first.
     */
    private static final int RAISE_FILE_LIMIT_AT = 64;

    interface Service {
        /** Serves one connection, which the caller closes afterwards. */
        void serve(Connection connection) throws IOException, InterruptedException;
    }

    private final Runnable raiseFileLimit;
    private final AtomicBoolean raised = new AtomicBoolean();
    private final Semaphore slots = new Semaphore(MAX_CONNECTIONS);
    private final Semaphore refusals = new Semaphore(MAX_REFUSALS);
    private final Set<ServerSocketChannel> servers = ConcurrentHashMap.newKeySet();
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();

    Listeners(Runnable raiseFileLimit) {
        this.raiseFileLimit = raiseFileLimit;
    }

    /** Listens on a Unix socket. The permissions of its folder decide who can connect. */
    void onSocket(Path file, Service service) throws IOException {
        ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        listen(server, UnixDomainSocketAddress.of(file), service);
        Disk.chmod(file, 0666);
    }

    /** Serves the user's own commands one by one. They take no slot, so a session that fills all cannot keep them out. */
    void onSocketOfHost(Path file, Service service) throws IOException {
        ServerSocketChannel server =
                bind(ServerSocketChannel.open(StandardProtocolFamily.UNIX), UnixDomainSocketAddress.of(file));
        Thread.ofPlatform().daemon().start(() -> {
            while (server.isOpen()) {
                try (Connection connection = Connection.of(server.accept())) {
                    service.serve(connection);
                } catch (IOException | InterruptedException closedOrOutOfFiles) {
                    Programs.pause(10);
                }
            }
        });
    }

    /**
     * Serves a single connection on a platform thread. Starting the scheduler of virtual threads would slow the launch.
     */
    void onceOnSocket(Path file, Service service) throws IOException {
        ServerSocketChannel server =
                bind(ServerSocketChannel.open(StandardProtocolFamily.UNIX), UnixDomainSocketAddress.of(file));
        Disk.chmod(file, 0666);
        Thread.ofPlatform().daemon().start(() -> {
            try (server;
                    Connection connection = Connection.of(server.accept())) {
                connections.add(connection);
                service.serve(connection);
            } catch (IOException | InterruptedException ended) {
                // The connection ends with the session.
            }
        });
    }

    /** Listens on a loopback port. Port 0 means any free one. */
    ServerSocketChannel onLoopback(int port, Service service) throws IOException {
        ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.INET);
        listen(server, new InetSocketAddress(Dialer.LOOPBACK.getFirst(), port), service);
        return server;
    }

    @Override
    public void close() throws IOException {
        for (ServerSocketChannel server : servers) {
            server.close();
        }
        connections.forEach(Connection::close);
    }

    private ServerSocketChannel bind(ServerSocketChannel server, SocketAddress address) throws IOException {
        try {
            server.bind(address, 2 * MAX_CONNECTIONS);
        } catch (IOException e) {
            server.close();
            throw e;
        }
        servers.add(server);
        return server;
    }

    private void listen(ServerSocketChannel server, SocketAddress address, Service service) throws IOException {
        bind(server, address);
        Thread.ofPlatform().daemon().start(() -> {
            while (server.isOpen()) {
                try {
                    admit(Connection.of(server.accept()), service);
                } catch (IOException closedOrOutOfFiles) {
                    Programs.pause(10);
                }
            }
            servers.remove(server);
        });
    }

    private void admit(Connection connection, Service service) {
        // The limit is not raised sooner, or the session would inherit it.
        if (connections.size() >= RAISE_FILE_LIMIT_AT && raised.compareAndSet(false, true)) {
            raiseFileLimit.run();
        }
        if (slots.tryAcquire() || takeSlotOfHalfClosed()) {
            start(connection, service, slots);
        } else if (refusals.tryAcquire()) {
            start(connection, Listeners::refuse, refusals);
        } else {
            connection.close();
        }
    }

    /** Evicts the half-closed connection that has been idle longest, since a server may never answer a half-close. */
    private boolean takeSlotOfHalfClosed() {
        Connection oldest = null;
        Duration longest = Duration.ZERO;
        for (Connection connection : connections) {
            Duration idle = connection.halfClosedAndIdleFor().orElse(Duration.ZERO);
            if (idle.compareTo(longest) > 0) {
                oldest = connection;
                longest = idle;
            }
        }
        if (oldest == null) {
            return false;
        }
        oldest.evict();
        try {
            return slots.tryAcquire(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            return false;
        }
    }

    private static void refuse(Connection connection) throws IOException {
        new Refusal(503, "the session has " + MAX_CONNECTIONS + " connections open, which is the limit")
                .sendTo(connection);
    }

    private void start(Connection connection, Service service, Semaphore taken) {
        connections.add(connection);
        Thread.startVirtualThread(() -> {
            try (connection) {
                service.serve(connection);
            } catch (IOException | InterruptedException | RuntimeException broken) {
                // An error ends only this connection. Nothing is printed, because the terminal belongs to the session's
                // program.
            } finally {
                connections.remove(connection);
                taken.release();
            }
        });
    }
}
