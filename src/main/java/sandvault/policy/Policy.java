package sandvault.policy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a session may read, write and reach. The most specific path wins, and at equal paths the stricter rule does.
 *
 * @param rules one for each path, parents before what lies below them; the first is for the root
 * @param confined false where the user turned off the kernel sandbox, so that Unix permissions are all that is promised
 * @param watched what the host's git runs or reads and no rule can protect, so that a change is only reported
 */
public record Policy(
        List<Rule> rules,
        boolean confined,
        Network network,
        Limits limits,
        List<Restriction> restrictions,
        List<Allowance> allowances,
        List<Path> watched) {
    public static final Path DEVICES = Path.of("/dev");

    private static final Rule HIDDEN = new Rule(Path.of("/"), Access.NONE, "everything that no other rule names");

    public Policy {
        var byPath = new HashMap<Path, Rule>();
        for (Rule rule : rules) {
            byPath.merge(rule.path(), rule, (a, b) -> b.access().compareTo(a.access()) < 0 ? b : a);
        }
        byPath.putIfAbsent(HIDDEN.path(), HIDDEN);
        var sorted = new ArrayList<>(byPath.values());
        // The ahead-of-time cache cannot hold the lambdas in Comparator's own methods.
        sorted.sort((a, b) -> a.path().getNameCount() == b.path().getNameCount()
                ? a.path().compareTo(b.path())
                : Integer.compare(a.path().getNameCount(), b.path().getNameCount()));
        rules = List.copyOf(sorted);
    }

    public Policy(List<Rule> rules, boolean confined) {
        this(rules, confined, Network.OPEN, Limits.USUAL, List.of(), List.of(), List.of());
    }

    /** The rule that applies to an absolute path without symlinks. */
    public Rule ruleFor(Path path) {
        for (Rule rule : rules.reversed()) {
            if (path.startsWith(rule.path())) {
                return rule;
            }
        }
        throw new IllegalArgumentException("not an absolute path: " + path);
    }

    public boolean shows(Path path) {
        return ruleFor(path).access().showsHostFiles();
    }

    /** Whether a session can read the names in a folder that is otherwise hidden. */
    public boolean showsNamesIn(Path folder) {
        for (Allowance allowance : allowances) {
            if (allowance instanceof Allowance.Listing listing
                    && listing.folder().equals(folder)) {
                return true;
            }
        }
        return false;
    }

    /** The temporary folders, to which the size limit applies. */
    public List<Path> temporaryFolders() {
        return rules.stream()
                .filter(rule -> rule.access() == Access.PRIVATE && rule.source() != Source.KERNEL)
                .map(Rule::path)
                .toList();
    }

    /** The writable folders above a rule, parents first. Renaming one would carry files out of that rule. */
    public List<Path> writableAbove(Rule rule) {
        var folders = new ArrayList<Path>();
        for (Path above = rule.path().getParent(); above != null; above = above.getParent()) {
            if (rule.access() != Access.WRITE && ruleFor(above).access() == Access.WRITE) {
                folders.addFirst(above);
            }
        }
        return folders;
    }

    /** The paths in writable shares that stay read-only, because the host's git runs what they hold. */
    public List<Path> protectedPaths() {
        var paths = new ArrayList<Path>();
        for (Rule rule : rules) {
            if (rule.source().protectsGit()) {
                paths.add(rule.path());
            }
        }
        return paths;
    }

    /** The paths of the rules that have that source. */
    public List<Path> pathsFrom(Source source) {
        var paths = new ArrayList<Path>();
        for (Rule rule : rules) {
            if (rule.source() == source) {
                paths.add(rule.path());
            }
        }
        return paths;
    }

    public List<Allowance.Symlink> symlinks() {
        var symlinks = new ArrayList<Allowance.Symlink>();
        for (Allowance allowance : allowances) {
            if (allowance instanceof Allowance.Symlink symlink) {
                symlinks.add(symlink);
            }
        }
        return symlinks;
    }

    public List<Allowance.PrivateGit> privateGit() {
        var directories = new ArrayList<Allowance.PrivateGit>();
        for (Allowance allowance : allowances) {
            if (allowance instanceof Allowance.PrivateGit directory) {
                directories.add(directory);
            }
        }
        return directories;
    }

    /** Where a session finds a file of the host's. That is its own path, unless a private git directory covers it. */
    public Path placeOf(Path path) {
        for (Allowance.PrivateGit directory : privateGit()) {
            if (path.startsWith(directory.repository())) {
                return directory.realPlace().resolve(directory.repository().relativize(path));
            }
        }
        return path;
    }

    /** Leaves a session with the user's own git directory, which it can only read. */
    public Policy without(Allowance.PrivateGit directory) {
        var otherRules = new ArrayList<>(rules);
        otherRules.removeAll(directory.rules());
        var others = new ArrayList<>(allowances);
        others.remove(directory);
        return new Policy(otherRules, confined, network, limits, restrictions, List.copyOf(others), watched);
    }

    /** Whether this is the policy of a session in a project, or in a clone of one. */
    public boolean isOfProject() {
        return !pathsFrom(Source.PROJECT).isEmpty()
                || !pathsFrom(Source.WORKSPACE_PART).isEmpty();
    }

    /** The folders between the top of a writable tree and a protected or hidden path. None can be renamed. */
    public Set<Path> fixedFolders() {
        var folders = new HashSet<Path>();
        for (Rule rule : rules) {
            folders.addAll(fixedFoldersAbove(rule));
        }
        return folders;
    }

    /** The {@link #fixedFolders} above one rule, parents first. */
    public List<Path> fixedFoldersAbove(Rule rule) {
        var folders = new ArrayList<Path>();
        for (Path above : rule.source().staysInPlace() ? writableAbove(rule) : List.<Path>of()) {
            if (!ruleFor(above).path().equals(above)) {
                folders.add(above);
            }
        }
        return folders;
    }

    public boolean hasWritableShare() {
        for (Rule rule : rules) {
            if (isWritableShare(rule)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Makes the shares read-only, keeping the same mount points and restrictions. Without those, the session could
     * rename a protected path through a descriptor that another session passes to it.
     */
    public Policy withSharesReadOnly() {
        var paths = new HashSet<Path>();
        for (Path folder : fixedFolders()) {
            if (isWritableShare(ruleFor(folder))) {
                paths.add(folder);
            }
        }
        for (Rule rule : rules) {
            if (isWritableShare(rule)) {
                paths.add(rule.path());
            }
        }
        var more = new ArrayList<Rule>();
        for (Path path : paths) {
            more.add(new Rule(path, Access.READ, "a shared folder", Source.SHARE));
        }
        return with(more);
    }

    private static boolean isWritableShare(Rule rule) {
        return rule.access() == Access.WRITE
                && (rule.source() == Source.SHARE
                        || rule.source() == Source.SHARE_WRITABLE_GIT
                        || rule.source() == Source.PROJECT);
    }

    public boolean refuses(Restriction.Feature feature) {
        for (Restriction restriction : restrictions) {
            if (restriction.feature() == feature) {
                return true;
            }
        }
        return false;
    }

    public Policy with(List<Rule> more) {
        var all = new ArrayList<>(rules);
        all.addAll(more);
        return new Policy(all, confined, network, limits, restrictions, allowances, watched);
    }

    /**
     * Adds rules that hide paths with all that lies below them, whatever other rules say of that. A protected path that
     * loses its rule in this way is still watched.
     */
    public Policy hiding(List<Rule> hidden) {
        var all = new ArrayList<Rule>();
        var nowWatched = new ArrayList<>(watched);
        for (Rule rule : rules) {
            if (!isAtOrBelowAny(rule.path(), hidden)) {
                all.add(rule);
            } else if (rule.source().protectsGit()) {
                nowWatched.add(rule.path());
            }
        }
        for (Rule rule : hidden) {
            if (!isAtOrBelowAny(rule.path().resolve("..").normalize(), hidden)) {
                all.add(rule);
            }
        }
        return new Policy(all, confined, network, limits, restrictions, allowances, List.copyOf(nowWatched));
    }

    private static boolean isAtOrBelowAny(Path path, List<Rule> rules) {
        for (Rule rule : rules) {
            if (path.startsWith(rule.path())) {
                return true;
            }
        }
        return false;
    }

    public Policy with(Network other) {
        return new Policy(rules, confined, other, limits, restrictions, allowances, watched);
    }

    public Policy with(Limits other) {
        return new Policy(rules, confined, network, other, restrictions, allowances, watched);
    }

    public Policy with(Restriction restriction) {
        var all = new ArrayList<>(restrictions);
        all.add(restriction);
        return new Policy(rules, confined, network, limits, List.copyOf(all), allowances, watched);
    }

    public Policy with(Allowance allowance) {
        var all = new ArrayList<>(allowances);
        all.add(allowance);
        return new Policy(rules, confined, network, limits, restrictions, List.copyOf(all), watched);
    }

    public Policy watching(List<Path> paths) {
        return new Policy(rules, confined, network, limits, restrictions, allowances, List.copyOf(paths));
    }

    public Optional<Allowance.GitHub> gitHub() {
        for (Allowance allowance : allowances) {
            if (allowance instanceof Allowance.GitHub hub) {
                return Optional.of(hub);
            }
        }
        return Optional.empty();
    }

    public Optional<Allowance.Containers> containers() {
        for (Allowance allowance : allowances) {
            if (allowance instanceof Allowance.Containers containers) {
                return Optional.of(containers);
            }
        }
        return Optional.empty();
    }

    public boolean reachesContainerFiles() {
        for (Allowance allowance : allowances) {
            if (allowance instanceof Allowance.ContainerFiles) {
                return true;
            }
        }
        return false;
    }
}
