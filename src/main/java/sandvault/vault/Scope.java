package sandvault.vault;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Which part of its vault a session gets.
 *
 * @param project the one that the session is started in, if any, or the clone of one
 * @param cloneOf the project that this is a clone of, if it is one
 * @param additions what that session can write besides the project
 * @param outOfSight the vault's projects and writable shares that the session does not get
 * @param allProjects those of all the user's vaults
 */
public record Scope(
        Optional<Path> project,
        Optional<Path> cloneOf,
        List<Addition> additions,
        List<Path> outOfSight,
        List<Project> allProjects) {
    public static final Scope WHOLE_VAULT =
            new Scope(Optional.empty(), Optional.empty(), List.of(), List.of(), List.of());

    /**
     * Another project, a writable share or a folder of the workspace.
     *
     * @param origin the option or the line of the settings that names it
     */
    public record Addition(Path folder, String origin) {}

    /** Works out what is out of sight, given a vault's record. */
    public static Scope of(
            Optional<Path> project,
            Optional<Path> cloneOf,
            List<Addition> additions,
            List<Share> recorded,
            List<Project> allProjects) {
        var scope = new Scope(project, cloneOf, additions, List.of(), allProjects);
        var outOfSight = new ArrayList<Path>();
        for (Share share : recorded) {
            if (share.isWritable() && !scope.includes(share)) {
                outOfSight.add(share.path());
            }
        }
        return new Scope(project, cloneOf, additions, List.copyOf(outOfSight), allProjects);
    }

    /** Those of a vault's recorded shares that the session gets. */
    public List<Share> among(List<Share> recorded) {
        var shares = new ArrayList<Share>();
        for (Share share : recorded) {
            if (includes(share)) {
                shares.add(share);
            }
        }
        return shares;
    }

    /** The project whose settings apply. */
    public Optional<Path> projectOfSettings() {
        return cloneOf.isPresent() ? cloneOf : project;
    }

    /** The additions, and the clone if the session is in one. */
    public List<Addition> additionsAndClone() {
        var all = new ArrayList<>(additions);
        if (cloneOf.isPresent()) {
            all.add(new Addition(project.orElseThrow(), "sv clone"));
        }
        return all;
    }

    public Optional<Addition> additionAt(Path folder) {
        for (Addition addition : additions) {
            if (addition.folder().equals(folder)) {
                return Optional.of(addition);
            }
        }
        return Optional.empty();
    }

    public boolean hasProjectIn(VaultName vault) {
        for (Project any : allProjects) {
            if (any.vault().equals(vault)) {
                return true;
            }
        }
        return false;
    }

    private boolean includes(Share share) {
        Path folder = share.owner().orElse(share.path());
        if (project.equals(Optional.of(folder)) || additionAt(folder).isPresent()) {
            return true;
        }
        return !share.isProject() && share.owner().isEmpty() && (project.isEmpty() || !share.isWritable());
    }
}
