package sandvault.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What git makes of merging a branch into HEAD, with no change to the index or the working tree. Renames and conflicts
 * on either side move files to paths that no diff of the branch shows.
 *
 * @param files those that differ from HEAD afterwards, and the branch's side of each conflict
 */
record TrialMerge(String tree, List<ChangedFile> files) {
    private static final String THEIR_STAGE = "3";

    /**
     * Tries the merge, and returns empty where git fails, as it does before 2.38.
     *
     * @param branch as the user will type it, since that becomes part of the name of a file that has to make way
     */
    static Optional<TrialMerge> of(Path top, String branch, HostTools tools) throws IOException {
        HostTools.Answer answer = tools.with(settingsThatRunNothing(top, tools))
                .tryGit(
                        top,
                        // git puts temporary files in the working tree, where a session could swap one for a symlink.
                        "-C",
                        tools.git(top, "rev-parse", "--absolute-git-dir"),
                        "--git-dir=.",
                        "--work-tree=.",
                        "merge-tree",
                        "--write-tree",
                        "--allow-unrelated-histories",
                        "--no-messages",
                        "-z",
                        "HEAD",
                        branch);
        // The status is 1 after a conflict, and also after some errors.
        if (answer.status() > 1 || answer.output().isEmpty()) {
            return Optional.empty();
        }
        List<String> records = answer.items();
        String tree = records.getFirst();
        var files = new ArrayList<>(ChangedFile.list(top, tools, "HEAD", tree));
        for (String conflict : records.subList(1, records.size())) {
            // The fields are a mode, an object id, a stage and a path.
            String[] fields = conflict.split("[ \t]", 4);
            if (fields[2].equals(THEIR_STAGE)) {
                files.add(new ChangedFile(fields[3], fields[0], fields[1]));
            }
        }
        return Optional.of(new TrialMerge(tree, files));
    }

    /** No filter or merge driver of the user's may see the branch's content. A driver that fails leaves a conflict. */
    private static Map<String, String> settingsThatRunNothing(Path top, HostTools tools) throws IOException {
        var settings = new HashMap<>(Map.of("merge.renormalize", "false"));
        for (String name : tools.list(top, "config", "--list", "--name-only", "-z")) {
            if (name.startsWith("merge.") && name.endsWith(".driver")) {
                settings.put(name, "exit 1");
            }
        }
        return settings;
    }
}
