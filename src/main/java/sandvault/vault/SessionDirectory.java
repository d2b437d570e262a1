package sandvault.vault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.os.Disk;

/**
 * The directory on the host that stands for one running session. docs/architecture.md lists its files. The supervisor
 * makes it, except that the entry script makes that of a plain SSH login. No confined session can write to it.
 */
public record SessionDirectory(Path path) {
    public static final String DESCRIPTION = "session";
    public static final String POLICY = "policy";

    /** The id and start time of the process that all others of the session descend from. The entry script writes it. */
    public static final String HOLDER = "holder";

    /** How far the start got. The entry script and process 1 write it. */
    public static final String REPORT = "report";

    private static final int SHORT_ID = 8;
    private static final int MAX_FILE_BYTES = 16 << 20;

    /** Returns a session's directory. Its name is short, because a socket's path is limited to about 100 bytes. */
    public static SessionDirectory of(Vault vault, String sessionId) {
        return new SessionDirectory(vault.sessions().resolve(shortId(sessionId)));
    }

    /** The start of a session's id, by which users name it. */
    public static String shortId(String id) {
        return id.substring(0, Math.min(SHORT_ID, id.length()));
    }

    /** Where the account makes the directories of plain SSH logins. */
    public static Path logins(Vault vault) {
        return vault.sessions().resolve("logins");
    }

    /** Lists the session directories, including those of sessions that have ended and are yet to be removed. */
    public static List<SessionDirectory> all(Vault vault) throws IOException {
        var all = new ArrayList<>(in(vault.sessions()));
        all.addAll(in(logins(vault)));
        return all;
    }

    public static List<SessionDirectory> in(Path folder) throws IOException {
        var found = new ArrayList<SessionDirectory>();
        for (Path entry : Disk.list(folder)) {
            if (String.valueOf(entry.getFileName()).length() == SHORT_ID && Files.isDirectory(entry, NOFOLLOW_LINKS)) {
                found.add(new SessionDirectory(entry));
            }
        }
        return found;
    }

    /** Returns the description, or empty while the directory is being written or removed. */
    public Optional<SessionDescription> description() throws IOException {
        return SessionDescription.parse(read(DESCRIPTION));
    }

    /**
     * Returns the holder process, or empty before the sandbox has started and after the session's last process has
     * ended.
     */
    public Optional<ProcessHandle> holder(ProcessStarts starts) throws IOException {
        String[] idAndStart = read(HOLDER).strip().split(" ", 2);
        if (idAndStart.length < 2 || !idAndStart[0].matches("\\d{1,10}")) {
            return Optional.empty();
        }
        long id = Long.parseLong(idAndStart[0]);
        return starts.startOf(id).equals(Optional.of(idAndStart[1].strip())) ? ProcessHandle.of(id) : Optional.empty();
    }

    /** Whether the session is running, or its supervisor is about to start it. */
    public boolean isRunningOrStarting(ProcessStarts starts) throws IOException {
        return (read(HOLDER).isEmpty() && hasSupervisor()) || holder(starts).isPresent();
    }

    /**
     * Whether the supervisor or the session is running. The supervisor stays after the session for the last snapshot,
     * and a session over SSH can outlast its supervisor.
     */
    public boolean isInUse(ProcessStarts starts) throws IOException {
        return hasSupervisor() || holder(starts).isPresent();
    }

    /** Empty if there is no such file. */
    public String read(String name) throws IOException {
        if (!Files.isRegularFile(path.resolve(name), NOFOLLOW_LINKS)) {
            return "";
        }
        try (var input = Files.newInputStream(path.resolve(name), NOFOLLOW_LINKS)) {
            return new String(input.readNBytes(MAX_FILE_BYTES), UTF_8);
        } catch (NoSuchFileException endedMeanwhile) {
            return "";
        }
    }

    private boolean hasSupervisor() throws IOException {
        return description()
                .flatMap(SessionDescription::supervisor)
                .flatMap(ProcessHandle::of)
                .isPresent();
    }
}
