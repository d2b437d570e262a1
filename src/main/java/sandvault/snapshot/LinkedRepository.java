package sandvault.snapshot;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import sandvault.os.Disk;
import sandvault.os.Handle;
import sandvault.repository.Repository;

/**
 * What belongs to a project in a repository outside it, to which its {@code .git} file points. Of a linked worktree that
 * is its own git folder and its branch. Of a submodule it is the whole git folder. A snapshot lists these below {@link
 * #TOP}, as if the repository were a folder of the project.
 *
 * @param parts paths from the folder. The empty one is all of it
 */
public record LinkedRepository(Path folder, List<String> parts) {
    /** No real entry has this name. */
    static final String TOP = "..";

    private static final int MAX_POINTER = 4096;
    private static final String BRANCHES = "refs/heads/";

    /** A session can write these pointers, so only a folder that it could change anyway is taken. */
    public static Optional<LinkedRepository> of(Path project, Predicate<Path> isWritable) {
        Path git = pointer(project.resolve(".git"), "gitdir: ").orElse(null);
        if (git == null) {
            return Optional.empty();
        }
        Path common = pointer(git.resolve("commondir"), "").orElse(git);
        if (!git.startsWith(common)
                || common.startsWith(project)
                || project.startsWith(git)
                || !isWritable.test(common)
                || !Repository.isGitFolder(common)) {
            return Optional.empty();
        }
        var parts = new ArrayList<>(List.of(common.relativize(git).toString()));
        if (!git.equals(common)) {
            line(git.resolve("HEAD"), "ref: ")
                    .filter(ref -> ref.startsWith(BRANCHES)
                            && Path.of(ref).normalize().toString().equals(ref))
                    .ifPresent(parts::add);
        }
        return Optional.of(new LinkedRepository(common, List.copyOf(parts)));
    }

    /** The opposite of {@link #words}. */
    public static Optional<LinkedRepository> parse(List<String> words) {
        return words.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new LinkedRepository(Path.of(words.getFirst()), List.copyOf(words.subList(1, words.size()))));
    }

    /** Whether a snapshot's path lies in the repository. */
    static boolean holds(String path) {
        return Tree.isAtOrBelow(path, TOP);
    }

    public List<String> words() {
        return Stream.concat(Stream.of(folder.toString()), parts.stream()).toList();
    }

    public boolean isOfWorktree() {
        return !parts.contains("");
    }

    /** Where a snapshot lists the parts. */
    List<String> paths() {
        return parts.stream().map(LinkedRepository::pathOf).toList();
    }

    /** Where a snapshot lists the worktree's branch, if it is on one. */
    Optional<String> branchPath() {
        return parts.stream()
                .filter(part -> part.startsWith(BRANCHES))
                .findFirst()
                .map(LinkedRepository::pathOf);
    }

    private static String pathOf(String part) {
        return part.isEmpty() ? TOP : Tree.child(TOP, Handle.name(part));
    }

    private static Optional<Path> pointer(Path file, String prefix) {
        return line(file, prefix)
                .map(text -> Disk.real(file.resolveSibling(text)).normalize());
    }

    private static Optional<String> line(Path file, String prefix) {
        return Disk.readUntrusted(file, MAX_POINTER)
                .map(String::strip)
                .filter(text -> text.startsWith(prefix) && text.indexOf(0) < 0)
                .map(text -> text.substring(prefix.length()));
    }
}
