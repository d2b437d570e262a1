package sandvault.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static sandvault.repository.UsedByGit.asFolder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import sandvault.config.RunsOnHost;
import sandvault.config.SymlinkTargets;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Text;
import sandvault.repository.BareRepositories;
import sandvault.repository.UsedByGit;

/** What the changed files of a commit or a tree could do to the user, once they are in the working tree at that folder. */
record MergeRisks(Path top, String commit, List<ChangedFile> files, HostTools tools) {
    /** Maps each changed path that can run on the host to its kind. */
    Map<String, String> runsOnHost() throws IOException {
        var kinds = new TreeMap<String, String>();
        UsedByGit usedByGit = UsedByGit.in(top, tools.context().host());
        SymlinkTargets targets = SymlinkTargets.of(WorkingTreeSymlinks.in(top, tools));
        for (ChangedFile file : files) {
            if (usedByGit.covers(file.path())) {
                kinds.put(file.path(), UsedByGit.KIND);
            }
            RunsOnHost.kindOf(file.path(), file.isSymlink())
                    .or(() -> targets.kindOf(file.path()))
                    .ifPresent(kind -> kinds.put(file.path(), kind));
        }
        for (String folder : bareRepositories()) {
            if (files.stream().anyMatch(file -> !file.isDeleted() && file.path().startsWith(folder))) {
                kinds.put(folder, "a repository, whose settings git runs in that folder");
            }
        }
        return kinds;
    }

    /** git stops before it overwrites an untracked file, but not before an ignored one, or any in a submodule. */
    List<String> ignoredFilesInTheWay() throws IOException {
        var obstacles = new TreeSet<String>();
        files.stream()
                .filter(file -> !file.isDeleted())
                .forEach(file -> obstacle(file).ifPresent(obstacles::add));
        if (obstacles.isEmpty()) {
            return List.of();
        }
        var lost = new TreeSet<>(ignoredInNestedRepositories(obstacles));
        var unguarded = new ArrayList<>(
                tools.list(top, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"));
        Submodule.allIn(top, tools).forEach(submodule -> unguarded.add(submodule.path() + "/"));
        for (String ignored : unguarded) {
            for (String obstacle : obstacles) {
                if (asFolder(ignored).startsWith(asFolder(obstacle))) {
                    lost.add(ignored);
                } else if (asFolder(obstacle).startsWith(asFolder(ignored))) {
                    lost.add(obstacle);
                }
            }
        }
        return List.copyOf(lost);
    }

    /** git's list of ignored files stops at an untracked repository, but a merge does not. */
    private List<String> ignoredInNestedRepositories(Set<String> paths) throws IOException {
        List<String> repositories = tools.list(top, "ls-files", "-z", "--others", "--exclude-standard").stream()
                .filter(untracked -> untracked.endsWith("/"))
                .toList();
        List<String> nested = paths.stream()
                .filter(path -> repositories.stream().anyMatch(path::startsWith))
                .toList();
        if (nested.isEmpty()) {
            return List.of();
        }
        HostTools.Answer ignored = tools.checkIgnore(top, nested, "--no-index");
        // The status is 1 if none is ignored.
        if (ignored.status() > 1) {
            throw new Failure("`git check-ignore` failed: " + ignored.complaint());
        }
        return ignored.items().stream()
                .map(path -> path.substring("./".length()))
                .toList();
    }

    /** What lies where the file, or a folder above it, has to go. */
    private Optional<String> obstacle(ChangedFile file) {
        // Java cannot name such a file, so git's list alone decides.
        if (Text.hasLostBytes(file.path())) {
            return Optional.of(file.path());
        }
        Path step = top;
        for (String name : file.path().split("/", -1)) {
            step = step.resolve(name);
            if (!Files.isDirectory(step, NOFOLLOW_LINKS)) {
                return Files.exists(step, NOFOLLOW_LINKS)
                        ? Optional.of(top.relativize(step).toString())
                        : Optional.empty();
            }
        }
        return file.isSubmodule() ? Optional.empty() : Optional.of(file.path());
    }

    /** Finds the bare repositories that the merge would leave. The user's own files can supply a part of one. */
    private Set<String> bareRepositories() throws IOException {
        Set<String> marks = tools.list(top, "ls-tree", "-r", "-t", "-z", "--name-only", commit).stream()
                .filter(BareRepositories::isMark)
                .collect(Collectors.toCollection(HashSet::new));
        files.stream()
                .filter(file -> !file.isDeleted())
                .map(ChangedFile::path)
                .filter(BareRepositories::isMark)
                .forEach(marks::add);
        for (String mark : List.copyOf(marks)) {
            Path folder = Disk.parent(top.resolve(mark));
            if (Disk.real(folder).equals(folder) && Files.isReadable(folder)) {
                Disk.list(folder)
                        .forEach(entry -> marks.add(top.relativize(entry).toString()));
            }
        }
        Set<String> folders = BareRepositories.among(marks);
        // At the top, git looks at .git first.
        folders.remove("");
        return folders;
    }
}
