package sandvault.project;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.repository.Repository;
import sandvault.vault.Host;
import sandvault.vault.Trust;

/**
 * The folders outside a project that git needs: the top of a repository that the project is a part of, and the repository of a
 * linked worktree or a submodule.
 */
final class RepositoryFolders {
    private static final int MAX_POINTER = 4096;
    private static final int MAX_SETTINGS = 1 << 20;

    private RepositoryFolders() {}

    /** The nearest folder at or above this one that has a .git. A repository of dotfiles in the home is no project's. */
    static Optional<Path> topAround(Path folder, Host host) {
        Path home = Disk.real(host.home());
        for (Path above = folder; above != null && !home.startsWith(above); above = above.getParent()) {
            if (Files.exists(above.resolve(".git"), NOFOLLOW_LINKS)) {
                return Optional.of(above);
            }
        }
        return Optional.empty();
    }

    /** Fails if the repository's .git leads to a folder that does not own up to it. */
    static List<Path> of(Path project, Host host, Trust trust) throws IOException {
        Optional<Path> top = topAround(project, host);
        if (top.isEmpty()) {
            return List.of();
        }
        var folders = new ArrayList<Path>();
        if (!top.get().equals(project)) {
            folders.add(top.get());
        }
        Repository repository = Repository.at(top.get().resolve(".git"));
        Path common = Disk.real(repository.commonFolder()).normalize();
        if (!common.startsWith(top.get())) {
            var _ = trust.require(
                    repository.entry(),
                    "a session could have written " + repository.entry() + ", which leads to " + common + ".");
            if (!Repository.isGitFolder(common)
                    || !(isLinkedWorktree(repository, common) || isSubmodule(repository, common))) {
                throw new Failure(repository.entry() + " leads to " + common
                        + ", which does not list it as a worktree or a submodule.");
            }
            folders.add(common);
        }
        return folders;
    }

    /** Whoever wrote the .git file chose where it leads, so the repository has to point back. */
    private static boolean isLinkedWorktree(Repository repository, Path common) {
        Path own = Disk.real(repository.gitFolder()).normalize();
        return Disk.parent(own).equals(common.resolve("worktrees"))
                && Disk.readUntrusted(own.resolve("gitdir"), MAX_POINTER)
                        .filter(text -> text.indexOf(0) < 0)
                        .map(text -> Disk.real(own.resolve(text.strip())).normalize())
                        .equals(Optional.of(repository.entry()));
    }

    /** A submodule's repository points back through its setting core.worktree. */
    private static boolean isSubmodule(Repository repository, Path common) {
        Matcher worktree = Pattern.compile("(?m)^\\s*worktree\\s*=\\s*\"?([^\\x00\\r\\n]*?)\"?\\s*$")
                .matcher(Disk.readUntrusted(common.resolve("config"), MAX_SETTINGS)
                        .orElse(""));
        return worktree.find()
                && Disk.real(common.resolve(worktree.group(1))).normalize().equals(repository.top());
    }
}
