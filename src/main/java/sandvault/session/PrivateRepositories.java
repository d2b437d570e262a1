package sandvault.session;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sandvault.os.Digests;
import sandvault.os.Disk;
import sandvault.os.FileId;
import sandvault.policy.Access;
import sandvault.policy.Allowance;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.repository.Repository;
import sandvault.vault.Share;

/** Finds the repositories in a session's projects that get a private git directory. */
public record PrivateRepositories(VaultContext context) {
    /** Each costs a launch a few runs of git. Submodules and linked worktrees do not count. */
    public static final int MAX_DIRECTORIES = 20;

    /** For a policy that already keeps the user's git directories read-only. */
    public List<PrivateRepository> under(Policy policy) throws IOException {
        var found = new LinkedHashMap<Path, PrivateRepository>();
        var places = new ArrayList<Allowance.PrivateGit>();
        for (Share project : projects()) {
            for (Path entry : entriesOf(project, policy)) {
                Repository repository = Repository.at(entry);
                Path gitFolder = Disk.real(repository.gitFolder()).normalize();
                Path common = Disk.real(repository.commonFolder()).normalize();
                if (!gitFolder.startsWith(common) || !isUsable(gitFolder, policy) || !isUsable(common, policy)) {
                    continue;
                }
                Allowance.PrivateGit place = placeAround(common, places);
                // A session could have written a .git file, and so have chosen any repository that it can read.
                if (place == null
                        && places.size() < MAX_DIRECTORIES
                        && context.trust().check(entry).isPresent()) {
                    place = place(project, common);
                    places.add(place);
                }
                if (place != null) {
                    found.putIfAbsent(
                            gitFolder,
                            new PrivateRepository(project.path(), repository.top(), gitFolder, common, place));
                }
            }
        }
        return List.copyOf(found.values());
    }

    /** Gives the policy its private git directories. */
    Policy addTo(Policy base) throws IOException {
        Policy policy = base;
        for (PrivateRepository repository : under(base)) {
            Allowance.PrivateGit place = repository.place();
            if (!policy.allowances().contains(place)) {
                policy = adding(place, policy);
            }
        }
        return policy;
    }

    static Policy adding(Allowance.PrivateGit place, Policy policy) {
        var rules = new ArrayList<>(place.rules());
        if (!policy.ruleFor(place.repository()).path().equals(place.repository())) {
            rules.add(new Rule(place.repository(), Access.READ, "a project's repository", Source.PROJECT_REPOSITORY));
        }
        return policy.with(rules).with(place);
    }

    /** The folder is named by ids, so that it follows a project that moves, and never passes to another in its place. */
    public Allowance.PrivateGit place(Share project, Path repository) throws IOException {
        return new Allowance.PrivateGit(
                repository,
                folderOf(project).resolve(nameOf(FileId.of(repository))),
                context.platform().confinement().confinesByMounts());
    }

    /** Holds all the private git directories of a project. */
    public Path folderOf(Share project) {
        return context.platform().sharing().privateGitFolder(context.vault()).resolve(nameOf(project.id()));
    }

    /** Makes the folders that the policy's rules name, where they are missing. */
    public void makeFolders(Policy policy) throws IOException {
        for (Allowance.PrivateGit place : policy.privateGit()) {
            if (!Files.isDirectory(place.own())) {
                Disk.chmod(Files.createDirectories(Disk.parent(place.folder())), 0755);
                Disk.chmod(Files.createDirectories(place.folder()), 0755);
                Disk.chmod(Files.createDirectories(place.settings()), 0755);
                context.platform().sharing().inheritSharing(place.folder(), context.vault());
                Files.createDirectories(place.own());
            }
        }
    }

    /** The session's own comes first, so that it keeps a git directory which an added project uses too. */
    private List<Share> projects() {
        var projects = new ArrayList<Share>();
        for (Share share : context.vault().shares()) {
            if (share.isProject() && share.isWritable()) {
                boolean own = context.vault().scope().project().equals(Optional.of(share.path()));
                projects.add(own ? 0 : projects.size(), share);
            }
        }
        return projects;
    }

    /** A .git folder comes before the .git files that may point into it. */
    private Set<Path> entriesOf(Share project, Policy policy) throws IOException {
        var outer = new ArrayList<Path>();
        for (Path entry : Repository.entriesAround(project.path())) {
            if (outer.isEmpty() && Repository.isDotGit(entry) && policy.shows(entry)) {
                outer.add(entry);
            }
        }
        var pointers = new ArrayList<Path>();
        for (Path path : policy.protectedPaths()) {
            if (path.startsWith(project.path()) && Repository.isDotGit(path)) {
                (Files.isDirectory(path) ? outer : pointers).add(path);
            }
        }
        var entries = new LinkedHashSet<>(outer);
        for (Path entry : outer) {
            for (Path submodule : context.trust().check(entry).isPresent()
                    ? Repository.at(entry).submoduleEntries()
                    : List.<Path>of()) {
                if (policy.ruleFor(submodule).access() == Access.READ) {
                    entries.add(submodule);
                }
            }
        }
        entries.addAll(pointers);
        return entries;
    }

    private static String nameOf(FileId id) {
        return Digests.shortOf(id.toString());
    }

    private boolean isUsable(Path gitFolder, Policy policy) {
        Rule rule = policy.ruleFor(gitFolder);
        return (rule.source() == Source.SHARE_GIT || rule.source() == Source.PROJECT_REPOSITORY)
                && Repository.isGitFolder(gitFolder)
                && context.trust().check(gitFolder).isPresent();
    }

    private static Allowance.@Nullable PrivateGit placeAround(Path folder, List<Allowance.PrivateGit> places) {
        for (Allowance.PrivateGit place : places) {
            if (folder.startsWith(place.repository())) {
                return place;
            }
        }
        return null;
    }
}
