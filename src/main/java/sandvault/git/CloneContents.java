package sandvault.git;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.os.Programs;

/**
 * What a clone says that it holds. The sandbox wrote all of it.
 *
 * @param branch empty if its HEAD is detached
 * @param tips its branches, tags, stash and HEADs, by commit
 * @param submodules the path of each, by the commits of its HEAD, branches and stash
 * @param uncommitted the number of changed files in all its worktrees
 * @param closed the folders and files that git cannot read
 */
record CloneContents(
        String branch, Map<String, String> tips, Map<String, String> submodules, int uncommitted, List<String> closed) {
    static final CloneContents NONE = new CloneContents("", Map.of(), Map.of(), 0, List.of());

    private static final Pattern COMMIT = Pattern.compile("(tip|submodule) (" + Refs.OBJECT_ID + ") (.+)");

    /** Empty if git fails there. */
    static Optional<CloneContents> of(InClone clone) throws IOException {
        Programs.Result answer = clone.attempt("contents");
        String branch = "";
        var tips = new LinkedHashMap<String, String>();
        var submodules = new LinkedHashMap<String, String>();
        int uncommitted = 0;
        var closed = new ArrayList<String>();
        for (String line : answer.output().lines().toList()) {
            Matcher commit = COMMIT.matcher(line);
            if (line.startsWith("branch ")) {
                branch = line.substring("branch ".length());
            } else if (line.matches("uncommitted \\d{1,7}")) {
                uncommitted += Integer.parseInt(line.substring("uncommitted ".length()));
            } else if (line.startsWith("closed ")) {
                closed.add(line.substring("closed ".length()));
            } else if (commit.matches() && commit.group(1).equals("tip")) {
                tips.putIfAbsent(commit.group(2), commit.group(3));
            } else if (commit.matches()) {
                submodules.put(commit.group(2), commit.group(3));
            }
        }
        return answer.succeeded()
                ? Optional.of(new CloneContents(branch, tips, submodules, uncommitted, closed))
                : Optional.empty();
    }
}
