package sandvault.session;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.vault.Vault;

/**
 * Where a session is to start. Naming a folder grants no access to it.
 *
 * @param named whether the user gave it as PATH
 */
public record StartFolder(Path path, boolean named) {
    private static final int MAX_GIT_FILE = 4096;

    /** Refuses a PATH that is no folder, as far as the host can tell without following the sandbox's links. */
    public static StartFolder resolve(Optional<String> given, VaultContext context) throws IOException {
        Vault vault = context.vault();
        if (given.isEmpty()) {
            return new StartFolder(context.host().workingFolder(), false);
        }
        String text = given.get();
        Path path = vault.resolveOutside(
                text.equals("~") || text.startsWith("~/")
                        ? Path.of(vault.home() + text.substring(1))
                        : context.host().workingFolder().resolve(text));
        if (text.isEmpty() || (vault.holds(path) ? isMissingFromWorkspace(path, vault) : !Files.isDirectory(path))) {
            throw new Failure(notAFolder(text.isEmpty() ? "an empty PATH" : text));
        }
        return new StartFolder(path, true);
    }

    void addTo(Draft draft, boolean onTerminal, Reporter reporter) throws IOException {
        Vault vault = draft.context().vault();
        boolean visible =
                draft.context().host().isInsideSession() || draft.policy().shows(path);
        String notice = "the sandbox cannot see " + path + ", so it starts in " + vault.workspace()
                + (vault.belongsToAnother(path)
                        ? ". That folder is another vault's: `sv vaults` names it, for --vault."
                        : ". Bring a project in with `" + vault.command("clone") + "` or `" + vault.command("share")
                                + "`.");
        if (visible && path.toString().indexOf(0xfffd) >= 0) {
            // The JVM has put that character in the place of the bytes, so the session would start somewhere else.
            throw new Failure("the name of " + path
                    + " is not valid UTF-8, so no session can start there. Rename it, or start above it.");
        }
        draft.variable("INITIAL_DIR", path);
        draft.step("start", visible ? path : vault.workspace());
        if (named && vault.holds(path)) {
            draft.step("if-start-is-missing", Text.printable(notAFolder(path.toString())));
        }
        if (named || onTerminal) {
            if (visible) {
                draft.step("if-start-is-closed", Text.printable(notice));
            } else {
                reporter.notice(notice);
            }
        }
        if (visible) {
            hiddenRepository(draft)
                    .ifPresent(repository -> reporter.notice(
                            "this is a linked git worktree, and the " + "sandbox cannot see its repository at "
                                    + repository + ". git will fail here. Use a clone."));
        }
    }

    private static String notAFolder(String what) {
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

    private Optional<Path> hiddenRepository(Draft draft) throws IOException {
        for (Path folder = path; folder != null && draft.policy().shows(folder); folder = folder.getParent()) {
            Path git = folder.resolve(".git");
            if (Files.exists(git, NOFOLLOW_LINKS)) {
                return Disk.readUntrusted(git, MAX_GIT_FILE)
                        .filter(text -> text.startsWith("gitdir: /") && text.indexOf('\0') < 0)
                        .map(text -> Path.of(text.substring("gitdir: ".length()).strip())
                                .normalize())
                        .filter(repository -> !draft.policy().shows(repository));
            }
        }
        return Optional.empty();
    }
}
