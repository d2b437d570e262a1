package sandvault.session;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.policy.Policy;
import sandvault.vault.Vault;

/**
 * Where a session is to start. Naming a folder grants no access to it.
 *
 * @param named whether the user gave it as PATH
 * @param typed the same folder as the user spells it, which may be through symlinks
 */
public record StartFolder(Path path, boolean named, Path typed) {
    private static final int MAX_GIT_FILE = 4096;

    public StartFolder(Path path, boolean named) {
        this(path, named, path);
    }

    /** Refuses a PATH that is no folder, as far as the host can tell without following the sandbox's symlinks. */
    public static StartFolder resolve(Optional<String> given, VaultContext context) throws IOException {
        Vault vault = context.vault();
        if (given.isEmpty()) {
            return new StartFolder(
                    context.host().workingFolder(), false, context.host().workingFolderAsTyped());
        }
        String text = given.get();
        Path path = vault.resolveOutside(
                text.equals("~") || text.startsWith("~/")
                        ? Path.of(vault.home() + text.substring(1))
                        : context.host().workingFolder().resolve(text));
        if (text.isEmpty() || (vault.holds(path) ? isMissingFromWorkspace(path, vault) : !Files.isDirectory(path))) {
            throw new Failure(notAFolder(text.isEmpty() ? "an empty PATH" : text));
        }
        Path typed = context.host().workingFolderAsTyped().resolve(text).normalize();
        return new StartFolder(path, true, Disk.real(typed).equals(path) ? typed : path);
    }

    static String notAFolder(String what) {
        return what + " is not a folder. PATH names the folder to start in, and a program's arguments follow `--`.";
    }

    private static boolean isMissingFromWorkspace(Path path, Vault vault) {
        if (!path.startsWith(vault.workspace())) {
            return false;
        }
        for (int count = vault.workspace().getNameCount() + 1; count <= path.getNameCount(); count++) {
            Path step = Path.of("/").resolve(path.subpath(0, count));
            if (!Files.isDirectory(step, NOFOLLOW_LINKS)) {
                return !Files.isSymbolicLink(step);
            }
        }
        return false;
    }

    /** The repository that a linked worktree around this folder points to, if the policy hides it. */
    Optional<Path> hiddenRepository(Policy policy) {
        for (Path folder = path; folder != null && policy.shows(folder); folder = folder.getParent()) {
            Path git = folder.resolve(".git");
            if (Files.exists(git, NOFOLLOW_LINKS)) {
                return Disk.readUntrusted(git, MAX_GIT_FILE)
                        .filter(text -> text.startsWith("gitdir: /") && text.indexOf('\0') < 0)
                        .map(text -> Path.of(text.substring("gitdir: ".length()).strip())
                                .normalize())
                        .filter(repository -> !policy.shows(repository));
            }
        }
        return Optional.empty();
    }
}
