package sandvault.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.util.List;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.session.VaultContext;
import sandvault.vault.Vault;

/** A folder out of the sandbox's reach, in which a clone is finished before it enters the workspace in one step. */
final class StagingFolder implements AutoCloseable {
    private static final String PREFIX = ".stage-";

    private final Vault vault;
    private final Path folder;
    private final Thread cleaner = new Thread(this::abandon);

    StagingFolder(VaultContext context) throws IOException {
        vault = context.vault();
        Path parent = Files.createDirectories(context.platform().sharing().stagingFolder(vault, context.host()))
                .toRealPath();
        sweep(parent);
        folder = parent.resolve(PREFIX + ProcessHandle.current().pid());
        Disk.deleteTree(folder);
        Files.createDirectory(folder);
        Disk.chmod(folder, 0700);
        Runtime.getRuntime().addShutdownHook(cleaner);
        context.platform().sharing().inheritSharing(folder, vault);
    }

    Path place(String name) {
        return folder.resolve(name);
    }

    /**
     * Moves the clone into the workspace through open folder handles, since a session may replace the folder of clones
     * with a symlink at any moment.
     */
    void publish(String name, Path target) throws IOException {
        Path clones = Disk.parent(target);
        try {
            Files.createDirectory(clones);
        } catch (FileAlreadyExistsException e) {
            if (!Files.isDirectory(clones, NOFOLLOW_LINKS)) {
                throw new Failure(clones + " is a symlink or a file, not a folder. Move it away and try again.");
            }
        }
        try (var from = Files.newDirectoryStream(folder);
                var workspace = Files.newDirectoryStream(vault.workspace());
                var to = ((SecureDirectoryStream<Path>) workspace)
                        .newDirectoryStream(vault.workspace().relativize(clones), NOFOLLOW_LINKS)) {
            ((SecureDirectoryStream<Path>) from).move(Path.of(name), to, clones.relativize(target));
        }
    }

    @Override
    public void close() throws IOException {
        Disk.deleteTree(folder);
    }

    private void abandon() {
        if (!Files.exists(folder)) {
            return;
        }
        List<ProcessHandle> children = ProcessHandle.current().descendants().toList();
        children.forEach(ProcessHandle::destroyForcibly);
        try {
            Programs.pause(100);
            Disk.deleteTree(folder);
        } catch (IOException e) {
            // The next run removes the folder.
        }
    }

    private static void sweep(Path parent) throws IOException {
        for (Path other : Disk.list(parent)) {
            String name = String.valueOf(other.getFileName());
            if (name.matches("\\.stage-\\d{1,10}")
                    && ProcessHandle.of(Long.parseLong(name.substring(PREFIX.length())))
                            .isEmpty()) {
                Programs.run("rm", "-rf", "--", other.toString());
            }
        }
    }
}
