package sandvault.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sandvault.os.Disk;

/**
 * Keeps a private git directory whole, though the user may prune whatever none of their refs leads to. This runs inside a
 * session.
 */
record PrivateObjects(PrivateDirectory directory, Refs users) {
    private static final String STASH = "refs/stash";

    /** Those of the tips that lead to an object which is missing. */
    Set<String> broken(Collection<String> tips) throws IOException {
        var broken = new HashSet<>(tips);
        broken.removeAll(users.allTips());
        if (broken.isEmpty() || areWhole(broken)) {
            return Set.of();
        }
        for (String tip : List.copyOf(broken)) {
            if (areWhole(List.of(tip))) {
                broken.remove(tip);
            }
        }
        return broken;
    }

    /** Removes the stashes, worktrees and other refs that are broken, and returns all broken tips. */
    Set<String> dropWhatIsBroken(Refs own) throws IOException {
        Set<String> broken = broken(withOtherTips(own.allTips()));
        if (broken.isEmpty()) {
            return broken;
        }
        for (var ref : otherRefs().entrySet()) {
            if (broken.contains(ref.getValue())) {
                directory.git().run("update-ref", "--no-deref", "-d", ref.getKey());
            }
        }
        Map<String, String> stashes = directory.stashes();
        if (stashes.keySet().removeAll(broken)) {
            directory.git().run("update-ref", "-d", STASH);
            for (var stash : stashes.entrySet()) {
                directory
                        .git()
                        .run(
                                "update-ref",
                                "--create-reflog",
                                "-m",
                                stash.getValue().isEmpty() ? "stash" : stash.getValue(),
                                STASH,
                                stash.getKey());
            }
        }
        for (Path worktree : directory.addedWorktrees()) {
            if (broken.contains(PrivateDirectory.headOf(worktree))) {
                Disk.deleteTree(worktree);
            }
        }
        return broken;
    }

    /**
     * Copies what a branch, tag or stash still leads to and the user has let go of, since a session may build on that. Remote
     * branches are left out, as they are large and can be fetched again.
     */
    void copyWhatTheUserMayPrune(Refs own) throws IOException {
        var tips = new HashSet<>(List.of(own.head().commit()));
        own.tips().forEach((ref, tip) -> tips.add(ref.startsWith(Refs.REMOTES) ? "" : tip));
        Set<String> onlyHere = withOtherTips(tips);
        onlyHere.removeAll(users.allTips());
        if (directory.git().count(onlyHere, users.allTips()) > 0) {
            directory.pack(Git.range(onlyHere, users.allTips()));
        }
    }

    /** Deletes the records that lead to dropped commits: the reflogs and the commit graph. No session may be running. */
    void forgetDroppedCommits() throws IOException {
        for (String name : List.of(
                "logs/HEAD",
                "logs/refs/heads",
                "logs/refs/remotes",
                "objects/info/commit-graph",
                "objects/info/commit-graphs")) {
            Disk.deleteTree(directory.path().resolve(name));
        }
        for (Path worktree : directory.addedWorktrees()) {
            Disk.deleteTree(worktree.resolve("logs"));
        }
    }

    /** Frees the disk if the user has all that any ref leads to. The reflogs have to be gone, and the index about to be replaced. */
    void deleteIfUnused(Refs own) throws IOException {
        if (directory.addedWorktrees().isEmpty() && users.allTips().containsAll(withOtherTips(own.allTips()))) {
            for (Path folder : Disk.list(directory.path().resolve("objects"))) {
                if (!folder.endsWith("info")) {
                    Disk.deleteTree(folder);
                }
            }
            Files.createDirectory(directory.path().resolve("objects/pack"));
            Disk.deleteTree(directory.path().resolve("lfs"));
        }
    }

    /** The refs that {@link Refs} passes over, in which tools keep checkpoints and the like. */
    private Map<String, String> otherRefs() throws IOException {
        var refs = new HashMap<String, String>();
        for (String line : directory
                .git()
                .run("for-each-ref", "--format=%(refname) %(objectname)")
                .lines()
                .toList()) {
            String[] refAndTip = line.split(" ", 2);
            if (!refAndTip[0].equals(STASH) && Refs.FOLLOWED.stream().noneMatch(refAndTip[0]::startsWith)) {
                refs.put(refAndTip[0], refAndTip[1]);
            }
        }
        return refs;
    }

    /** Adds the stashes, the other refs, and the detached HEADs of added worktrees. */
    private Set<String> withOtherTips(Set<String> tips) throws IOException {
        var all = new HashSet<>(tips);
        all.addAll(directory.stashes().keySet());
        all.addAll(otherRefs().values());
        for (Path worktree : directory.addedWorktrees()) {
            all.add(PrivateDirectory.headOf(worktree));
        }
        all.removeIf(tip -> !tip.matches(Refs.OBJECT_ID));
        return all;
    }

    private boolean areWhole(Collection<String> tips) throws IOException {
        return directory
                .git()
                .patient()
                .attempt(
                        Git.range(tips, users.allTips()),
                        List.of("rev-list", "--objects", "--quiet", "--missing=allow-promisor", "--stdin"))
                .succeeded();
    }
}
