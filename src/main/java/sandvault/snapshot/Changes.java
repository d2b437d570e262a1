package sandvault.snapshot;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sandvault.config.RunsOnHost;
import sandvault.config.SymlinkTargets;
import sandvault.os.Handle;
import sandvault.os.Text;
import sandvault.repository.BareRepositories;
import sandvault.snapshot.Entry.Kind;

/**
 * What differs between two snapshots.
 *
 * @param all in the order of their paths, so that a folder comes before its content
 * @param bareRepositories those of the later snapshot, each with whether it is new
 * @param targets of the later snapshot's symlinks
 */
public record Changes(List<Change> all, Map<String, Boolean> bareRepositories, SymlinkTargets targets) {
    private static final Pattern GIT = Pattern.compile("(?i)(^|/)\\.git(/|$)");

    /** Below .git, also of a submodule or a worktree. */
    private static final Pattern GIT_RUNS = Pattern.compile(
            "(?is)((modules/.+|worktrees/[^/]+)/)?(config|config\\.worktree|commondir|info/attributes|hooks(/.*(?<!\\.sample))?)");

    /** Either side is absent for what was added or deleted. */
    public record Change(
            String path, @Nullable Entry from, @Nullable Entry to) {
        public String word() {
            if (from == null || to == null) {
                return from == null ? "added" : "deleted";
            }
            if (to.kind() == Kind.UNREAD) {
                return "unreadable";
            }
            return from.kind() != to.kind() ? "replaced" : from.content().equals(to.content()) ? "mode" : "changed";
        }

        boolean isFolder() {
            return (from == null || from.kind() == Kind.FOLDER) && (to == null || to.kind() == Kind.FOLDER);
        }
    }

    /**
     * One line for a reader.
     *
     * @param runsOnHost why the host's tools would run it, or empty
     */
    public record Line(String word, String path, String runsOnHost) {}

    Changes(List<Change> all) {
        this(all, Map.of(), new SymlinkTargets(Map.of()));
    }

    static Changes between(Tree from, Tree to) {
        var all = new ArrayList<Change>();
        to.entries().forEach((path, entry) -> {
            if (!Entry.same(from.at(path), entry)) {
                all.add(new Change(path, from.at(path), entry));
            }
        });
        from.entries().forEach((path, entry) -> {
            if (to.at(path) == null && !Entry.is(to.nearest(path), Kind.UNREAD)) {
                all.add(new Change(path, entry, null));
            }
        });
        all.removeIf(change -> change.from() == null
                ? Entry.is(change.to(), Kind.LEFT_OUT)
                : change.from().kind() == Kind.LEFT_OUT && change.to() == null);
        all.sort(Comparator.comparing(Change::path));
        var bare = new HashMap<String, Boolean>();
        Set<String> later = all.isEmpty()
                ? new HashSet<>()
                : BareRepositories.among(to.entries().keySet());
        later.removeIf(folder -> repositoryFolder(folder).isPresent());
        if (!later.isEmpty()) {
            Set<String> earlier = BareRepositories.among(from.entries().keySet());
            later.forEach(folder -> bare.put(folder, !earlier.contains(folder)));
        }
        var symlinks = new HashMap<String, String>();
        to.entries().forEach((path, entry) -> {
            if (entry.kind() == Kind.SYMLINK && !all.isEmpty()) {
                symlinks.put(path, entry.content());
            }
        });
        return new Changes(all, bare, SymlinkTargets.of(symlinks));
    }

    /** The .git, or the linked repository, that a path is or lies in. */
    static Optional<String> repositoryFolder(String path) {
        if (LinkedRepository.holds(path)) {
            return Optional.of(LinkedRepository.TOP);
        }
        Matcher git = GIT.matcher(path);
        return git.find() ? Optional.of(path.substring(0, git.start(2))) : Optional.empty();
    }

    /** For a path in that git folder. `git status` alone rewrites an index, so its change says little. */
    static boolean isIndex(String path, String git) {
        return path.equals(git + "/index")
                || (git.equals(LinkedRepository.TOP) && path.matches("\\.\\./worktrees/[^/]+/index"));
    }

    /** A path on one line, safe for a terminal. The linked repository shows as .git, which points to it. */
    static String shown(String path) {
        if (LinkedRepository.holds(path)) {
            return shown(".git" + path.substring(LinkedRepository.TOP.length()));
        }
        return path.isEmpty()
                ? "."
                : Text.oneLine(Text.printable(Handle.text(path))).replace('\t', '?');
    }

    /** Without folders that came or went with their content, and with a repository's own files as one line. */
    public List<Line> lines() {
        Set<String> parents = all.stream()
                .filter(change -> !change.path().isEmpty())
                .map(change -> Tree.parent(change.path()))
                .collect(Collectors.toSet());
        var lines = new ArrayList<Line>();
        var repositories = new HashSet<String>();
        for (Change change : all) {
            String path = change.path();
            Optional<String> git = repositoryFolder(path);
            String reason =
                    change.to() == null ? "" : git.isPresent() ? inRepository(change, git.get()) : runsOnHost(change);
            if (git.isPresent() && reason.isEmpty()) {
                if (!isIndex(path, git.get()) && repositories.add(git.get())) {
                    lines.add(new Line(path.equals(git.get()) ? change.word() : "changed", shown(git.get()) + "/", ""));
                }
            } else if (!reason.isEmpty()
                    || !change.isFolder()
                    || change.word().equals("mode")
                    || !parents.contains(path)) {
                lines.add(new Line(change.word(), shown(path) + (change.isFolder() ? "/" : ""), reason));
                git.filter(path::equals).ifPresent(repositories::add);
            }
        }
        return lines;
    }

    private static String inRepository(Change change, String git) {
        if (change.path().equals(git)) {
            return change.word().equals("mode")
                    ? ""
                    : change.from() == null ? "a new repository" : "git hooks and settings";
        }
        return inGitFolder(change, change.path().substring(git.length() + 1));
    }

    private static String inGitFolder(Change change, String rest) {
        // A link can put other hooks or settings in the place of a whole folder.
        boolean runs = Entry.is(change.to(), Kind.SYMLINK)
                || Entry.is(change.to(), Kind.UNREAD)
                || (GIT_RUNS.matcher(rest).matches() && !change.isFolder());
        return runs ? "git hooks and settings" : "";
    }

    private String runsOnHost(Change change) {
        String path = change.path();
        for (var bare : bareRepositories.entrySet()) {
            String rest = path.startsWith(bare.getKey())
                    ? path.substring(bare.getKey().length())
                    : "";
            if (bare.getValue() && !rest.contains("/") && BareRepositories.isMark(rest)) {
                return "a new repository";
            }
            if (!rest.isEmpty() && !inGitFolder(change, rest).isEmpty()) {
                return inGitFolder(change, rest);
            }
        }
        if (Entry.is(change.to(), Kind.UNREAD)) {
            return "it could not be checked";
        }
        return change.isFolder()
                ? ""
                : RunsOnHost.kindOf(path, Entry.is(change.to(), Kind.SYMLINK))
                        .or(() -> targets.kindOf(path))
                        .orElse("");
    }
}
