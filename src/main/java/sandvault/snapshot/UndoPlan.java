package sandvault.snapshot;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sandvault.os.Handle;
import sandvault.snapshot.Entry.Kind;

/**
 * What an undo is to make of a project. A pure function of three snapshots.
 *
 * @param later of the steps, those at which the project has changed since the session ended
 * @param stay what has changed since then elsewhere, and is not as it was before the session
 * @param gaps what the snapshot cannot bring back
 * @param endIsUnknown whether the session has no snapshot of its end, so that all changes since its start count as its own
 */
public record UndoPlan(
        Tree present, Tree target, Changes steps, Changes later, Changes stay, Gaps gaps, boolean endIsUnknown) {
    /**
     * What keeps the project from becoming as the snapshot had it.
     *
     * @param leftOut folders that are gone, and that the snapshot left out
     * @param unsaved what has changed or is gone, and could not be read or stored when the snapshot was taken
     * @param editedPrograms what the session edited in folders that are left out, and is still so
     * @param unread whether something that cannot be read now is new or different
     * @param repository whether the linked repository, or the worktree's branch in it, cannot go back with the files
     */
    public record Gaps(
            List<String> leftOut,
            List<String> unsaved,
            List<String> editedPrograms,
            boolean unread,
            boolean repository) {
        static final Gaps NONE = new Gaps(List.of(), List.of(), List.of(), false, false);
    }

    /** Begins the name of a file that an undo has yet to move into place. */
    static final String DRAFT = ".sv-undo-";

    /**
     * Takes back what the session changed, and a repository's own files as a whole.
     *
     * @param named paths that go back whoever changed them, and then alone
     * @param readOnly paths that the session could not change, which stay as long as they exist
     */
    static UndoPlan of(Tree before, Tree after, Tree present, List<String> named, List<String> readOnly) {
        Predicate<String> wanted = !named.isEmpty()
                ? path -> Tree.isInAny(path, named)
                : present.at("") == null ? _ -> true : touched(before, after, present);
        var untouchable = new ArrayList<>(
                readOnly.stream().filter(path -> present.at(path) != null).toList());
        if (before.at(LinkedRepository.TOP) == null || !Entry.is(present.at(LinkedRepository.TOP), Kind.FOLDER)) {
            // Its parts alone would be no repository.
            untouchable.add(LinkedRepository.TOP);
        }
        Predicate<String> chosen = path -> !Tree.isInAny(path, untouchable) && wanted.test(path);
        Tree target = target(before, present, chosen);
        Changes steps = Changes.between(present, target);
        Set<String> paths = steps.all().stream().map(Changes.Change::path).collect(Collectors.toSet());
        Map<Boolean, List<Changes.Change>> since = Changes.between(after, present).all().stream()
                .filter(change -> !Entry.is(after.nearest(change.path()), Kind.UNREAD) && !isDraft(change.path()))
                .filter(change -> paths.contains(change.path()) || !Entry.same(before.at(change.path()), change.to()))
                .collect(Collectors.partitioningBy(change -> paths.contains(change.path())));
        return new UndoPlan(
                present,
                target,
                steps,
                new Changes(since.getOrDefault(true, List.of())),
                new Changes(since.getOrDefault(false, List.of())),
                gaps(before, present, steps, wanted, editedPrograms(before, after, present, named)),
                false);
    }

    UndoPlan withUnknownEnd() {
        return new UndoPlan(present, target, steps, later, stay, gaps, true);
    }

    /** From the project's top. */
    public List<String> changedPaths() {
        return steps.all().stream().map(change -> Handle.text(change.path())).toList();
    }

    /** What could not be saved, and so is not touched. */
    public List<String> unread() {
        return present.shownPaths(entry -> entry.kind() == Kind.UNREAD);
    }

    /** Files that the undo removes or overwrites, though the disk has no room to keep them for a redo. */
    public List<String> notKept() {
        return steps.all().stream()
                .filter(step -> step.from() != null && step.from().isUnstored())
                .map(step -> Changes.shown(step.path()))
                .toList();
    }

    /** Whether the project will be as the snapshot had it, as far as that was asked for. */
    public boolean isComplete() {
        // Not a comparison with Gaps.NONE, as the first call of a record's equals is slow.
        return gaps.leftOut().isEmpty()
                && gaps.unsaved().isEmpty()
                && gaps.editedPrograms().isEmpty()
                && !gaps.unread()
                && !gaps.repository();
    }

    /** The repository outside the project, if the undo changes it. */
    public Optional<LinkedRepository> changedRepository() {
        return present.linked().filter(_ -> changesLinked(steps));
    }

    /** The names of the linked worktrees that git will no longer know, in repositories that stay. */
    public List<String> droppedWorktrees() {
        return steps.all().stream()
                .filter(step -> step.to() == null && Entry.is(step.from(), Kind.FOLDER))
                .map(Changes.Change::path)
                .filter(path -> path.matches("(?s)(.*/)?\\.git/worktrees/[^/]+")
                        && target.at(Tree.parent(Tree.parent(path))) != null)
                .map(path -> Changes.shown(Tree.name(path)))
                .toList();
    }

    /** Whether that path, from the project's top, came into being after the session ended. */
    public boolean wasAddedSince(String path) {
        String name = Handle.name(path);
        return Stream.concat(later.all().stream(), stay.all().stream())
                .anyMatch(change -> change.from() == null && change.path().equals(name));
    }

    public boolean hasSameSteps(UndoPlan other) {
        return Changes.between(present, other.present).all().stream()
                .allMatch(change -> Entry.same(present.at(change.path()), target.at(change.path()))
                        && Entry.same(other.present.at(change.path()), other.target.at(change.path())));
    }

    private static boolean changesLinked(Changes steps) {
        return steps.all().stream()
                .anyMatch(step ->
                        LinkedRepository.holds(step.path()) && !Changes.isIndex(step.path(), LinkedRepository.TOP));
    }

    private static Gaps gaps(
            Tree before, Tree present, Changes steps, Predicate<String> wanted, List<String> editedPrograms) {
        var leftOut = new ArrayList<String>();
        var unsaved = new ArrayList<String>();
        before.entries().forEach((path, entry) -> {
            Entry now = present.at(path);
            if (entry.kind() == Kind.LEFT_OUT && now == null && wanted.test(path)) {
                leftOut.add(Changes.shown(path));
            } else if ((entry.isUnstored()
                            ? !Entry.same(entry, now)
                            : entry.kind() == Kind.UNREAD && !Entry.is(present.nearest(path), Kind.UNREAD))
                    && wanted.test(path)) {
                unsaved.add(Changes.shown(path));
            }
        });
        boolean repositoryIsGone = before.at(LinkedRepository.TOP) != null
                && !Entry.is(present.at(LinkedRepository.TOP), Kind.FOLDER)
                && wanted.test(LinkedRepository.TOP);
        // git then keeps it in one file with all the others.
        boolean branchIsPacked = before.linked()
                .flatMap(LinkedRepository::branchPath)
                .filter(branch -> before.at(branch) == null && present.at(branch) == null)
                .isPresent();
        boolean unread = present.entries().entrySet().stream()
                .anyMatch(one ->
                        one.getValue().kind() == Kind.UNREAD && !isSameUnread(one.getValue(), before.at(one.getKey())));
        return new Gaps(
                leftOut, unsaved, editedPrograms, unread, repositoryIsGone || (branchIsPacked && changesLinked(steps)));
    }

    private static List<String> editedPrograms(Tree before, Tree after, Tree present, List<String> named) {
        List<String> tops = named.stream().map(Handle::text).toList();
        Set<String> stillEdited = Set.copyOf(LeftOutChange.editedPrograms(before, present));
        return LeftOutChange.editedPrograms(before, after).stream()
                .filter(path -> stillEdited.contains(path) && (tops.isEmpty() || Tree.isInAny(path, tops)))
                .toList();
    }

    private static boolean isSameUnread(Entry now, @Nullable Entry then) {
        return then != null && Entry.same(now, then) && now.stamp() == then.stamp();
    }

    private static Predicate<String> touched(Tree before, Tree after, Tree present) {
        Set<String> repositories = Changes.between(before, after).all().stream()
                .flatMap(change ->
                        Changes.repositoryFolder(change.path())
                                .filter(git -> !Changes.isIndex(change.path(), git))
                                .stream())
                .collect(Collectors.toSet());
        return path -> {
            Optional<String> git = Changes.repositoryFolder(path);
            if (git.isPresent() && !isDraft(path)) {
                // A part of it would not fit the rest.
                return repositories.contains(git.get()) || isOnlyIndex(path, git.get(), before, after, present);
            }
            return !Entry.same(before.at(path), after.at(path))
                    || Entry.is(after.nearest(path), Kind.UNREAD)
                    || isDraft(path)
                    || wasLeftOpen(before.at(path), present.at(path));
        };
    }

    private static boolean isOnlyIndex(String path, String git, Tree before, Tree after, Tree present) {
        return Entry.is(after.nearest(git), Kind.UNREAD)
                || (Changes.isIndex(path, git)
                        && !Entry.same(before.at(path), after.at(path))
                        && Entry.same(after.at(path), present.at(path)));
    }

    /** By an undo that was killed while it worked in a read-only folder. */
    private static boolean wasLeftOpen(@Nullable Entry then, @Nullable Entry now) {
        return then != null
                && now != null
                && then.kind() == Kind.FOLDER
                && now.kind() == Kind.FOLDER
                && now.mode() == (then.mode() | 0700);
    }

    private static boolean isDraft(String path) {
        return path.contains(DRAFT) && Tree.name(path).matches("\\.sv-undo-\\p{XDigit}{32}");
    }

    private static Tree target(Tree before, Tree present, Predicate<String> chosen) {
        var target = new TreeMap<>(present.entries());
        for (var one : present.entries().entrySet()) {
            String path = one.getKey();
            if (chosen.test(path) && !isBeyondReach(path, before, present) && !holdsOtherBranches(path, present)) {
                target.remove(path);
            }
        }
        // No file can come back in the place of a folder that holds what has to stay.
        var pinned = new HashSet<String>();
        present.entries().forEach((path, entry) -> {
            String above = path;
            while ((entry.kind() == Kind.UNREAD || entry.kind() == Kind.LEFT_OUT) && pinned.add(above)) {
                above = Tree.parent(above);
            }
        });
        var restored = new ArrayList<String>();
        before.entries().forEach((path, entry) -> {
            boolean possible = entry.kind() == Kind.FILE
                    || entry.kind() == Kind.SYMLINK
                    || entry.kind() == Kind.FOLDER
                    || Entry.same(entry, present.at(path));
            if (chosen.test(path)
                    && possible
                    && (entry.kind() == Kind.FOLDER || !pinned.contains(path))
                    && !isBeyondReach(path, before, present)) {
                target.put(path, entry);
                restored.add(path);
            }
        });
        // What comes back needs its folders, whatever has become of them.
        for (String path : restored) {
            for (String above = Tree.parent(path);
                    !path.isEmpty() && !Entry.is(target.get(above), Kind.FOLDER);
                    above = Tree.parent(above)) {
                target.put(above, Objects.requireNonNull(before.at(above)));
            }
        }
        // What stays keeps its folders, unless a file comes back in the place of one.
        for (String path : List.copyOf(target.keySet())) {
            String above = Tree.parent(path);
            var missing = new ArrayList<String>();
            for (;
                    !path.isEmpty() && !target.containsKey(above) && !missing.contains(above);
                    above = Tree.parent(above)) {
                missing.add(above);
            }
            if (!path.isEmpty() && target.containsKey(above) && !Entry.is(target.get(above), Kind.FOLDER)) {
                target.remove(path);
            } else {
                missing.forEach(folder -> target.put(folder, Objects.requireNonNull(present.at(folder))));
            }
        }
        return present.with(target);
    }

    /** A worktree's snapshot lists the folders above its branch, but not what else is in them. */
    private static boolean holdsOtherBranches(String path, Tree present) {
        return present.linked()
                .flatMap(LinkedRepository::branchPath)
                .filter(branch -> branch.startsWith(path + "/"))
                .isPresent();
    }

    /** What either snapshot does not hold is left alone. */
    private static boolean isBeyondReach(String path, Tree before, Tree present) {
        return Entry.is(present.at(path), Kind.LEFT_OUT)
                || Entry.is(present.nearest(path), Kind.UNREAD)
                || Entry.lacksContent(before.nearest(path));
    }
}
