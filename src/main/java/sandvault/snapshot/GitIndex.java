package sandvault.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import sandvault.os.Disk;
import sandvault.os.Handle;
import sandvault.repository.IndexFile;
import sandvault.repository.Repository;

/** Which folders of a repository git tracks files in, read from its index. No git may run there on the host. */
final class GitIndex {
    private static final int MAX_PATH = 2048;

    private GitIndex() {}

    /** For paths from the repository's top. Where that cannot be told, every folder counts as tracked. */
    static Predicate<String> trackedFolders(Tree tree, String repository) {
        try (var cursor = new Cursor(tree, false);
                Handle git = gitFolder(cursor, tree.project(), Tree.child(repository, ".git"))) {
            var folders = new HashSet<String>();
            for (String name : git.list()) {
                if (IndexFile.isNameOfOne(name)) {
                    addFolders(read(git, name), folders);
                }
            }
            return folders::contains;
        } catch (IOException | InvalidPathException cannotTell) {
            return _ -> true;
        }
    }

    private static void addFolders(byte[] index, Set<String> folders) throws IOException {
        for (IndexFile.Entry entry : IndexFile.entries(index, false).orElseThrow(() -> new IOException("no index"))) {
            // A submodule's own path counts too.
            String folder = entry.isGitlink() ? entry.path() : Tree.parent(entry.path());
            while (!folder.isEmpty() && folders.add(folder)) {
                folder = Tree.parent(folder);
            }
        }
    }

    /** A submodule's or a worktree's .git is a file that names the folder, which may lie outside the project. */
    private static Handle gitFolder(Cursor cursor, Path project, String git) throws IOException {
        Handle top = cursor.holder(git);
        if (top.status(".git").filter(Handle.Status::isFolder).isPresent()) {
            return top.folder(".git");
        }
        Path named = project.resolve(Handle.text(git))
                .resolveSibling(new String(read(top, ".git"), UTF_8)
                        .replaceFirst("^gitdir: ", "")
                        .strip())
                .normalize();
        if (named.toString().length() > MAX_PATH || !(named.startsWith(project) || Repository.isGitFolder(named))) {
            throw new IOException("there is no such repository");
        }
        try (Handle above = Handle.passTo(Disk.parent(named), false)) {
            return above.folder(Handle.name(String.valueOf(named.getFileName())));
        }
    }

    private static byte[] read(Handle folder, String name) throws IOException {
        try (Handle file = folder.file(name)) {
            long size = file.status().size();
            if (size > IndexFile.MAX_BYTES) {
                throw new IOException("too large");
            }
            byte[] bytes = new byte[(int) size];
            file.fill(bytes);
            return bytes;
        }
    }
}
