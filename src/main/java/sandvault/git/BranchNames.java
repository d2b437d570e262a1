package sandvault.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import sandvault.os.Text;

/** Which names a session may give to a branch in the user's repository. A pure value. */
record BranchNames(Set<String> refs) {
    private static final int MAX_LENGTH = 150;

    /** What git-check-ref-format(1) forbids, and a hyphen at the start, with which a name would read as an option. */
    private static final Pattern MALFORMED =
            Pattern.compile("[\\x00-\\x20\\x7f~^:?*\\[\\\\]|\\.\\.|@\\{|//|^[-/.]|/\\.|\\.lock(/|$)|[/.]$|^@?$");

    /** A careless shell prompt or script would run what these introduce. */
    private static final Pattern SHELL_SYNTAX = Pattern.compile("[$`;|&<>'\"!\\p{Z}]");

    /** Names that git would take for something else too: HEAD and its kind, an object id, the stash, or a full ref. */
    private static final Pattern AMBIGUOUS = Pattern.compile(
            "(\\w+_)?head|auto_merge|[0-9a-f]{7,64}|stash|(refs|heads|tags|remotes|notes|main-worktree|worktrees|sandvault|origin|upstream)(/.*)?");

    /** Whether a new branch of that name could neither be mistaken for a ref of the user's, nor be in the way of one. */
    boolean isFreeForSession(String name) {
        String folded = folded(name);
        return !MALFORMED.matcher(name).find()
                && !SHELL_SYNTAX.matcher(name).find()
                && name.getBytes(UTF_8).length <= MAX_LENGTH
                && Text.printable(name).equals(name)
                && !Text.hasLostBytes(name)
                && !AMBIGUOUS.matcher(folded).matches()
                && !overlapsBranch(Refs.BRANCHES + folded)
                && refs.stream()
                        .map(BranchNames::folded)
                        .noneMatch(ref -> ref.equals(Refs.TAGS + folded)
                                || ref.startsWith(Refs.REMOTES + folded.split("/", 2)[0] + "/"));
    }

    /** The full name of a waiting branch for work with that label. A higher number gives another. */
    String waitingName(String label, int number) {
        String plain = label.replaceAll("[^\\w-]+", "-").replaceFirst("^-+", "");
        // A branch that is itself called sandvault leaves no room below it.
        String prefix = refs.stream().anyMatch((Refs.BRANCHES + RemoteSetting.USUAL)::equalsIgnoreCase)
                ? Refs.BRANCHES + RemoteSetting.USUAL + "-"
                : Refs.WAITING;
        return prefix
                + (plain.isEmpty() ? "work" : plain.substring(0, Math.min(plain.length(), MAX_LENGTH)))
                + (number == 1 ? "" : "-" + number);
    }

    /** Whether the full name of a branch is neither taken, nor short for a branch of a clone. */
    boolean isFree(String branch) {
        return !overlapsBranch(folded(branch)) && !refs.contains(Refs.REMOTES + Refs.shortName(branch));
    }

    BranchNames with(String ref) {
        var more = new HashSet<>(refs);
        more.add(ref);
        return new BranchNames(more);
    }

    /** A Mac's disk takes names that differ only in case, or in how an accent is written, for the same. */
    static String folded(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    }

    private boolean overlapsBranch(String folded) {
        return refs.stream()
                .map(BranchNames::folded)
                .anyMatch(ref -> (ref + "/").startsWith(folded + "/") || folded.startsWith(ref + "/"));
    }
}
