package sandvault.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.vault.Host;

/**
 * Inside a session, reports an agent's start through the socket of the {@link AgentChannel}.
 *
 * @param version empty where it is not known
 */
public record AgentAnnouncement(String agent, String version) {
    private static final int POLL_MILLIS = 5;

    /** Returns once the supervisor has taken any snapshot that is due. */
    public void send(Host host, Reporter reporter) {
        Path folder = Path.of("/").resolve(host.variable(AgentChannel.VARIABLE));
        try {
            askForSocket(folder);
            try (var channel = SocketChannel.open(UnixDomainSocketAddress.of(folder.resolve(AgentChannel.SOCKET)))) {
                AgentChannel.send(
                        channel,
                        String.join("\0", agent, version, host.workingFolder().toString()));
                AgentChannel.receive(channel).lines().forEach(reporter::notice);
            }
        } catch (IOException noSocket) {
            reporter.notice("this session cannot reach an sv on the host, so " + agent
                    + " gets no snapshot here. Start it with `sv " + agent + "` to be able to undo it.");
        }
    }

    private static void askForSocket(Path folder) throws IOException {
        Path notYet = folder.resolve(AgentChannel.NOT_YET);
        if (!Files.exists(notYet)) {
            return;
        }
        // Opened for reading too, so that this does not wait for a supervisor that has died.
        try (var pipe = new RandomAccessFile(folder.resolve(AgentChannel.PIPE).toFile(), "rw")) {
            // The first line break ends whatever another writer has left unfinished.
            pipe.write(("\n" + AgentChannel.LISTEN + "\n").getBytes(UTF_8));
        }
        for (int waited = 0; waited < AgentChannel.MAX_WAIT.toMillis() && Files.exists(notYet); waited += POLL_MILLIS) {
            Programs.pause(POLL_MILLIS);
        }
    }
}
