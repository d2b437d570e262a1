package sandvault.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sandvault.os.Disk;

/**
 * Lets the host tell that there is nothing to exchange with a private git directory, without starting a session. A session that
 * forges it only keeps its own commits from the user.
 *
 * @param user the host's stamp of the user's repository, if the private directory has followed all of that
 * @param own the {@link #stampOf} the private directory, if all that it held then has been handed over
 */
record SyncStamps(String user, String own) {
    private static final String FILE = "sandvault/stamps";
    private static final String FORMAT = "1";
    private static final int MAX_BYTES = 200;

    static SyncStamps read(Path directory) {
        String[] fields = Disk.readUntrusted(directory.resolve(FILE), MAX_BYTES)
                .orElse("")
                .split("\n", -1);
        return fields.length == 4 && fields[0].equals(FORMAT)
                ? new SyncStamps(fields[1], fields[2])
                : new SyncStamps("", "");
    }

    /** Whether a session may have committed in that private git directory since the last exchange. */
    static boolean mayHoldNews(Path directory) throws IOException {
        return !Files.notExists(directory.resolve("objects"), NOFOLLOW_LINKS)
                && !read(directory).own().equals(stampOf(directory));
    }

    void write(Path directory) throws IOException {
        PrivateDirectory.put(directory.resolve(FILE), FORMAT + "\n" + user + "\n" + own + "\n");
    }

    /** It changes with any ref, and when git can no longer use the directory. */
    static String stampOf(Path directory) throws IOException {
        var names = new ArrayList<>(List.of(
                Head.NAME,
                "refs",
                "packed-refs",
                "logs/refs/stash",
                "index.lock",
                "HEAD.lock",
                "config",
                "objects/info/alternates"));
        Path worktrees = directory.resolve("worktrees");
        if (Files.isDirectory(worktrees, NOFOLLOW_LINKS) && Files.isReadable(worktrees)) {
            for (Path worktree : Disk.list(worktrees)) {
                if (Files.exists(worktree.resolve("commondir"), NOFOLLOW_LINKS)) {
                    names.add(directory.relativize(worktree.resolve(Head.NAME)).toString());
                }
            }
        }
        return FileStamp.of(directory, names) + Files.exists(directory.resolve("index"), NOFOLLOW_LINKS);
    }
}
