package sandvault.tmux;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Reporter;

/** The side of the command that the user typed: it starts a tmux server, and hands the session to the {@link Pane} in it. */
public final class PaneStart implements Closeable {
    private static final Duration PANE_CONNECTS_WITHIN = Duration.ofSeconds(60);

    private final Tmux tmux;
    private final SocketChannel pane;

    private PaneStart(Tmux tmux, SocketChannel pane) {
        this.tmux = tmux;
        this.pane = pane;
    }

    /**
     * Returns once the pane has the handover.
     *
     * @param paneCommand starts the supervisor, and gets the folder as one more argument
     * @param reports the named pipe that is told of the bell
     */
    public static PaneStart begin(Tmux tmux, String title, List<String> paneCommand, Path reports, Handover handover)
            throws IOException {
        tmux.requireRecentVersion();
        TmuxFolder.removeAbandoned(tmux.context().vault());
        TmuxFolder folder = tmux.folder();
        Disk.createPrivateFolder(folder.path());
        try (var listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            listener.bind(UnixDomainSocketAddress.of(folder.handoverSocket()));
            tmux.start(
                    title,
                    Stream.concat(paneCommand.stream(), Stream.of(folder.path().toString()))
                            .toList(),
                    reports);
            SocketChannel pane = accept(listener, folder);
            Channels.newOutputStream(pane).write(handover.bytes());
            pane.shutdownOutput();
            return new PaneStart(tmux, pane);
        } catch (Failure | IOException e) {
            var _ = tmux.run("kill-server");
            folder.remove();
            throw e;
        }
    }

    /** Passes on the supervisor's notices until the session has started, or fails as the supervisor did. */
    public void awaitStart(Reporter reporter) {
        var input = new DataInputStream(new BufferedInputStream(Channels.newInputStream(pane)));
        try {
            StartReply reply = StartReply.read(input);
            for (; reply.kind() == StartReply.Kind.NOTICE; reply = StartReply.read(input)) {
                reporter.notice(reply.text());
            }
            if (reply.kind() == StartReply.Kind.FAILED) {
                throw new Failure(reply.text());
            }
        } catch (IOException closed) {
            throw new Failure("session " + tmux.folder().shortId() + " was ended before it had started");
        }
    }

    /** Ends the session as a closed terminal does. */
    public void cancel() throws IOException {
        var _ = tmux.run("kill-server");
    }

    @Override
    public void close() throws IOException {
        pane.close();
    }

    private static SocketChannel accept(ServerSocketChannel listener, TmuxFolder folder) throws IOException {
        listener.configureBlocking(false);
        long deadline = System.nanoTime() + PANE_CONNECTS_WITHIN.toNanos();
        try (var selector = Selector.open()) {
            listener.register(selector, SelectionKey.OP_ACCEPT);
            while (selector.select(1000) == 0) {
                if (!folder.hasServer() || System.nanoTime() - deadline > 0) {
                    throw new Failure("sv did not start in tmux, so nothing ran");
                }
            }
        }
        return listener.accept();
    }
}
