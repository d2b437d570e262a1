package sandvault.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import sandvault.os.Disk;
import sandvault.plan.Feature;
import sandvault.plan.Launch;
import sandvault.plan.ServiceSpec;
import sandvault.plan.SessionPlaces;
import sandvault.policy.Access;
import sandvault.policy.Rule;
import sandvault.policy.Source;

/**
 * Lets the launchers in a session report each agent's start to the supervisor, so that an agent which is started from a
 * shell gets a snapshot too. {@code guest/announce.sh} and {@link AgentAnnouncement} send, and {@link AgentListener} receives.
 *
 * @param startFolder where the session starts
 */
public record AgentChannel(ServiceSpec.Snapshots snapshots, Path startFolder) implements Feature {
    /** In the session directory. Its own session can reach it, whatever the options. */
    public static final String FOLDER = "agents";

    /** Names the channel's folder. */
    static final String VARIABLE = "SV_AGENT_CHANNEL";

    /** A named pipe, which a shell can write to. It takes a line that needs no answer. */
    static final String PIPE = "pipe";

    public static final String PIPE_IN_SESSION_DIRECTORY = FOLDER + "/" + PIPE;

    /** For a start that has to wait for a snapshot. It is bound on demand, as the JDK takes 20 ms over its first socket. */
    static final String SOCKET = "s";

    /** The line that asks for the socket. */
    static final String LISTEN = "listen";

    /** Lies beside the socket until that is ready, or has failed. */
    static final String NOT_YET = "not-yet";

    /** The session can read this file, and cannot change it. */
    private static final String NOTICES = "notices";

    private static final int MAX_NOTICES_BYTES = 1 << 20;

    static final int MAX_MESSAGE_BYTES = 8192;
    static final Duration MAX_WAIT = Duration.ofSeconds(5);

    /** Names the folder in which an agent needs no further snapshot, or is "any". */
    private static final String NEEDS_NO_SNAPSHOT = "SV_NEEDS_NO_SNAPSHOT";

    @Override
    public Launch addTo(Launch base) {
        Path folder = folder(base.places());
        // The folder is the host user's, so the rule lets a session connect but create nothing.
        Launch launch = base.with(
                        new Rule(folder, Access.WRITE, "where an agent's launcher asks for a snapshot", Source.SESSION))
                .withKeptVariable(VARIABLE, folder)
                .with(new ServiceSpec.AgentStarts());
        if (snapshots == ServiceSpec.Snapshots.NEVER) {
            return withoutSnapshots(launch);
        }
        return snapshots.isAtStart() ? launch.withKeptVariable(NEEDS_NO_SNAPSHOT, startFolder) : launch;
    }

    public static Launch withoutSnapshots(Launch launch) {
        return launch.withKeptVariable(NEEDS_NO_SNAPSHOT, "any");
    }

    /** Adds a line to the file that the agent's hooks pass on to it, and that its notes point to. */
    public static void tellAgent(SessionPlaces places, String line) {
        Path file = folder(places).resolve(NOTICES);
        try {
            if (file.toFile().length() < MAX_NOTICES_BYTES) {
                Files.writeString(file, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                Disk.chmod(file, 0644);
            }
        } catch (IOException endedMeanwhile) {
            // The user is told in any case.
        }
    }

    static Path folder(SessionPlaces places) {
        return places.directory().resolve(FOLDER);
    }

    /** A message ends with its direction of the connection. */
    static void send(SocketChannel channel, String text) throws IOException {
        Channels.newOutputStream(channel).write(text.getBytes(UTF_8));
        channel.shutdownOutput();
    }

    static String receive(SocketChannel channel) throws IOException {
        return new String(Channels.newInputStream(channel).readNBytes(MAX_MESSAGE_BYTES), UTF_8);
    }
}
