package sandvault.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import sandvault.os.Handle;
import sandvault.repository.IndexFile;

/** Which folders of a repository git tracks files in, read from its index. No git may run there on the host. */
final class GitIndex {
    private GitIndex() {}

    /** For paths from the repository's top. Where that cannot be told, every folder counts as tracked. */
    static Predicate<String> trackedFolders(Tree tree, String repository) {
        try (var cursor = new Cursor(tree, false)) {
            String git = gitFolder(cursor, tree.project(), Tree.child(repository, ".git"));
            List<String> names;
            try (Handle folder = cursor.holder(git).folder(cursor.name(git))) {
                names = folder.list();
            }
            var folders = new HashSet<String>();
            for (String name : names) {
                if (IndexFile.isNameOfOne(name)) {
                    addFolders(read(cursor, Tree.child(git, name)), folders);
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

    /** A submodule's or a worktree's .git is a file that names the folder. */
    private static String gitFolder(Cursor cursor, Path project, String git) throws IOException {
        if (cursor.holder(git).status(".git").filter(Handle.Status::isFolder).isPresent()) {
            return git;
        }
        Path named = project.resolve(Handle.text(git))
                .resolveSibling(new String(read(cursor, git), UTF_8)
                        .replaceFirst("^gitdir: ", "")
                        .strip())
                .normalize();
        if (!named.startsWith(project) || named.toString().length() > 2048) {
            throw new IOException("the repository lies outside the project");
        }
        return Handle.name(project.relativize(named).toString());
    }

    private static byte[] read(Cursor cursor, String path) throws IOException {
        try (Handle file = cursor.holder(path).file(cursor.name(path))) {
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
