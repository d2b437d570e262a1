package sandvault.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sandvault.os.Disk;
import sandvault.os.Text;
import sandvault.policy.Access;
import sandvault.policy.Policy;
import sandvault.policy.Source;

/**
 * Finds what in a session's commits could harm the user once their index or a checkout has it. A commit can hold any content
 * at any path, whatever the session could write in the working tree.
 *
 * @param policy that of the session
 */
record CommitRisks(Path top, Refs users, Policy policy, HostTools tools) implements DeliveryPlan.Commits {
    /** Each is compared by a run of git. */
    private static final int MAX_COMPARED = 50;

    private static final int MAX_COMPARED_BYTES = 1 << 20;

    private static final List<String> DIFF =
            List.of("diff-tree", "-r", "-z", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none");

    @Override
    public boolean contains(String later, String earlier) throws IOException {
        return git().contains(later, earlier);
    }

    @Override
    public boolean isReachable(String commit, Collection<String> tips) throws IOException {
        return git().count(List.of(commit), tips) == 0;
    }

    @Override
    public List<String> risksOfNew(String tip) throws IOException {
        // A merge is compared with its first parent alone. The commits of the others are listed too, or are the user's.
        String commits = newCommits(tip).stream()
                .map(ids -> String.join(" ", ids.subList(0, Math.min(2, ids.size()))) + "\n")
                .collect(Collectors.joining());
        return commits.isEmpty()
                ? List.of()
                : risky(ChangedFile.parse(git().run(commits, diff("--root", "--no-commit-id", "--stdin"))));
    }

    @Override
    public List<String> risksOfCheckingOut(String commit) throws IOException {
        return risky(changesSince(users.head().commit(), commit));
    }

    /** The commits that the user had in no ref of their own, each followed by its parents. The newest come first. */
    List<List<String>> newCommits(String tip) throws IOException {
        return git().run(
                        Git.range(List.of(tip), users.usersOwnTips()),
                        List.of("rev-list", "--topo-order", "--parents", "--stdin"))
                .lines()
                .map(line -> List.of(line.split(" ")))
                .toList();
    }

    /** The files that can run on the host, and that a commit has otherwise than the working tree, which the snapshots cover. */
    List<String> runsOnHostUnseen(String from, String to) throws IOException {
        List<ChangedFile> files = changesSince(from, to);
        Set<String> paths = new MergeRisks(top, to, files, tools).runsOnHost().keySet();
        var unseen = new TreeSet<>(paths);
        for (ChangedFile file : files.stream()
                .filter(file -> paths.contains(file.path()))
                .limit(MAX_COMPARED)
                .toList()) {
            if (file.isDeleted() || isAsInWorkingTree(file)) {
                unseen.remove(file.path());
            }
        }
        return List.copyOf(unseen);
    }

    private List<ChangedFile> changesSince(String from, String to) throws IOException {
        return ChangedFile.parse(git().run("", diff(git().orEmptyTree(from), to)));
    }

    private List<String> risky(List<ChangedFile> files) throws IOException {
        Set<String> submodules = files.stream().noneMatch(ChangedFile::isSubmodule)
                ? Set.of()
                : Submodule.recordedIn(top, tools).keySet();
        List<String> fixed = policy.rules().stream()
                .filter(rule -> rule.source().protectsGit() || rule.source() == Source.SECRET)
                .map(rule -> BranchNames.folded(rule.path() + "/"))
                .toList();
        var risky = new TreeSet<String>();
        int compared = 0;
        for (ChangedFile file : new LinkedHashSet<>(files)) {
            Path path = top.resolve(file.path());
            String folded = BranchNames.folded(path + "/");
            boolean couldBeWritten = policy.ruleFor(path).access() == Access.WRITE
                    && fixed.stream().noneMatch(other -> other.startsWith(folded) || folded.startsWith(other));
            // `git status` enters any repository at the path of a submodule, and runs what is configured there.
            if (file.isSubmodule()
                    ? !submodules.contains(file.path())
                    : !couldBeWritten
                            && (compared++ >= MAX_COMPARED || !policy.shows(path) || !isAsInWorkingTree(file))) {
                risky.add(file.path() + (file.isSubmodule() ? " (a new submodule)" : ""));
            }
        }
        return List.copyOf(risky);
    }

    /** As when the session has committed a change that the user made. */
    private boolean isAsInWorkingTree(ChangedFile file) throws IOException {
        Path path = top.resolve(file.path());
        if (file.isDeleted()) {
            return Files.notExists(path, NOFOLLOW_LINKS);
        }
        Optional<String> text =
                Disk.readUntrusted(path, MAX_COMPARED_BYTES).filter(content -> !Text.hasLostBytes(content));
        return text.isPresent()
                && Files.size(path) < MAX_COMPARED_BYTES
                && file.mode().equals(Files.isExecutable(path) ? "100755" : "100644")
                && git().run(text.get(), List.of("hash-object", "--no-filters", "--stdin"))
                        .equals(file.later());
    }

    private static List<String> diff(String... words) {
        return Stream.concat(DIFF.stream(), Stream.of(words)).toList();
    }

    private Git git() {
        return tools.in(top);
    }
}
