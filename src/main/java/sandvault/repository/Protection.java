package sandvault.repository;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Route;
import sandvault.os.Text;
import sandvault.policy.Access;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.repository.GitInput.Use;
import sandvault.vault.Host;
import sandvault.vault.Share;

/**
 * What the host's git would run or read in writable shares, besides the repositories that were recorded with them.
 * Each launch works it out anew, as settings and indexes change.
 */
public final class Protection {
    private static final int MAX_PATHS = 1000;

    /** Package managers replace these folders as a whole, which a read-only file in one would prevent. */
    private static final Set<String> PACKAGE_FOLDERS = Set.of("node_modules", ".venv", "venv");

    private final List<Path> shares = new ArrayList<>();
    private final Set<Path> recorded = new HashSet<>();
    private final Map<Path, Rule> readOnly = new TreeMap<>();
    private final Set<Path> unprotected = new HashSet<>();
    private final Set<Path> hardLinked = new HashSet<>();
    private final Deque<Path> repositories = new ArrayDeque<>();

    private Protection() {}

    public static Protection of(List<Share> shares, Host host) throws IOException {
        var protection = new Protection();
        for (Share share : shares) {
            if (share.mode() == Share.Mode.WRITABLE) {
                protection.shares.add(share.path());
                protection.recorded.addAll(share.repositories().keySet());
                protection.repositories.addAll(share.repositories().keySet());
                // A repository further up may keep hooks or submodules in the share.
                protection.repositories.addAll(Repository.entriesAround(share.path()));
            }
        }
        if (!protection.shares.isEmpty()) {
            protection.addAll(new GitInputs(host));
        }
        return protection;
    }

    public List<Rule> rules() {
        var rules = new ArrayList<Rule>();
        for (Rule rule : readOnly.values()) {
            if (!recorded.contains(rule.path()) && !isReadOnly(Disk.parent(rule.path()))) {
                rules.add(rule);
            }
        }
        return rules;
    }

    /** What no rule can protect: a symlink, a path that is missing, or a file that has another hard link. */
    public List<Path> watched() {
        var watched = new TreeSet<>(hardLinked);
        for (Path path : unprotected) {
            // The folders above a read-only path cannot be replaced either.
            if (!isReadOnly(path) && !isAboveAny(path, recorded) && !isAboveAny(path, readOnly.keySet())) {
                watched.add(path);
            }
        }
        return List.copyOf(watched);
    }

    private void addAll(GitInputs inputs) throws IOException {
        for (GitInput input : inputs.everywhere()) {
            add(input, Path.of("/"));
        }
        var seen = new HashSet<Path>();
        while (!repositories.isEmpty()) {
            Path entry = repositories.remove();
            if (seen.add(entry)) {
                Repository repository = Repository.at(entry);
                var added = new HashSet<List<Object>>();
                for (GitInput input : inputs.of(repository)) {
                    if (added.add(List.of(input.path(), input.use()))) {
                        add(input, repository.top());
                    }
                }
            }
            if (readOnly.size() > MAX_PATHS && rules().size() > MAX_PATHS) {
                throw new Failure("with " + entry + ", git uses over " + MAX_PATHS
                        + " paths in the shares, which is too many to keep read-only. Share a smaller folder.");
            }
        }
    }

    private void add(GitInput input, Path top) throws IOException {
        Route route = Route.of(input.path());
        Path end = route.end();
        boolean isTop = end.equals(top) || shares.contains(end);
        watch(route.symlinks());
        watch(route.detours());
        if (route.inaccessible().isPresent()) {
            // A session could restore the folder's execute permission, and change what lies inside.
            protect(
                    route.inaccessible().get(),
                    "it is closed, and the host's git looks into it",
                    Source.SHARE_GIT_INPUT);
        } else if (input.use() == Use.SUBMODULE || input.use() == Use.WORKTREE) {
            addCheckout(end);
        } else if (input.use() == Use.HOOKS && (isTop || isInPackageFolder(end))) {
            // The whole folder cannot be read-only, so each hook in it is judged alone.
            for (String name : Hooks.NAMES) {
                add(new GitInput(end.resolve(name), Use.PROGRAM), top);
            }
        } else if (!Files.exists(end) || input.use() == Use.MENTIONED || isInPackageFolder(end)) {
            watch(List.of(end));
        } else if (isInShare(end) && !isTop) {
            boolean git = Repository.isDotGit(end);
            protect(
                    end,
                    git
                            ? Rule.GIT_REASON
                            : "the host's git runs or reads it"
                                    + (input.setting().isEmpty() ? "" : ", by " + input.setting()),
                    git ? Source.SHARE_GIT : Source.SHARE_GIT_INPUT);
            if (Files.isRegularFile(end) && (int) Files.getAttribute(end, "unix:nlink") > 1) {
                hardLinked.add(end);
            }
        }
    }

    private void addCheckout(Path folder) {
        Path git = folder.resolve(".git");
        if (Files.exists(git, NOFOLLOW_LINKS)) {
            if (isInShare(folder)) {
                repositories.add(git);
            }
        } else if (shares.contains(folder) || !Files.exists(folder)) {
            watch(List.of(git));
        } else {
            protect(folder, "the host's git would enter a repository in this submodule", Source.SHARE_GIT_INPUT);
        }
    }

    private void protect(Path path, String reason, Source source) {
        if (isInShare(path)) {
            readOnly.putIfAbsent(requireUtf8(path), new Rule(path, Access.READ, reason, source));
        }
    }

    private void watch(List<Path> paths) {
        for (Path path : paths) {
            if (isInShare(path) && !shares.contains(path)) {
                unprotected.add(requireUtf8(path));
            }
        }
    }

    private static Path requireUtf8(Path path) {
        if (Text.hasLostBytes(path.toString())) {
            throw new Failure("git uses " + path + ", which cannot be protected, as its path is not UTF-8. Rename it.");
        }
        return path;
    }

    private boolean isInShare(Path path) {
        for (Path share : shares) {
            if (path.startsWith(share)) {
                return true;
            }
        }
        return false;
    }

    private boolean isInPackageFolder(Path path) {
        for (Path above = path; above != null && !shares.contains(above); above = above.getParent()) {
            if (PACKAGE_FOLDERS.contains(String.valueOf(above.getFileName()))) {
                return true;
            }
        }
        return false;
    }

    private boolean isReadOnly(Path path) {
        for (Path above = path; above != null; above = above.getParent()) {
            if (recorded.contains(above) || readOnly.containsKey(above)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isAboveAny(Path folder, Collection<Path> paths) {
        for (Path path : paths) {
            if (path.startsWith(folder) && !Files.isSymbolicLink(folder)) {
                return true;
            }
        }
        return false;
    }
}
