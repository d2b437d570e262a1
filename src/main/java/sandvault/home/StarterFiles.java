package sandvault.home;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Handle;
import sandvault.vault.Vault;

/**
 * What a workspace holds before its first session: a README and the folder of dotfiles. The host user writes them
 * through handles, as a session may have left a symlink under either name.
 */
public record StarterFiles(Vault vault) {
    private static final String README = "SANDVAULT-README.md";

    /** Does nothing in a workspace that has been used, such as one that an uninstall left. */
    public void addReadme() throws IOException {
        try (Handle workspace = open()) {
            if (workspace.list().isEmpty()) {
                write(workspace);
            }
        }
    }

    /** Makes the folder of dotfiles. Otherwise a session would make it, and that would count among its changes. */
    public void addUserFolder() throws IOException {
        String name = String.valueOf(vault.userFolder().getFileName());
        try (Handle workspace = open()) {
            if (workspace.status(name).isEmpty()) {
                workspace.makeFolder(name, 0777);
            }
        }
    }

    /** Deletes the README unless it was changed, so that an unused workspace can go. Returns whether it did. */
    public boolean removeReadme() throws IOException {
        byte[] written = text();
        try (Handle workspace = open()) {
            Optional<Handle.Status> status = workspace.status(README);
            if (status.isEmpty() || !status.get().isFile() || status.get().size() != written.length) {
                return false;
            }
            byte[] found = new byte[written.length];
            try (Handle file = workspace.file(README)) {
                file.fill(found);
            }
            if (!Arrays.equals(found, written)) {
                return false;
            }
            workspace.remove(README, false);
            return true;
        }
    }

    /** Undoes {@link #removeReadme}. */
    public void restoreReadme() throws IOException {
        try (Handle workspace = open()) {
            write(workspace);
        }
    }

    private void write(Handle workspace) throws IOException {
        byte[] text = text();
        try (Handle file = workspace.newFile(README)) {
            file.write(text, 0, text.length, 0);
            // On macOS the group is the account's.
            file.setMode(0660);
        }
    }

    private byte[] text() {
        return """
            # The workspace of the SandVault vault "%1$s"

            You and every session of this vault can read and change everything in this folder.

            - `repos/` holds the clones that `sv-clone --vault %1$s REPOSITORY` makes.
            - `user/` is for your dotfiles. Sessions copy them into the sandbox's home, and read
              the shell's start-up files from there.
            - `tmp/` receives the files that you hand over with `sv --vault %1$s cp FILE`.

            An agent may have written any file here, this one included. Keep secrets out, and do not
            run git or other programs in this folder from the host. To get an agent's commits, run
            `sv --vault %1$s pull` in your own repository.

            `sv --help` lists the commands. You may edit or delete this file.
            """.formatted(vault.name()).getBytes(UTF_8);
    }

    /** The folders above the workspace are out of a session's reach, and may be symlinks of the administrator's. */
    private Handle open() throws IOException {
        Path workspace = vault.workspace();
        try (Handle above = Handle.passTo(Disk.real(Disk.parent(workspace)), false)) {
            return above.folder(Handle.name(String.valueOf(workspace.getFileName())));
        }
    }
}
