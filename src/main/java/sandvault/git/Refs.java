package sandvault.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A repository's refs at one moment. An object id is an empty string where a ref does not exist.
 *
 * @param tips the object of each ref that is not symbolic, by its full name
 * @param symbolic the target of each symbolic ref
 * @param inOtherWorktrees the branches that another worktree has checked out
 */
record Refs(Map<String, String> tips, Map<String, String> symbolic, Set<String> inOtherWorktrees, Head head) {
    static final String BRANCHES = "refs/heads/";
    static final String REMOTES = "refs/remotes/";
    static final String TAGS = "refs/tags/";

    /** The kinds of refs that a private git directory takes from the user's repository. */
    static final List<String> FOLLOWED = List.of(BRANCHES, REMOTES, TAGS, "refs/notes/", "refs/replace/");

    /** The branches on which work waits that sv has not brought into the user's own. */
    static final String WAITING = BRANCHES + "sandvault/";

    private static final int SHORT_ID = 10;

    static final String OBJECT_ID = "(?:[0-9a-f]{40}|[0-9a-f]{64})";

    /** The files in a git directory that hold an unfinished merge, rebase or the like. */
    static final List<String> OPERATION_FILES = List.of(
            "MERGE_HEAD",
            "CHERRY_PICK_HEAD",
            "REVERT_HEAD",
            "rebase-merge",
            "rebase-apply",
            "sequencer",
            "BISECT_START");

    static Refs read(Git git) throws IOException {
        var tips = new TreeMap<String, String>();
        var symbolic = new TreeMap<String, String>();
        var inOtherWorktrees = new HashSet<String>();
        Head head = Head.NONE;
        String format = "--format=%(refname)\t%(objectname)\t%(symref)\t%(HEAD)\t%(if)%(worktreepath)%(then)used%(end)";
        for (String line : git.run(
                        "",
                        Stream.concat(Stream.of("for-each-ref", format), FOLLOWED.stream())
                                .toList())
                .lines()
                .toList()) {
            String[] fields = line.split("\t", -1);
            if (!fields[2].isEmpty()) {
                symbolic.put(fields[0], fields[2]);
                continue;
            }
            tips.put(fields[0], fields[1]);
            if (fields[3].equals("*")) {
                head = new Head(fields[0], fields[1]);
            } else if (!fields[4].isEmpty()) {
                inOtherWorktrees.add(fields[0]);
            }
        }
        if (head.equals(Head.NONE)) {
            head = new Head(
                    git.ask("symbolic-ref", "--quiet", Head.NAME),
                    git.ask("rev-parse", "--verify", "--quiet", Head.NAME));
        }
        return new Refs(tips, symbolic, inOtherWorktrees, head);
    }

    static boolean hasUnfinishedOperation(Path gitFolder) {
        return OPERATION_FILES.stream().anyMatch(name -> Files.exists(gitFolder.resolve(name), NOFOLLOW_LINKS));
    }

    String tip(String ref) {
        return tips.getOrDefault(ref, "");
    }

    /** The objects that any ref or HEAD points to. */
    Set<String> allTips() {
        return tipsOutside(_ -> false);
    }

    /** Those that are not known only by way of a sandbox, as the waiting branches and the branches of a clone are. */
    Set<String> usersOwnTips() {
        return tipsOutside(ref -> ref.startsWith(WAITING) || ref.startsWith(REMOTES + RemoteSetting.USUAL));
    }

    boolean isWaiting(String commit) {
        return tips.entrySet().stream()
                .anyMatch(ref ->
                        ref.getKey().startsWith(WAITING) && ref.getValue().equals(commit));
    }

    static String shortName(String branch) {
        return branch.startsWith(BRANCHES) ? branch.substring(BRANCHES.length()) : branch;
    }

    static String shortId(String commit) {
        return commit.substring(0, Math.min(commit.length(), SHORT_ID));
    }

    /** HEAD comes first, and then the branches. */
    private Set<String> tipsOutside(Predicate<String> leftOut) {
        var objects = new LinkedHashSet<>(List.of(head.commit()));
        tips.forEach((ref, tip) -> objects.add(leftOut.test(ref) ? "" : tip));
        objects.remove("");
        return objects;
    }
}
