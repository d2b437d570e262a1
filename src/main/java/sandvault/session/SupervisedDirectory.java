package sandvault.session;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sandvault.os.Background;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.vault.ProcessStarts;
import sandvault.vault.SessionDescription;
import sandvault.vault.SessionDirectory;

/**
 * A {@link SessionDirectory} from its supervisor's side, which makes and removes it. The folder above admits only the
 * host user and the account, so here the mode bits for others stand for the account.
 */
public final class SupervisedDirectory implements Closeable {
    /** A directory with no description is one that a supervisor is just making, unless it is older than this. */
    private static final long UNDESCRIBED_AT_MOST_MILLIS = 60_000;

    private static final Set<String> KEPT_WHILE_RUNNING =
            Set.of(SessionDirectory.DESCRIPTION, SessionDirectory.POLICY, SessionDirectory.HOLDER);

    private static final String CONTROL = "control";

    private final String id;
    private final SessionDirectory directory;
    private final boolean overSsh;
    private final ProcessStarts starts;
    private final Background<List<Path>> pipes;

    public SupervisedDirectory(VaultContext context, String id, boolean overSsh) throws IOException {
        this(context, id, overSsh, List.of());
    }

    /** The named pipes of the services are made with the control pipe, since Java needs a program to make any. */
    public SupervisedDirectory(VaultContext context, String id, boolean overSsh, List<String> servicesPipes)
            throws IOException {
        this.id = id;
        this.directory = SessionDirectory.of(context.vault(), id);
        this.overSsh = overSsh;
        this.starts = context.platform().processStarts();
        Disk.chmod(Files.createDirectory(path()), 0755);
        var description = SessionDescription.of(
                id, Optional.of(ProcessHandle.current().pid()), overSsh, context.vault(), context.copy());
        write(SessionDirectory.DESCRIPTION, description.text(), 0644);
        var wanted = new ArrayList<>(List.of(path().resolve(CONTROL)));
        for (String name : servicesPipes) {
            Path pipe = path().resolve(name);
            Disk.chmod(Files.createDirectories(Disk.parent(pipe)), 0755);
            wanted.add(pipe);
        }
        pipes = Background.start(() -> Disk.makePipes(wanted));
    }

    public String id() {
        return id;
    }

    public Path path() {
        return directory.path();
    }

    /** Waits until it has been made. */
    public Path pipe(String name) throws IOException {
        var _ = pipes.await();
        return path().resolve(name);
    }

    /** Whether the entry script has reported that the sandbox is on. */
    public boolean hasStarted() {
        try {
            return directory.read(SessionDirectory.REPORT).lines().anyMatch("started"::equals);
        } catch (IOException removedMeanwhile) {
            return false;
        }
    }

    Path controlPipe() throws IOException {
        return pipe(CONTROL);
    }

    boolean isOverSsh() {
        return overSsh;
    }

    Path write(String name, String text, int mode) throws IOException {
        Path file = Files.writeString(path().resolve(name), text);
        Disk.chmod(file, mode);
        return file;
    }

    /** Removes the directories that killed supervisors left, and those of SSH sessions that have ended since. */
    void removeAbandonedOthers() throws IOException {
        for (SessionDirectory other : SessionDirectory.in(Disk.parent(path()))) {
            try {
                if (!other.path().equals(path()) && isAbandoned(other)) {
                    remove(other.path(), Set.of());
                }
            } catch (IOException removedMeanwhileOrUnreadable) {
                // This session is running by now, and must not fail of another's directory.
            }
        }
    }

    /** What a session over SSH leaves running is still a session, so its directory stays for {@code sv ps}. */
    @Override
    public void close() throws IOException {
        try {
            var _ = pipes.await();
        } catch (Failure reportedAlready) {
            // The session failed of it.
        }
        remove(path(), overSsh && directory.holder(starts).isPresent() ? KEPT_WHILE_RUNNING : Set.of());
    }

    private boolean isAbandoned(SessionDirectory other) throws IOException {
        // This is read first, because a directory that has no description yet does not count as in use.
        boolean isComplete = other.description().isPresent();
        long age = System.currentTimeMillis()
                - Files.getLastModifiedTime(other.path()).toMillis();
        return (isComplete || age > UNDESCRIBED_AT_MOST_MILLIS) && !other.isInUse(starts);
    }

    private static void remove(Path directory, Set<String> kept) throws IOException {
        try {
            for (Path entry : Disk.list(directory)) {
                if (!kept.contains(String.valueOf(entry.getFileName()))) {
                    Disk.deleteTree(entry);
                }
            }
            Disk.deleteIfEmpty(directory);
        } catch (DirectoryNotEmptyException | NoSuchFileException changedMeanwhile) {
            // A last connection of the proxy, or another supervisor, was at work there. A later session removes what is
            // left.
        }
    }
}
