package sandvault.tmux;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import sandvault.os.Disk;
import sandvault.vault.SessionDirectory;
import sandvault.vault.Vault;

/**
 * The folder with the sockets of one detachable session. It lies beside the session's directory, which every sandbox hides, and
 * it is closed to the account, so a session with {@code -x} cannot enter it either.
 */
public record TmuxFolder(Path path) {
    private static final String ENDING = ".tmux";

    /** A folder with no server is one that is just being made, unless it is older than this. */
    private static final Duration WITHOUT_SERVER_AT_MOST = Duration.ofMinutes(1);

    public static TmuxFolder of(Vault vault, String sessionId) {
        return new TmuxFolder(vault.sessions().resolve(SessionDirectory.shortId(sessionId) + ENDING));
    }

    /** Those of the vault whose server is running. */
    public static List<TmuxFolder> served(Vault vault) throws IOException {
        return all(vault).stream().filter(TmuxFolder::hasServer).toList();
    }

    /** Removes what killed supervisors have left. */
    static void removeAbandoned(Vault vault) throws IOException {
        for (TmuxFolder folder : all(vault)) {
            long age = System.currentTimeMillis() - folder.path.toFile().lastModified();
            if (age > WITHOUT_SERVER_AT_MOST.toMillis() && !folder.hasServer()) {
                folder.remove();
            }
        }
    }

    public String shortId() {
        return String.valueOf(path.getFileName()).replace(ENDING, "");
    }

    public boolean hasServer() {
        try (var _ = SocketChannel.open(UnixDomainSocketAddress.of(serverSocket()))) {
            return true;
        } catch (IOException none) {
            return false;
        }
    }

    Path serverSocket() {
        return path.resolve("s");
    }

    /** The socket on which the command that the user typed hands the session to the pane. */
    Path handoverSocket() {
        return path.resolve("h");
    }

    void remove() {
        try {
            Disk.deleteTree(path);
        } catch (IOException removedMeanwhile) {
            // The next detachable session removes what is left.
        }
    }

    private static List<TmuxFolder> all(Vault vault) throws IOException {
        return Disk.list(vault.sessions()).stream()
                .filter(entry -> entry.toString().endsWith(ENDING))
                .map(TmuxFolder::new)
                .toList();
    }
}
