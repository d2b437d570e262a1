package sandvault.git;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Handle;
import sandvault.vault.Vault;

/**
 * A file in a clone's .git with the id of its record. It travels with the clone, and so tells when an undo or a move
 * has put one project's clone in the place of another's. It guards against accidents only, as a session can change it.
 */
final class CloneMarker {
    private static final String NAME = "sandvault-clone";
    private static final String FORMAT = "1 ";

    private CloneMarker() {}

    /** Writes the marker in a clone that no session can reach yet. */
    static void write(Path staged, String id) throws IOException {
        if (!id.isEmpty()) {
            Files.writeString(staged.resolve(".git").resolve(NAME), FORMAT + id + "\n");
        }
    }

    /**
     * Returns the id, or empty for a clone of an earlier release, a repository that was made anew, or a file that holds
     * no id.
     */
    static Optional<String> read(Path clone, Vault vault) {
        byte[] bytes = new byte[64];
        try (Handle git = Handle.passTo(
                        Disk.real(vault.workspace())
                                .resolve(vault.workspace().relativize(clone))
                                .resolve(".git"),
                        false);
                Handle file = git.file(NAME)) {
            return Optional.of(new String(bytes, 0, file.fill(bytes), US_ASCII))
                    // The id is checked strictly, because it may go into a shell command.
                    .filter(text -> text.matches(FORMAT + "[0-9a-f]{32}\n"))
                    .map(text -> text.substring(FORMAT.length()).strip());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Refuses the clone if it has an id that is not in {@code expected}, which is an id or a serving command. */
    static void require(Path clone, String expected, Vault vault) {
        if (read(clone, vault).filter(id -> !expected.contains(id)).isPresent()) {
            throw new Failure(clone + " now holds another project's clone, which was restored or moved there. Move it "
                    + "away, and then put this project's clone back or make a new one. To use it as it is, delete its .git/"
                    + NAME + ".");
        }
    }
}
