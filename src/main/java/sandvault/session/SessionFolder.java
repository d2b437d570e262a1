package sandvault.session;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import sandvault.os.Disk;

/** A folder on the host for the sockets and files of one session. It goes when the session ends. */
public record SessionFolder(Path path) {
    private static final String ENDING = ".d";

    /** Has the supervisor's process id. The folder is made before the plan, whose lock tells the same. */
    private static final String OWNER = "supervisor";

    private static final long UNOWNED_AT_MOST_MILLIS = 60_000;

    /** The name is short, because a socket's path holds about 100 bytes. */
    public static SessionFolder of(Path plans, String session) {
        return new SessionFolder(plans.resolve(SessionRecord.shortId(session) + ENDING));
    }

    /** Makes it, unless it is there. */
    public Path open() throws IOException {
        if (!Files.exists(path)) {
            Disk.chmod(Files.createDirectory(path), 0750);
            Files.writeString(path.resolve(OWNER), ProcessHandle.current().pid() + "\n");
        }
        return path;
    }

    void delete() throws IOException {
        try {
            Disk.deleteTree(path);
        } catch (DirectoryNotEmptyException | NoSuchFileException changedMeanwhile) {
            // By a last connection of the proxy, or by another sweep. A later sweep removes what is left.
        }
    }

    /** Removes the folders of supervisors that were killed before they wrote a plan. It is given all that lies beside. */
    static void sweep(List<Path> files) {
        for (Path file : files) {
            String name = file.toString();
            if (!name.endsWith(ENDING)) {
                continue;
            }
            String session = name.substring(0, name.length() - ENDING.length());
            var folder = new SessionFolder(file);
            try {
                if (files.stream().noneMatch(other -> other.toString().startsWith(session + "-"))
                        && folder.isAbandoned()) {
                    folder.delete();
                }
            } catch (IOException removedMeanwhile) {
                // By its supervisor, or by another sweep.
            }
        }
    }

    private boolean isAbandoned() throws IOException {
        String owner = Files.exists(path.resolve(OWNER)) ? Files.readString(path.resolve(OWNER)) : "";
        if (owner.matches("\\d{1,10}\n")) {
            return ProcessHandle.of(Long.parseLong(owner.strip())).isEmpty();
        }
        return System.currentTimeMillis() - Files.getLastModifiedTime(path).toMillis() > UNOWNED_AT_MOST_MILLIS;
    }
}
