package sandvault.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import sandvault.os.Disk;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.policy.Access;
import sandvault.policy.Rule;
import sandvault.session.Draft;
import sandvault.session.Extension;
import sandvault.session.SessionFolder;
import sandvault.vault.Host;
import sandvault.vault.Vault;

/**
 * Tells the supervisor of each agent that starts in its session, and has the launcher wait for the answer. So an agent
 * that is started from a shell gets a snapshot too. The sandbox could send anything.
 */
public final class AgentStarts implements Extension {
    /** Holds the socket, in the session's folder on the host. */
    private static final String FOLDER = "agents";

    /** Of the rule for that folder. */
    public static final String REASON = "where an agent's launcher asks for a snapshot";

    private static final String SOCKET = "s";

    /** Lies beside the socket until that is ready. */
    private static final String NOT_YET = "not-yet";

    /** The JDK takes 20 ms over its first Unix socket. No launch waits for that, and a short command never pays for it. */
    private static final long BIND_AFTER_MILLIS = 80;

    private static final int MAX_WAIT_MILLIS = 5000;
    private static final int POLL_MILLIS = 5;

    private static final String VARIABLE = "SV_LAUNCHER_SOCKET";

    /** The variable's value for agents that are to do without a snapshot. */
    private static final String OFF = "off";

    /** With a longer one, as of a long user name and vault name on a Mac, the socket's path would not fit. */
    private static final int LONGEST_FOLDER = 80;

    private static final int MAX_MESSAGE = 8192;

    /** The version is empty where it is not known. */
    public record Start(String agent, String version, Path folder) {}

    public interface Listener {
        /** Returns what the launcher is to tell the user. */
        List<String> starting(Start start);

        /** Whether the session's first snapshot is taken only when a launcher reports an agent. */
        boolean waitsForAgentToTakeSnapshot() throws IOException;
    }

    private final Listener listener;
    private @Nullable ServerSocketChannel server;
    private boolean closed;

    public AgentStarts(Listener listener) {
        this.listener = listener;
    }

    /** The rule that lets a session with that id connect. The folder is the host user's, so nothing can be written there. */
    public static Rule rule(Vault vault, String session) {
        return new Rule(SessionFolder.of(vault.plans(), session).path().resolve(FOLDER), Access.WRITE, REASON);
    }

    public static boolean isItsRule(Rule rule) {
        return rule.reason().equals(REASON);
    }

    /** For a session within a session. */
    public static void doWithoutSnapshot(Draft draft) {
        draft.keptVariable(VARIABLE, OFF);
    }

    /** Inside. Returns once the supervisor has taken any snapshot that is due. */
    public static void announce(String agent, String version, Host host, Reporter reporter) {
        if (host.variable(VARIABLE).equals(OFF)) {
            return;
        }
        Path socket = Path.of(host.variable(VARIABLE));
        for (int waited = 0;
                waited < MAX_WAIT_MILLIS && socket.isAbsolute() && Files.exists(socket.resolveSibling(NOT_YET));
                waited += POLL_MILLIS) {
            Programs.pause(POLL_MILLIS);
        }
        try (var channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            send(channel, String.join("\0", agent, version, host.workingFolder().toString()));
            receive(channel).lines().forEach(reporter::notice);
        } catch (IOException noSocket) {
            reporter.notice("this session cannot reach an sv on the host, so " + agent
                    + " gets no snapshot here. Start it with `sv " + agent + "` to be able to undo it.");
        }
    }

    @Override
    public void prepare(Draft draft) throws IOException {
        if (draft.context().vault().plans().toString().length() > LONGEST_FOLDER) {
            // Without the variable, a launcher says that its agent gets no snapshot.
            if (!listener.waitsForAgentToTakeSnapshot()) {
                doWithoutSnapshot(draft);
            }
            return;
        }
        Path folder = Files.createDirectory(draft.hostSocket(FOLDER, REASON));
        // Its group is not the account's. The folder above it decides who gets here.
        Disk.chmod(folder, 0755);
        Files.createFile(folder.resolve(NOT_YET));
        draft.keptVariable(VARIABLE, folder.resolve(SOCKET));
        Thread.ofPlatform().daemon().start(() -> {
            Programs.pause(BIND_AFTER_MILLIS);
            listen(folder).ifPresent(this::serve);
        });
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        if (server != null) {
            server.close();
        }
    }

    private synchronized Optional<ServerSocketChannel> listen(Path folder) {
        if (closed) {
            return Optional.empty();
        }
        try {
            try {
                server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                        .bind(UnixDomainSocketAddress.of(folder.resolve(SOCKET)));
                Disk.chmod(folder.resolve(SOCKET), 0666);
            } finally {
                Files.delete(folder.resolve(NOT_YET));
            }
            return Optional.of(server);
        } catch (IOException e) {
            // A launcher then says that its agent gets no snapshot.
            return Optional.empty();
        }
    }

    /** One at a time, so that no agent starts while the snapshot for another is being taken. */
    private void serve(ServerSocketChannel listening) {
        while (listening.isOpen()) {
            try (var channel = listening.accept()) {
                CompletableFuture<?> deadline = CompletableFuture.runAsync(
                        () -> stopReading(channel),
                        CompletableFuture.delayedExecutor(MAX_WAIT_MILLIS, TimeUnit.MILLISECONDS));
                String[] words = receive(channel).split("\0", -1);
                deadline.cancel(false);
                if (words.length == 3 && words[0].matches("[\\w-]{1,40}") && words[2].startsWith("/")) {
                    String version = words[1].matches("[\\w.+-]{1,64}") ? words[1] : "";
                    send(
                            channel,
                            String.join("\n", listener.starting(new Start(words[0], version, Path.of(words[2])))));
                }
            } catch (IOException | RuntimeException endedOrMalformed) {
                // The next launcher still needs its answer.
            }
        }
    }

    /** A client that never ends its message would hold up every later launcher. */
    private static void stopReading(SocketChannel channel) {
        try {
            channel.shutdownInput();
        } catch (IOException closedAlready) {
            // It was in time.
        }
    }

    private static void send(SocketChannel channel, String text) throws IOException {
        Channels.newOutputStream(channel).write(text.getBytes(UTF_8));
        channel.shutdownOutput();
    }

    private static String receive(SocketChannel channel) throws IOException {
        return new String(Channels.newInputStream(channel).readNBytes(MAX_MESSAGE), UTF_8);
    }
}
