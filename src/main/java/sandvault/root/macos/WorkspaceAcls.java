package sandvault.root.macos;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.platform.macos.MacLayout;
import sandvault.vault.Ids;
import sandvault.vault.Vault;

/** Lets both sides edit all of the workspace, whatever their umask. A session may be changing it meanwhile. */
record WorkspaceAcls(Vault vault, Ids host, Ids account) {

    /**
     * A script that enters a folder, checks that no symlink led elsewhere, and runs a command on single entries there.
     */
    private static final String IN_FOLDER = "cd -P \"$0\" && [ \"$(/bin/pwd -P)\" = \"$0\" ] && exec \"$@\"";

    private static final int BATCH = 500;
    /**
     * The time limit for one batch. A session can replace a listed file with a FIFO, and root holds its lock while it
     * waits.
     */
    private static final Duration BATCH_LIMIT = Duration.ofSeconds(60);

    /** Adds the ACLs of files that were moved in, or with {@code all} replaces every ACL. */
    void repair(boolean all) throws IOException {
        Path workspace = vault.workspace();
        share(Disk.parent(workspace), List.of("./" + workspace.getFileName()), true, true);
        run(workspace, List.of("."), "chown", "" + host.uid());
        Disk.chmod(workspace, 0770);
        var folders = new ArrayDeque<>(List.of(workspace));
        while (!folders.isEmpty()) {
            try {
                folders.addAll(repairEntries(folders.removeLast(), all));
            } catch (NoSuchFileException | NotDirectoryException removedMeanwhile) {
                // What a session makes inherits the ACLs.
            }
        }
    }

    /** Gives the files back to the user. No process of the account may be left. */
    static void withdraw(Path workspace, Ids host, int accountUid) throws IOException {
        if (Files.isDirectory(workspace, NOFOLLOW_LINKS) && Disk.owner(workspace) == host.uid()) {
            var tree = new FileTree(workspace, host);
            tree.handOver(accountUid);
            // A file with several hard links is skipped, because it may also be another user's file outside the
            // workspace.
            List<String> inside = List.of("(", "-type", "d", "-o", "-links", "1", ")");
            tree.removeAcls(inside, "-N");
            tree.each(FileTree.concat(inside, List.of("-user", "" + host.uid())), "chown", "-h", ":" + host.gid());
            Disk.chmod(workspace, 0700);
        }
    }

    /** Repairs the ACLs of a folder's entries, and returns the folders among them. */
    private List<Path> repairEntries(Path folder, boolean all) throws IOException {
        var below = new ArrayList<Path>();
        var folders = new ArrayList<String>();
        var files = new ArrayList<String>();
        for (Path entry : Disk.list(folder)) {
            Map<String, Object> found =
                    Files.readAttributes(entry, "unix:gid,nlink,isDirectory,isOther", NOFOLLOW_LINKS);
            boolean isFolder = Boolean.TRUE.equals(found.get("isDirectory"));
            if (isFolder) {
                below.add(entry);
            }
            // A new file takes its folder's group, so another group marks one that was moved in.
            boolean shared = found.getOrDefault("gid", -1).equals(account.gid());
            // A file with several hard links may also be a file outside, and chmod would wait for a FIFO's writer.
            boolean isPlain = found.getOrDefault("nlink", 0).equals(1) && Boolean.FALSE.equals(found.get("isOther"));
            if ((all || !shared) && (isFolder || isPlain)) {
                (isFolder ? folders : files).add("./" + entry.getFileName());
            }
        }
        share(folder, folders, true, all);
        share(folder, files, false, all);
        return below;
    }

    private void share(Path folder, List<String> names, boolean areFolders, boolean replace) throws IOException {
        String allow = "group:" + vault.account() + " allow " + MacLayout.WORKSPACE_RIGHTS;
        for (int from = 0; from < names.size(); from += BATCH) {
            List<String> batch = names.subList(from, Math.min(from + BATCH, names.size()));
            if (replace) {
                run(folder, batch, "/bin/chmod", "-h", "-N");
            }
            if (areFolders) {
                // There are two entries, because a file that inherits search becomes executable.
                run(folder, batch, "/bin/chmod", "-h", "+a", allow + ",delete_child,search,list,directory_inherit");
                run(folder, batch, "/bin/chmod", "-h", "+a", allow + ",file_inherit,directory_inherit,only_inherit");
            } else {
                run(folder, batch, "/bin/chmod", "-h", "+a", allow);
            }
            // The group is set last, because it marks that the rest is done. The owner is not changed, because root's
            // chown keeps a set-uid bit.
            run(folder, batch, "chown", "-h", ":" + account.gid());
        }
    }

    private void run(Path folder, List<String> names, String... command) throws IOException {
        var words = new ArrayList<>(List.of("/bin/sh", "-c", IN_FOLDER, folder.toString()));
        words.addAll(List.of(command));
        words.addAll(names);
        Programs.Result result = Programs.runWithin(Programs.builder(words), BATCH_LIMIT)
                .orElseThrow(() -> new Failure("sharing the files in " + folder + " did not finish. End the running"
                        + " sessions, and try again."));
        // Below the top, a locked or vanished file must not stop the build.
        if (!result.succeeded() && !vault.holds(folder)) {
            throw new Failure("cannot share " + vault.workspace() + " with the account: " + result.output());
        }
    }
}
