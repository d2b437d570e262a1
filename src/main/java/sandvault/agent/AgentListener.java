package sandvault.agent;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sandvault.os.Disk;
import sandvault.os.Programs;
import sandvault.plan.Launch;
import sandvault.session.Service;
import sandvault.session.SupervisedDirectory;

/** The supervisor's end of the {@link AgentChannel}. The sandbox could send anything. */
public final class AgentListener implements Service {
    private static final Duration LAST_LINES = Duration.ofSeconds(1);
    private static final int MAX_LINE = 200;

    public interface Receiver {
        void runs(String agent, String version);

        /** Takes any snapshot that is due for a start in that folder, and returns what the launcher is to tell the user. */
        List<String> starting(String agent, Path folder);
    }

    private final SupervisedDirectory directory;
    private final Receiver receiver;
    private final Consumer<ActivityReport> activity;
    private @Nullable RandomAccessFile pipe;
    private @Nullable Thread reader;
    private @Nullable ServerSocketChannel server;
    private boolean wasAskedToListen;
    private volatile boolean closed;

    public AgentListener(SupervisedDirectory directory, Receiver receiver, Consumer<ActivityReport> activity) {
        this.activity = activity;
        this.directory = directory;
        this.receiver = receiver;
    }

    @Override
    public Launch start(Launch launch) throws IOException {
        Path folder = AgentChannel.folder(launch.places());
        Files.createFile(folder.resolve(AgentChannel.NOT_YET));
        pipe = new RandomAccessFile(
                directory.pipe(AgentChannel.PIPE_IN_SESSION_DIRECTORY).toFile(), "rw");
        var lines = new BufferedInputStream(new FileInputStream(pipe.getFD()));
        reader = Thread.ofPlatform().daemon().start(() -> readLines(lines, folder));
        return launch;
    }

    /** An empty line ends the reader once it has read what came before. */
    @Override
    public void close() throws IOException {
        closed = true;
        RandomAccessFile open = pipe;
        if (open != null && reader != null) {
            // On a thread, as a session that has outlived its program can keep the pipe full.
            Thread.ofPlatform().daemon().start(() -> wakeReader(open));
            if (Programs.join(reader, LAST_LINES)) {
                open.close();
            }
        }
        synchronized (this) {
            if (server != null) {
                server.close();
            }
        }
    }

    private static void wakeReader(RandomAccessFile pipe) {
        try {
            pipe.write(new byte[] {'\n', '\n'});
        } catch (IOException closedAlready) {
            // The reader has ended.
        }
    }

    private void readLines(InputStream lines, Path folder) {
        var line = new StringBuilder();
        try {
            for (int next = lines.read();
                    next >= 0 && !(closed && next == '\n' && line.isEmpty());
                    next = lines.read()) {
                if (next == '\n') {
                    heed(line.toString(), folder);
                    line.setLength(0);
                } else if (line.length() < MAX_LINE) {
                    line.append((char) next);
                }
            }
        } catch (IOException ended) {
            // The session has ended.
        }
    }

    private void heed(String line, Path folder) {
        String[] words = line.split(" ", -1);
        if (line.equals(AgentChannel.LISTEN)) {
            listen(folder);
        } else if (words.length == 3 && words[0].equals("started")) {
            noteVersion(words[1], words[2]);
        } else {
            ActivityReport.parse(line).ifPresent(activity);
        }
    }

    private void noteVersion(String agent, String version) {
        if (version.matches("[\\w.+-]{1,64}")) {
            receiver.runs(agent, version);
        }
    }

    private synchronized void listen(Path folder) {
        if (closed || wasAskedToListen) {
            return;
        }
        wasAskedToListen = true;
        Path socket = folder.resolve(AgentChannel.SOCKET);
        try {
            try {
                ServerSocketChannel listening = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
                server = listening;
                listening.bind(UnixDomainSocketAddress.of(socket));
                Disk.chmod(socket, 0666);
                Thread.ofPlatform().daemon().start(() -> serve(listening));
            } finally {
                Files.delete(folder.resolve(AgentChannel.NOT_YET));
            }
        } catch (IOException e) {
            // As for a path that is too long for a socket. A launcher then says that its agent gets no snapshot.
        }
    }

    /** One at a time, so that no agent starts while the snapshot for another is being taken. */
    private void serve(ServerSocketChannel listening) {
        while (listening.isOpen()) {
            try (var channel = listening.accept()) {
                CompletableFuture<?> deadline = CompletableFuture.runAsync(
                        () -> stopReading(channel),
                        CompletableFuture.delayedExecutor(AgentChannel.MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS));
                String[] words = AgentChannel.receive(channel).split("\0", -1);
                deadline.cancel(false);
                if (words.length == 3 && words[0].matches("[\\w-]{1,40}") && words[2].startsWith("/")) {
                    noteVersion(words[0], words[1]);
                    AgentChannel.send(channel, String.join("\n", receiver.starting(words[0], Path.of(words[2]))));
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
}
