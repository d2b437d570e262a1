package sandvault.vault;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Image;

/**
 * The names and places of one sandbox, whether or not it is installed.
 *
 * @param user the host user
 * @param record the root-owned record of the installation
 * @param copies the folder of root-owned copies of the product, one for each build
 * @param runFolder the folder for the state of running sessions
 * @param shares those that a session gets now
 * @param neighbours the folders that the user's other vaults can write
 * @param trust decides which files the host may run or rely on
 * @param implied whether the user's commands get this vault without naming it
 */
public record Vault(
        String user,
        VaultName name,
        AccountName account,
        Path home,
        Path workspace,
        Path record,
        Path copies,
        Path runFolder,
        List<Share> shares,
        List<Path> neighbours,
        Scope scope,
        Trust trust,
        boolean implied) {

    private static final int MAX_SYMLINKS = 40;

    public Vault(
            String user,
            VaultName name,
            AccountName account,
            Path home,
            Path workspace,
            Path record,
            Path copies,
            Path runFolder) {
        this(
                user,
                name,
                account,
                home,
                workspace,
                record,
                copies,
                runFolder,
                List.of(),
                List.of(),
                Scope.WHOLE_VAULT,
                new Trust(List.of(home, workspace), List.of()),
                name.isDefault());
    }

    public Vault with(List<Share> usable, List<Path> others) {
        return new Vault(
                user, name, account, home, workspace, record, copies, runFolder, usable, others, scope, trust, implied);
    }

    public Vault with(Scope other) {
        return new Vault(
                user,
                name,
                account,
                home,
                workspace,
                record,
                copies,
                runFolder,
                shares,
                neighbours,
                other,
                trust,
                implied);
    }

    public Vault with(Trust other) {
        return new Vault(
                user,
                name,
                account,
                home,
                workspace,
                record,
                copies,
                runFolder,
                shares,
                neighbours,
                scope,
                other,
                implied);
    }

    /** Returns this vault such that the commands that it suggests work with the caller's environment variables. */
    public Vault forCaller(Host host) {
        return host.presetsVault() ? named() : this;
    }

    /** Returns this vault such that the commands that it suggests name it. */
    public Vault named() {
        return new Vault(
                user,
                name,
                account,
                home,
                workspace,
                record,
                copies,
                runFolder,
                shares,
                neighbours,
                scope,
                trust,
                false);
    }

    /** Whether {@code sv init} has restricted the network of the project whose settings apply. */
    public boolean isInRestrictedProject() {
        for (Project project : scope.allProjects()) {
            if (project.vault().equals(name) && scope.projectOfSettings().equals(Optional.of(project.path()))) {
                return project.share().isRestrictedProject();
            }
        }
        return false;
    }

    /** What the user types to run a command on this vault. */
    public String command(String words) {
        return implied ? "sv " + words : explicitCommand(words);
    }

    /**
     * Returns a command that names the vault. It is for a process that lacks the user's environment variables, which
     * may name another vault.
     */
    public String explicitCommand(String words) {
        return "sv --vault " + name + " " + words;
    }

    /** The copy that runs as root or as the account. */
    public Image copy(String build) {
        return new Image(copies.resolve(build));
    }

    /** Holds the session directories. Only the host user and this vault's account can enter it. */
    public Path sessions() {
        return runFolder.resolve("sessions");
    }

    /** The user's dotfiles. */
    public Path userFolder() {
        return workspace.resolve("user");
    }

    /** Where {@code sv cp} puts its copies. */
    public Path copiedFiles() {
        return workspace.resolve("tmp");
    }

    /** Holds the clones. */
    public Path clones() {
        return workspace.resolve("repos");
    }

    public Path deployKeyOf(Path clone) {
        return workspace.resolve("_sandvault/.ssh/deploy_" + clone.getFileName());
    }

    /** What sessions install for themselves. */
    public Path ownData() {
        return home.resolve(".local/share/sandvault");
    }

    /** What sessions remember of their own work. */
    public Path ownState() {
        return home.resolve(".local/state/sandvault");
    }

    /** Whether a session of this scope can write here today. Whether the host may rely on a path is for {@link #trust}. */
    public boolean holds(Path path) {
        return isBelow(path, writable());
    }

    public boolean belongsToAnother(Path path) {
        return isBelow(path, neighbours);
    }

    public List<Path> writable() {
        var folders = new ArrayList<>(List.of(home));
        if (scope.project().isEmpty()) {
            folders.add(workspace);
        }
        for (Scope.Addition addition : scope.additionsAndClone()) {
            if (addition.folder().startsWith(workspace)) {
                folders.add(addition.folder());
            }
        }
        for (Share share : shares) {
            if (share.isWritable()) {
                folders.add(share.path());
            }
        }
        return folders;
    }

    /** Resolves the symlinks of an absolute path, except those that the sandbox could have made. */
    public Path resolveOutside(Path path) throws IOException {
        var rest = new ArrayDeque<Path>();
        path.forEach(rest::add);
        Path done = Path.of("/");
        for (int symlinks = 0; !rest.isEmpty(); ) {
            Path next = done.resolve(rest.removeFirst()).normalize();
            if (holds(next) || !Files.isSymbolicLink(next)) {
                done = next;
                continue;
            }
            if (trust.couldBeWritten(next)) {
                throw new Failure(
                        next + " is a symlink that " + (belongsToAnother(next) ? "another vault" : "a session")
                                + " could have made. Name what it leads to." + trust.remedy(next));
            }
            if (++symlinks > MAX_SYMLINKS) {
                throw new Failure(path + " leads through a loop of symlinks");
            }
            Path target = Files.readSymbolicLink(next);
            for (int i = target.getNameCount() - 1; i >= 0; i--) {
                rest.addFirst(target.getName(i));
            }
            done = target.isAbsolute() ? Path.of("/") : Disk.parent(next);
        }
        return done;
    }

    private static boolean isBelow(Path path, List<Path> folders) {
        for (Path folder : folders) {
            if (path.startsWith(folder)) {
                return true;
            }
        }
        return false;
    }
}
