package sandvault.ios;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.policy.Policy;
import sandvault.vault.Share;
import sandvault.vault.Vault;

/** Copies an app out of the sandbox's reach, following no symlink, so that simctl installs what was checked. */
final class Bundle {
    private static final int MAX_FILES = 50_000;
    private static final long MAX_BYTES = 4L << 30;
    private static final int MAX_DEPTH = 64;

    private int files;
    private long bytes;

    private Bundle() {}

    static Path copy(String given, Vault vault, Policy policy, Path parent) throws IOException {
        Path real = Disk.real(Path.of(given)).normalize();
        // Every case gets the same message, so that it reveals nothing about the host's own files.
        var refusal =
                new Failure("app_path must be an existing bundle in " + vault.workspace() + " or in a shared folder");
        Path top = Stream.concat(
                        vault.writable().stream(), vault.shares().stream().map(Share::path))
                .filter(root -> !root.equals(vault.home()) && !isHiddenInAnyPart(real, policy))
                .filter(root -> real.startsWith(root) && !real.equals(root) && Files.isDirectory(real, NOFOLLOW_LINKS))
                .findFirst()
                .orElseThrow(() -> refusal);
        Path copy = parent.resolve(real.getFileName());
        try (var folder = Files.newDirectoryStream(top)) {
            new Bundle().enter((SecureDirectoryStream<Path>) folder, top.relativize(real), copy, 0);
        }
        return copy;
    }

    /** The app runs as the user, and could send on whatever was copied with it. */
    private static boolean isHiddenInAnyPart(Path bundle, Policy policy) {
        return !policy.shows(bundle)
                || policy.rules().stream()
                        .anyMatch(rule ->
                                rule.path().startsWith(bundle) && !rule.access().showsHostFiles());
    }

    private void enter(SecureDirectoryStream<Path> parent, Path way, Path copy, int depth) throws IOException {
        try (var folder = parent.newDirectoryStream(way.getName(0), NOFOLLOW_LINKS)) {
            if (way.getNameCount() > 1) {
                enter(folder, way.subpath(1, way.getNameCount()), copy, depth);
                return;
            }
            Files.createDirectory(copy);
            for (Path entry : folder) {
                copyEntry(folder, Objects.requireNonNull(entry.getFileName()), copy, depth);
            }
        }
    }

    private void copyEntry(SecureDirectoryStream<Path> folder, Path name, Path into, int depth) throws IOException {
        PosixFileAttributes found = folder.getFileAttributeView(name, PosixFileAttributeView.class, NOFOLLOW_LINKS)
                .readAttributes();
        bytes += found.size();
        if (++files > MAX_FILES || bytes > MAX_BYTES || depth > MAX_DEPTH) {
            throw new Failure("the bundle has more than 50,000 files, 4 GiB or 64 levels");
        }
        if (found.isDirectory()) {
            enter(folder, name, into.resolve(name), depth + 1);
        } else if (found.isRegularFile()) {
            try (var input = folder.newByteChannel(name, Set.of(READ, NOFOLLOW_LINKS))) {
                // No more is copied than was counted, because the file may be growing.

                try (var output = FileChannel.open(into.resolve(name), CREATE_NEW, WRITE)) {
                    output.transferFrom(input, 0, found.size());
                }
            }
            Files.setPosixFilePermissions(into.resolve(name), found.permissions());
        } else {
            throw new Failure("the bundle holds " + name + ", which is a symlink or a special file");
        }
    }
}
