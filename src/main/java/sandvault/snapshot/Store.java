package sandvault.snapshot;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.vault.Host;

/** The user's snapshots. Each session has one before it and one after. While this is open, none is cleaned away. */
public final class Store implements AutoCloseable {
    public enum Side {
        BEFORE,
        AFTER
    }

    private static final long RETRY_MILLIS = 10;

    private final Path folder;
    private final FileChannel lock;

    public Store(Host host) throws IOException {
        this(folder(host));
    }

    Store(Path folder) throws IOException {
        this.folder = folder;
        Disk.chmod(Files.createDirectories(folder), 0700);
        Files.createDirectories(folder.resolve("trees"));
        lock = lockFile(folder);
        // A blocking wait could fail as a deadlock, because the kernel counts all threads as one owner of locks.
        while (lock.tryLock(0, 1, true) == null) {
            Programs.pause(RETRY_MILLIS);
        }
    }

    /**
     * Keeps other processes from undoing in that project until this is closed. Returns false if one is at it. Each project
     * has a byte of the lock file, as a full disk would have no room for a file.
     */
    public boolean claimForUndo(Path project) throws IOException {
        return lock.tryLock(1 + Integer.toUnsignedLong(project.toString().hashCode()), 1, false) != null;
    }

    public static Path folder(Host host) {
        return host.stateFolder().resolve("snapshots");
    }

    /** The ids of the sessions that can be undone. */
    public static Set<String> sessions(Host host) throws IOException {
        return trees(folder(host)).stream().map(Store::sessionOf).collect(Collectors.toSet());
    }

    Path folder() {
        return folder;
    }

    StoredTree require(String session, Side side) throws IOException {
        return StoredTree.read(
                find(session, side).orElseThrow(() -> new Failure("that session's snapshot has been cleaned away.")));
    }

    /** Returns the list's file. One that is the same as the list that it was scanned against becomes a hard link to that. */
    Path save(String session, Side side, Tree tree) throws IOException {
        Path file = newFile(session, side);
        Optional<Path> same = tree.omitted().source().flatMap(source -> source.fileIfSameAs(tree));
        if (same.isPresent()) {
            return Files.createLink(file, same.get());
        }
        Disk.replace(file, TreeFile.bytes(tree), 0600, _ -> {});
        return file;
    }

    void remove(String session) throws IOException {
        for (Path file : trees(folder)) {
            if (sessionOf(file).equals(session)) {
                Files.delete(file);
            }
        }
    }

    Contents contents() throws IOException {
        return new Contents(folder);
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    static FileChannel lockFile(Path folder) throws IOException {
        return FileChannel.open(
                folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }

    /** Oldest first. Their names are TIME.SESSION.SIDE. */
    static List<Path> trees(Path folder) throws IOException {
        return treeNames(folder).stream().map(folder.resolve("trees")::resolve).toList();
    }

    private static List<String> treeNames(Path folder) throws IOException {
        List<String> names = Disk.names(folder.resolve("trees"));
        names.removeIf(name -> !name.endsWith(".before") && !name.endsWith(".after"));
        return names;
    }

    static String sessionOf(Path tree) {
        return String.valueOf(tree.getFileName()).split("\\.", -1)[1];
    }

    private Path newFile(String session, Side side) {
        return folder.resolve("trees")
                .resolve(System.currentTimeMillis() + "." + session + "."
                        + side.name().toLowerCase(Locale.ROOT));
    }

    Optional<Path> find(String session, Side side) throws IOException {
        String ending = "." + session + "." + side.name().toLowerCase(Locale.ROOT);
        for (String name : treeNames(folder)) {
            if (name.endsWith(ending)) {
                return Optional.of(folder.resolve("trees").resolve(name));
            }
        }
        return Optional.empty();
    }

    Optional<Path> latest(Path project) throws IOException {
        for (String name : treeNames(folder).reversed()) {
            Path file = folder.resolve("trees").resolve(name);
            if (TreeFile.projectOf(file).equals(Optional.of(project))) {
                return Optional.of(file);
            }
        }
        return Optional.empty();
    }
}
