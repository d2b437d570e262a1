package sandvault.home;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Parcel;
import sandvault.vault.Host;
import sandvault.vault.Vault;

/**
 * The two halves of {@code sv cp}. The host reads, and a session writes, so no symlink in the workspace can redirect
 * the host's writes.
 */
public final class HostFiles {
    private static final int MAX_FILES = 1000;
    private static final long MAX_BYTES = 1L << 30;

    private HostFiles() {}

    /** Checks the files and returns their real paths. Files that are already in the vault are not examined. */
    public static List<Path> check(List<String> names, Host host, Vault vault) throws IOException {
        if (names.size() > MAX_FILES) {
            throw new Failure("`sv cp` takes at most 1,000 files. Pack them with tar.");
        }
        var files = new ArrayList<Path>();
        long bytes = 0;
        for (String name : names) {
            Path named = host.workingFolder().resolve(name);
            Path file = vault.resolveOutside(named);
            files.add(file);
            if (vault.holds(file)
                    && (Files.isRegularFile(file, NOFOLLOW_LINKS)
                            || Files.isSymbolicLink(file)
                            || file.startsWith(vault.home()))) {
                continue;
            }
            if (vault.holds(file) || !Files.isRegularFile(file) || !Files.isReadable(file)) {
                throw new Failure((name.isEmpty() ? "an empty name" : name) + " " + fault(named, file)
                        + ", so nothing was copied.");
            }
            bytes += Files.size(file);
            if (bytes > MAX_BYTES) {
                throw new Failure(
                        "with " + name + " the files are over 1 GiB. Move them into " + vault.workspace() + ".");
            }
        }
        return files;
    }

    /** Stores the files and returns their paths. No file overwrites another. */
    public static List<Path> receive(InputStream parcel, Vault vault) throws IOException {
        Path folder = Files.createDirectories(vault.copiedFiles());
        var placed = new ArrayList<Path>();
        Parcel.read(parcel, (name, mode, content) -> {
            Path draft = folder.resolve(".sv-" + UUID.randomUUID());
            try {
                Disk.replace(draft, content, mode | 0600, _ -> {});
                placed.add(place(draft, name));
            } finally {
                Files.deleteIfExists(draft);
            }
        });
        return placed;
    }

    private static Path place(Path draft, String name) throws IOException {
        int dot = name.indexOf('.', 1) < 0 ? name.length() : name.lastIndexOf('.');
        for (int number = 1; ; number++) {
            Path target = draft.resolveSibling(
                    number == 1 ? name : name.substring(0, dot) + "-" + number + name.substring(dot));
            try {
                return Files.createLink(target, draft);
            } catch (FileAlreadyExistsException taken) {
                if (Files.isRegularFile(target, NOFOLLOW_LINKS) && Files.mismatch(target, draft) < 0) {
                    return target;
                }
            }
        }
    }

    private static String fault(Path named, Path file) {
        if (Files.isDirectory(file)) {
            return "is a folder, and `sv cp` takes files alone and no destination";
        }
        // A symlink to a pipe, such as /dev/stdin, resolves to no file.
        return Files.exists(file) || (named.startsWith("/dev") && Files.exists(named))
                ? "is not a regular file that you can read"
                : "does not exist";
    }
}
