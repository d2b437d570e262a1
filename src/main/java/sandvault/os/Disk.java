package sandvault.os;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** File operations that set modes regardless of the umask, and never leave a file half written. */
public final class Disk {
    /** Inspects a new file before it takes the place of the old one. */
    public interface Check {
        void accept(Path candidate) throws IOException;
    }

    private Disk() {}

    public static void replace(Path file, String text, int mode) throws IOException {
        replace(file, text.getBytes(UTF_8), mode, _ -> {});
    }

    public static void replace(Path file, byte[] content, int mode, Check check) throws IOException {
        replace(file, new ByteArrayInputStream(content), mode, check);
    }

    public static void replace(Path file, InputStream content, int mode, Check check) throws IOException {
        // sudo, sshd and cron all ignore a name like this one.
        Path candidate = Files.createFile(
                parent(file).resolve(".sv-" + Randomness.token() + ".new"),
                PosixFilePermissions.asFileAttribute(Set.of(OWNER_READ, OWNER_WRITE)));
        try {
            try (var channel = FileChannel.open(candidate, WRITE)) {
                content.transferTo(Channels.newOutputStream(channel));
                channel.force(true);
            }
            chmod(candidate, mode);
            check.accept(candidate);
            Files.move(candidate, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(candidate);
        }
    }

    /** Makes a folder that is closed to others from its first moment. */
    public static Path createPrivateFolder(Path folder) throws IOException {
        return Files.createDirectory(folder, ownerOnly());
    }

    /** The same for a folder and those above it, where they are missing. */
    public static Path createPrivateFolders(Path folder) throws IOException {
        return Files.createDirectories(folder, ownerOnly());
    }

    private static FileAttribute<?> ownerOnly() {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
    }

    /** Makes a folder, or corrects its owner and mode. Refuses a symlink or file in its place. */
    public static void folder(Path folder, int uid, int gid, int mode) throws IOException {
        if (!Files.exists(folder, NOFOLLOW_LINKS)) {
            Files.createDirectory(folder);
        }
        if (!Files.isDirectory(folder, NOFOLLOW_LINKS)) {
            throw new Failure(folder + " is a symlink or a file, not a folder. Move it away and try again.");
        }
        chown(folder, uid, gid);
        Files.setAttribute(folder, "unix:mode", mode, NOFOLLOW_LINKS);
    }

    /** Makes named pipes that all who can reach them may read and write. */
    public static List<Path> makePipes(List<Path> pipes) throws IOException {
        var command = new ArrayList<>(List.of("mkfifo", "-m", "666"));
        pipes.forEach(pipe -> command.add(pipe.toString()));
        Programs.check(command.toArray(new String[0]));
        return pipes;
    }

    public static void chown(Path path, int uid, int gid) throws IOException {
        Files.setAttribute(path, "unix:uid", uid, NOFOLLOW_LINKS);
        Files.setAttribute(path, "unix:gid", gid, NOFOLLOW_LINKS);
    }

    public static void chmod(Path path, int mode) throws IOException {
        Files.setAttribute(path, "unix:mode", mode);
    }

    public static void chmodUnlessSymlink(Path path, int mode) throws IOException {
        Files.setAttribute(path, "unix:mode", mode, NOFOLLOW_LINKS);
    }

    /** Returns the type and permission bits, following symlinks. */
    public static int mode(Path path) throws IOException {
        return (int) Files.getAttribute(path, "unix:mode");
    }

    public static int owner(Path path) throws IOException {
        return (int) Files.getAttribute(path, "unix:uid", NOFOLLOW_LINKS);
    }

    public static long inode(Path path) throws IOException {
        return (long) Files.getAttribute(path, "unix:ino", NOFOLLOW_LINKS);
    }

    /** Whether the cause is a full disk or quota. Java gives only the C library's text for those. */
    public static boolean isFull(IOException failure) {
        String text = String.valueOf(failure.getMessage());
        return text.contains("No space left on device") || text.contains("quota exceeded");
    }

    /** The entries of a folder in name order, or none if it is missing. */
    public static List<Path> list(Path folder) throws IOException {
        var entries = new ArrayList<Path>();
        if (Files.isDirectory(folder)) {
            try (var stream = Files.newDirectoryStream(folder)) {
                stream.forEach(entries::add);
            } catch (NoSuchFileException deletedMeanwhile) {
                // Then it is missing.
            }
        }
        Collections.sort(entries);
        return entries;
    }

    /** The same for a folder of ours, whose names are ASCII. This takes a fraction of the time. */
    public static List<String> names(Path folder) throws IOException {
        String[] names = folder.toFile().list();
        var sorted = new ArrayList<>(names == null ? List.<String>of() : Arrays.asList(names));
        if (names == null) {
            // File.list does not say why it failed. The folder may be unreadable, missing or just created.
            for (Path entry : list(folder)) {
                sorted.add(String.valueOf(entry.getFileName()));
            }
        }
        Collections.sort(sorted);
        return sorted;
    }

    /**
     * Reads the start of a regular file that a sandbox can change. The result is empty if there is no such file, or if
     * its path contains a symlink.
     */
    public static Optional<String> readUntrusted(Path file, int maxBytes) {
        try {
            if (!Files.isRegularFile(file, NOFOLLOW_LINKS) || !file.toRealPath().equals(file)) {
                return Optional.empty();
            }
            var text = new FutureTask<>(() -> readThroughHandles(file, maxBytes));
            Thread.ofPlatform().daemon().start(text);
            // It may have become a named pipe meanwhile, which would never open.
            return Optional.of(text.get(1, TimeUnit.SECONDS));
        } catch (IOException | ExecutionException | TimeoutException | InterruptedException e) {
            return Optional.empty();
        }
    }

    private static String readThroughHandles(Path file, int maxBytes) throws IOException {
        try (var input = openThroughHandles(Path.of("/"), file)) {
            return new String(input.readNBytes(maxBytes), UTF_8);
        }
    }

    /** Follows no symlink below {@code start}, even one that appears meanwhile. */
    public static InputStream openThroughHandles(Path start, Path file) throws IOException {
        try (var folder = Files.newDirectoryStream(start)) {
            return open((SecureDirectoryStream<Path>) folder, start.relativize(file));
        }
    }

    private static InputStream open(SecureDirectoryStream<Path> folder, Path rest) throws IOException {
        if (rest.getNameCount() == 1) {
            return Channels.newInputStream(folder.newByteChannel(rest, Set.of(READ, NOFOLLOW_LINKS)));
        }
        try (var below = folder.newDirectoryStream(rest.getName(0), NOFOLLOW_LINKS)) {
            return open(below, rest.subpath(1, rest.getNameCount()));
        }
    }

    /** Copies a file to the first free name of the form NAME.old, NAME.old2. */
    public static Path keepCopy(Path file) throws IOException {
        for (int number = 1; ; number++) {
            Path copy = file.resolveSibling(file.getFileName() + ".old" + (number == 1 ? "" : number));
            if (!Files.exists(copy, NOFOLLOW_LINKS)) {
                return Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
    }

    /** Deletes a tree without following symlinks. It is meant for the account's own folders. */
    public static void deleteTree(Path path) throws IOException {
        if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
            if (!Files.isReadable(path) || !Files.isWritable(path) || !Files.isExecutable(path)) {
                chmod(path, 0700);
            }
            for (Path entry : list(path)) {
                deleteTree(entry);
            }
        }
        Files.deleteIfExists(path);
    }

    /** Returns whether the folder is gone. */
    public static boolean deleteIfEmpty(Path folder) throws IOException {
        try {
            if (Files.isDirectory(folder, NOFOLLOW_LINKS)) {
                Files.delete(folder);
            }
            return !Files.exists(folder, NOFOLLOW_LINKS);
        } catch (DirectoryNotEmptyException e) {
            return false;
        }
    }

    /** Resolves the symlinks in as much of an absolute path as exists and is accessible. */
    public static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            return real(parent(path)).resolve(path.getFileName());
        }
    }

    /** The folder above an absolute path. The root is its own parent. */
    public static Path parent(Path path) {
        Path parent = path.getParent();
        return parent == null ? path : parent;
    }
}
