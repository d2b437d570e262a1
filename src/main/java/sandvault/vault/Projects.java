package sandvault.vault;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Route;

/** Finds the project that a folder belongs to, among those of all the user's vaults. */
public record Projects(Vault vault) {
    /** For an absolute path as the user gave it. A symlink that a session could have made never leads into a project. */
    public Optional<Project> around(Path path) {
        if (vault.scope().allProjects().isEmpty()) {
            return Optional.empty();
        }
        Route route = Route.of(path);
        for (Path symlink : route.symlinks()) {
            if (vault.trust().couldBeWritten(symlink)) {
                return recordedAround(symlink);
            }
        }
        Optional<Project> recorded = recordedAround(route.end());
        if (recorded.isPresent() && recorded.get().isInPlace()) {
            return recorded;
        }
        Optional<Project> moved = movedAround(route.end());
        return moved.isPresent() ? moved : recorded;
    }

    private Optional<Project> recordedAround(Path folder) {
        for (Project project : vault.scope().allProjects()) {
            if (folder.startsWith(project.path())) {
                return Optional.of(project);
            }
        }
        return Optional.empty();
    }

    /** A folder that was moved into a workspace or a share is a part of that now. */
    private Optional<Project> movedAround(Path folder) {
        if (vault.holds(folder)
                || vault.neighbours().stream()
                        .anyMatch(other -> folder.startsWith(other)
                                && recordedAround(other).isEmpty())) {
            return Optional.empty();
        }
        List<Project> missing = vault.scope().allProjects().stream()
                .filter(project -> !project.isInPlace())
                .toList();
        for (boolean surely : new boolean[] {true, false}) {
            for (Project project : missing) {
                for (Path above = folder; above != null; above = above.getParent()) {
                    if (surely ? isNewPlace(above, project) : looksLike(above, project)) {
                        return Optional.of(new Project(project.vault(), project.share(), above));
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static boolean isNewPlace(Path folder, Project project) {
        boolean isBehindNewSymlink =
                !folder.equals(project.path()) && Disk.real(project.path()).equals(folder);
        return isBehindNewSymlink
                || (project.share().id().isUnique() && project.share().id().isAt(folder));
    }

    /** A move to another file system gives a folder a new id. */
    private static boolean looksLike(Path folder, Project project) {
        return Objects.equals(folder.getFileName(), project.path().getFileName())
                && !Files.isDirectory(project.path(), NOFOLLOW_LINKS)
                && Files.exists(folder.resolve(".git"))
                        == project.share()
                                .repositories()
                                .containsKey(project.path().resolve(".git"));
    }
}
