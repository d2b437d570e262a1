package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import sandvault.os.Disk;
import sandvault.os.Lock;
import sandvault.os.Text;
import sandvault.vault.SessionDirectory;

/**
 * The Unix socket on which {@code sv allow} has a supervisor read its allow-list again. A connection carries no request, and
 * gets a line for each port that could not be opened. The socket's folder admits only the host user.
 */
public final class AllowChannel {
    private static final String SOCKET = "s";
    private static final String DONE = "done";
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private AllowChannel() {}

    /** Whether that session's allow-list can be changed while it runs. */
    public static boolean isOpen(SessionDirectory directory) {
        return Files.exists(folder(directory).resolve(SOCKET));
    }

    /** Returns once the session has the present list, with the problems that it met. */
    public static List<String> refresh(SessionDirectory directory) {
        try (var channel =
                SocketChannel.open(UnixDomainSocketAddress.of(folder(directory).resolve(SOCKET)))) {
            Future<?> deadline = Connection.closeAfter(channel, PATIENCE);
            List<String> lines = new String(Channels.newInputStream(channel).readAllBytes(), UTF_8)
                    .lines()
                    .toList();
            deadline.cancel(false);
            return lines.contains(DONE) ? lines.subList(0, lines.size() - 1) : List.of("it is ending");
        } catch (IOException e) {
            return List.of("it does not answer, and may be suspended or have ended");
        }
    }

    static Path folder(SessionDirectory directory) {
        return directory.path().resolve("allow");
    }

    static void listen(SessionDirectory directory, Listeners listeners, Lock.Query<List<String>> refresh)
            throws IOException {
        Path folder = Disk.createPrivateFolder(folder(directory));
        listeners.onSocketOfHost(folder.resolve(SOCKET), connection -> {
            var lines = new ArrayList<>(refresh.run());
            lines.replaceAll(Text::oneLine);
            lines.add(DONE);
            connection.write((String.join("\n", lines) + "\n").getBytes(UTF_8));
        });
    }
}
