package sandvault.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import sandvault.os.Digests;
import sandvault.os.Disk;
import sandvault.repository.IndexFile;
import sandvault.vault.Ids;

/**
 * Brings the index of a private git directory in line with the user's. This runs inside a session.
 *
 * @param hidden the paths from the top that sessions cannot see
 */
record PrivateIndex(PrivateDirectory directory, List<String> hidden, Ids user, Ids account) {
    /** What belongs to an unfinished operation, besides {@link Refs#OPERATION_FILES}. */
    private static final List<String> MORE_FILES = List.of(
            "MERGE_MSG", "MERGE_MODE", "REBASE_HEAD", "ORIG_HEAD", "BISECT_LOG", "BISECT_TERMS", "BISECT_NAMES");

    boolean exists() {
        return Files.isRegularFile(file());
    }

    /** What the user has staged. Unlike their index file, that stays the same when git only refreshes timestamps. */
    String usersStagedChanges(Head head) throws IOException {
        Git real = directory.realGit();
        return Files.exists(directory.real().resolve("index"))
                ? real.run(
                        "diff-index",
                        "--cached",
                        "--no-renames",
                        "--ita-visible-in-index",
                        real.orEmptyTree(head.commit()),
                        "--")
                : "";
    }

    /** Stands for all that {@link #copy} would bring, beyond the files of HEAD. */
    String stampOf(String stagedChanges) throws IOException {
        return Digests.shortOf(stagedChanges
                + hidden
                + FileStamp.of(directory.real(), Refs.OPERATION_FILES)
                + FileStamp.of(directory.real().resolve("info/sparse-checkout")));
    }

    /** Takes the user's index, and with it any merge or rebase that they have not finished. */
    void copy(Head head, boolean hasStagedChanges) throws IOException {
        Path real = directory.real();
        for (String name : Stream.concat(Refs.OPERATION_FILES.stream(), MORE_FILES.stream())
                .toList()) {
            PrivateDirectory.mirror(real.resolve(name), directory.path().resolve(name));
        }
        // The user's rebase would go on signing, with a key that is not here.
        Disk.deleteTree(directory.path().resolve("rebase-merge/gpg_sign_opt"));
        Disk.deleteTree(file());
        for (Path source : Disk.list(real)) {
            Path name = real.relativize(source);
            if (name.toString().startsWith("sharedindex.")) {
                PrivateDirectory.mirror(source, directory.path().resolve(name));
            }
        }
        if (Files.exists(real.resolve("index"))) {
            FileTime written = Files.getLastModifiedTime(real.resolve("index"));
            byte[] index = Files.readAllBytes(real.resolve("index"));
            Files.write(
                    file(),
                    directory.repository().place().mounted() ? IndexFile.withOwner(index, user, account) : index);
            if (hasStagedChanges) {
                keepStagedObjects(head.commit());
            }
            skipHiddenFiles();
            backdate(written);
        }
    }

    /** Moves it from one commit to another, keeping what is staged. Returns false if that conflicts, and changes nothing then. */
    boolean advance(String from, String to) throws IOException {
        Git git = directory.git();
        FileTime written = exists() ? Files.getLastModifiedTime(file()) : FileTime.fromMillis(0);
        if (!git.succeeds("read-tree", "-m", "-i", git.orEmptyTree(from), git.orEmptyTree(to))) {
            return false;
        }
        skipHiddenFiles();
        backdate(written);
        return true;
    }

    /** Makes it hold exactly that commit. */
    void reset(String commit) throws IOException {
        Disk.deleteTree(file());
        directory.git().run("read-tree", directory.git().orEmptyTree(commit));
        skipHiddenFiles();
    }

    private Path file() {
        return directory.path().resolve("index");
    }

    /** git distrusts the entries that are as new as the index, and could not check them here, with no working tree. */
    private void backdate(FileTime written) throws IOException {
        Files.setLastModifiedTime(file(), written);
    }

    /** The user may unstage a file, and have git prune it and the trees that the index caches, before the session's commit of it reaches them. */
    private void keepStagedObjects(String head) throws IOException {
        String tree = directory.git().orEmptyTree(head) + "^{tree}";
        directory.pack(Git.range(List.of(), List.of(directory.git().run("rev-parse", tree))), "--indexed-objects");
    }

    /** Otherwise git would report a hidden file as changed or deleted, and commit that. */
    private void skipHiddenFiles() throws IOException {
        if (hidden.isEmpty()) {
            return;
        }
        var words = new ArrayList<>(List.of("ls-files", "-z", "--"));
        hidden.forEach(path -> words.add(":(literal)" + path));
        String tracked = directory.git().run("", words);
        if (!tracked.isEmpty()) {
            // It fails for a file that is in conflict, which is for the user to resolve.
            var _ = directory.git().attempt(tracked, List.of("update-index", "--skip-worktree", "-z", "--stdin"));
        }
    }
}
