package sandvault.snapshot;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.FileId;
import sandvault.vault.Vault;

/** Which folder a session's snapshot is of. */
public final class ProjectFolder {
    private ProjectFolder() {}

    /**
     * The repository around the start folder, or else that folder. For a session in a project it is the whole project, or the
     * whole folder that was added to it. Empty where the session cannot write, and in the account's home.
     */
    public static Optional<Path> around(Path start, Vault vault) {
        // Only the name is taken from a link. All reading goes through handles, from the root down.
        Path real = Disk.real(start).normalize();
        Optional<Path> top = top(real, vault);
        if (top.isEmpty() || vault.scope().project().isPresent()) {
            return top;
        }
        for (Path folder = real; folder != null && folder.startsWith(top.get()); folder = folder.getParent()) {
            if (Files.exists(folder.resolve(".git"), NOFOLLOW_LINKS)) {
                return Optional.of(folder);
            }
        }
        return Optional.of(real);
    }

    /** Empty if the folder is gone, or a symlink is on the way to it. */
    public static Optional<FileId> id(Path project) {
        try {
            return Optional.of(FileId.ofUntrusted(project));
        } catch (IOException goneOrSwapped) {
            return Optional.empty();
        }
    }

    /** For a path with no symlink in it. */
    public static boolean canHaveSnapshot(Path real, Vault vault) {
        return top(real, vault).isPresent();
    }

    private static Optional<Path> top(Path real, Vault vault) {
        return vault.writable().stream()
                .filter(folder -> !folder.equals(vault.home()) && real.startsWith(folder))
                .findFirst();
    }
}
