package sandvault.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sandvault.os.Digests;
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
    /** Further files count as different from those in the working tree. */
    private static final int MAX_COMPARED = 1000;

    private static final int MAX_COMPARED_BYTES = 1 << 20;
    private static final int SHA1_DIGITS = 40;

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
        String commits = newCommits(tip).withParents().stream()
                .map(ids -> String.join(" ", ids.subList(0, Math.min(2, ids.size()))) + "\n")
                .collect(Collectors.joining());
        return commits.isEmpty()
                ? List.of()
                : risky(ChangedFile.parse(git().run(commits, diff("--root", "--no-commit-id", "--stdin"))), true);
    }

    @Override
    public List<String> risksBetween(String from, String to) throws IOException {
        return risky(changesSince(from, to), false);
    }

    NewCommits newCommits(String tip) throws IOException {
        return NewCommits.upTo(tip, users, git());
    }

    /** The files that can run on the host, and that a commit has otherwise than the working tree, which the snapshots cover. */
    List<String> runsOnHostUnseen(String from, String to) throws IOException {
        var unseen = new ArrayList<ChangedFile>();
        int compared = 0;
        for (ChangedFile file : changesSince(from, to)) {
            if (!file.isDeleted() && !file.isSubmodule() && (compared++ >= MAX_COMPARED || !isAsInWorkingTree(file))) {
                unseen.add(file);
            }
        }
        return unseen.isEmpty()
                ? List.of()
                : List.copyOf(
                        new MergeRisks(top, to, unseen, tools).runsOnHost().keySet());
    }

    private List<ChangedFile> changesSince(String from, String to) throws IOException {
        return ChangedFile.parse(git().run("", diff(git().orEmptyTree(from), to)));
    }

    /**
     * What the working tree has is harmless. In a new commit it also has to be a change that the user had not committed: a
     * session that switches branches cannot replace a read-only file, and its next commit would revert that branch's version.
     */
    private List<String> risky(List<ChangedFile> files, boolean areNew) throws IOException {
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
                            && (compared++ >= MAX_COMPARED
                                    || !policy.shows(path)
                                    || !isAsInWorkingTree(file)
                                    || (areNew && isAsInHead(file)))) {
                risky.add(file.path() + (file.isSubmodule() ? " (a new submodule)" : ""));
            }
        }
        return List.copyOf(risky);
    }

    private boolean isAsInHead(ChangedFile file) throws IOException {
        String[] entry = git().run(
                        "ls-tree", "-z", git().orEmptyTree(users.head().commit()), "--", ":(literal)" + file.path())
                .split("[ \t]", 4);
        return entry.length < 4 ? file.isDeleted() : entry[0].equals(file.mode()) && entry[2].equals(file.later());
    }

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
                && isBlobOf(text.get().getBytes(UTF_8), file.later());
    }

    private static boolean isBlobOf(byte[] content, String id) {
        MessageDigest digest = id.length() == SHA1_DIGITS ? Digests.sha1() : Digests.sha256();
        digest.update(("blob " + content.length + "\0").getBytes(UTF_8));
        return HexFormat.of().formatHex(digest.digest(content)).equals(id);
    }

    private static List<String> diff(String... words) {
        return Stream.concat(DIFF.stream(), Stream.of(words)).toList();
    }

    Git git() {
        return tools.in(top);
    }
}
