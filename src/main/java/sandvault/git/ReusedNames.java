package sandvault.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sandvault.os.Failure;
import sandvault.session.VaultContext;
import sandvault.vault.Vault;

/**
 * Keeps what a deleted clone left behind, its remote and its snapshots, away from a later clone of the same name.
 * Names are compared in any letter case, as macOS does.
 */
public record ReusedNames(VaultContext context) {
    /**
     * Refuses a remote whose clone was deleted. The words are those that follow the folder in its serving command,
     * which runs without the environment variables that may name the user's usual vault.
     */
    public void refuseEarlierRemote(Path folder, List<String> words) throws IOException {
        Vault vault = context.vault();
        for (Clone clone : Clone.all(vault, context.host())) {
            if (!folder.toString().equalsIgnoreCase(clone.folder(vault).toString())) {
                continue;
            }
            if (!clone.isServedBy(String.join(" ", words))) {
                throw new Failure("the clone of this remote was deleted, and " + clone.folder(vault)
                        + " now belongs to another project. Run `" + vault.explicitCommand(Clone.wordsToMake(""))
                        + "` for a new one, or remove the remote.");
            }
            if (!clone.isThere(vault)) {
                throw Clone.gone(folder, vault.explicitCommand(Clone.wordsToMake(clone.task())));
            }
        }
        if (folder.equals(Clone.folder(vault, String.valueOf(folder.getFileName())))) {
            CloneMarker.require(folder, String.join(" ", words), vault);
        }
    }

    /** Refuses to undo a session that worked in an earlier clone. The start time is in milliseconds since 1970. */
    public void refuseEarlierSnapshot(Path project, long started) throws IOException {
        for (Path clone : madeAfter(started, project)) {
            if (isIn(clone, project.toString())) {
                throw new Failure("that session worked in an earlier clone, which was deleted. To bring that back, "
                        + "first move the present " + clone + " away.");
            }
        }
    }

    /**
     * Refuses an undo of a folder above the clones if it would change a later clone. The paths are relative to the
     * project's top.
     */
    public void refuseChangesToLaterClones(Path project, long started, List<String> paths) throws IOException {
        for (Path clone : madeAfter(started, project)) {
            if (paths.stream().anyMatch(path -> isIn(clone, project + "/" + path))) {
                throw new Failure("this undo would change the clone " + clone + ", which was made after that session "
                        + "began. Move the clone away first, or name the paths to undo after `--`.");
            }
        }
    }

    /** The present clones in the workspace that holds the project. */
    public List<Path> clonesBeside(Path project) throws IOException {
        return madeAfter(Long.MIN_VALUE, project);
    }

    private List<Path> madeAfter(long time, Path project) throws IOException {
        var folders = new ArrayList<Path>();
        for (Vault vault : context.vaults().all()) {
            if (project.startsWith(vault.workspace())) {
                Clone.all(vault, context.host()).stream()
                        .filter(clone -> time < clone.made() && clone.isThere(vault))
                        .forEach(clone -> folders.add(clone.folder(vault)));
            }
        }
        return folders;
    }

    private static boolean isIn(Path clone, String path) {
        String place = clone + "/";
        return (path + "/").regionMatches(true, 0, place, 0, place.length());
    }
}
