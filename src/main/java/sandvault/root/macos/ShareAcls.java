package sandvault.root.macos;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.os.Disk;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.vault.Ids;
import sandvault.vault.Share;
import sandvault.vault.Vault;

/**
 * Gives the account access to a share with ACLs, and withdraws it again. The user's files keep their owners and modes.
 */
record ShareAcls(Vault vault, Ids host, Reporter reporter) {
    private static final String READ = "read,readattr,readextattr,readsecurity";
    /** These rights omit writesecurity, with which a session could add ACL entries that outlast the share. */
    private static final String WRITE = READ + ",write,append,delete,writeattr,writeextattr";

    private static final int OTHERS_ENTER = 01;
    private static final List<String> FOLDERS = List.of("-type", "d");
    private static final List<String> FILES = List.of("-type", "f");

    /**
     * The others are the vault's shares. A writable one is left out: it has its entries already, and a running session
     * may be swapping symlinks in it.
     */
    void grant(Share share, List<Share> others) throws IOException {
        var pruning = new ArrayList<String>();
        for (Share other : others) {
            if (other.isWritable() && !other.isSameEntry(share) && !share.isWritable()) {
                if (share.path().startsWith(other.path())) {
                    return;
                }
                pruning.addAll(
                        List.of("-path", other.path().toString().replaceAll("[\\\\*?\\[]", "\\\\$0"), "-prune", "-o"));
            }
        }
        // The profile still hides what else these folders hold.
        for (Path above : privateAncestors(share.path())) {
            Programs.check("/bin/chmod", "-h", "+a", searchEntry(), above.toString());
        }
        // A failure on a locked file further down is ignored, but a disk with no ACLs has to be noticed here.
        Programs.check(
                "/bin/chmod",
                "-h",
                "+a",
                "group:" + vault.account() + " allow " + READ + ",search,list,directory_inherit",
                share.path().toString());
        var tree = new FileTree(share.path(), host);
        if (share.isWritable()) {
            // A file with several hard links is skipped, because it may also be a file outside the share.
            change(tree, "+a", true, outsideRepositories(share), List.of("-links", "1"));
        } else {
            change(tree, "+a", false, pruning, List.of("-links", "1"));
        }
        for (Path git : share.repositories().keySet()) {
            change(new FileTree(git, host), "+a", false, List.of(), List.of("-links", "1"));
        }
    }

    /** Removes the account's access. No process of the account may be left. */
    void withdraw(Share share, Optional<Integer> accountUid, List<Share> staying) throws IOException {
        if (Files.isDirectory(share.path(), NOFOLLOW_LINKS)
                && Disk.real(share.path()).equals(share.path())) {
            var tree = new FileTree(share.path(), host);
            if (accountUid.isPresent()) {
                tree.handOver(accountUid.get());
            }
            change(tree, "-a", true, List.of(), List.of());
            change(tree, "-a", false, List.of(), List.of());
            // What was made meanwhile has inherited entries, which -a does not match.
            tree.removeAcls(List.of("!", "-type", "l"), "-I");
        } else {
            reporter.notice(
                    share.path()
                            + " is gone. If you moved it, it still has the account's ACL entries: remove them with `chmod -RN`.");
        }
        for (Path above : privateAncestors(share.path())) {
            if (staying.stream().noneMatch(other -> other.path().startsWith(above))) {
                Programs.run("/bin/chmod", "-h", "-a", searchEntry(), above.toString());
            }
        }
    }

    private void change(FileTree tree, String how, boolean write, List<String> pruning, List<String> ofFiles)
            throws IOException {
        String allow = "group:" + vault.account() + " allow " + (write ? WRITE : READ);
        List<String> folders = FileTree.concat(pruning, FOLDERS);
        // There are two entries, because a file that inherits search becomes executable.
        tree.each(
                folders,
                "/bin/chmod",
                "-h",
                how,
                allow + (write ? ",delete_child" : "") + ",search,list,directory_inherit");
        tree.each(folders, "/bin/chmod", "-h", how, allow + ",file_inherit,directory_inherit,only_inherit");
        tree.each(Stream.of(pruning, FILES, ofFiles).flatMap(List::stream).toList(), "/bin/chmod", "-h", how, allow);
    }

    private static List<String> outsideRepositories(Share share) {
        return share.mode() == Share.Mode.WRITABLE ? List.of("-iname", ".git", "-prune", "-o") : List.of();
    }

    private String searchEntry() {
        return "user:" + vault.account() + " allow search,readattr";
    }

    private static List<Path> privateAncestors(Path path) throws IOException {
        var ancestors = new ArrayList<Path>();
        for (Path above = path.getParent(); above != null; above = above.getParent()) {
            if (Files.isDirectory(above, NOFOLLOW_LINKS) && (Disk.mode(above) & OTHERS_ENTER) == 0) {
                ancestors.add(above);
            }
        }
        return ancestors;
    }
}
