package sandvault.git;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Where a clone's branches stood in the user's repository before a fetch, which may delete or rewind them.
 *
 * @param place the prefix of their refs
 * @param tips each branch's commit, by the branch's name
 */
record FetchedBranches(Project.Local project, String place, Map<String, String> tips, HostTools tools) {
    private static final int MAX_COMPARED = 1000;

    static FetchedBranches in(Project.Local project, String place, HostTools tools) throws IOException {
        var tips = new LinkedHashMap<String, String>();
        // A symbolic HEAD would repeat the branch that it points to.
        tools.git(project.top(), "for-each-ref", "--format=%(refname) %(objectname) %(symref)", place)
                .lines()
                .map(line -> line.split(" ", -1))
                .filter(fields -> fields[2].isEmpty())
                .forEach(fields -> tips.put(fields[0].substring(place.length()), fields[1]));
        return new FetchedBranches(project, place, tips, tools);
    }

    /**
     * Reports the commits that the fetch dropped, with the ids by which the user can recover them. Call it after the
     * fetch.
     */
    void nameDroppedCommits() throws IOException {
        Map<String, String> now = in(project, place, tools).tips();
        Set<String> unreachable = unreachable(tips.entrySet().stream()
                .filter(old -> now.containsKey(old.getKey()) && !old.getValue().equals(now.get(old.getKey())))
                .map(Map.Entry::getValue)
                .limit(MAX_COMPARED)
                .toList());
        tips.forEach((branch, commit) -> {
            if (!now.containsKey(branch)) {
                tools.reporter().notice("the clone's branch " + branch + " is gone. It was at " + commit);
            } else if (unreachable.contains(commit)) {
                tools.reporter()
                        .notice("the clone's branch " + branch + " has dropped commits that you had fetched. It was at "
                                + commit);
            }
        });
    }

    private Set<String> unreachable(List<String> commits) throws IOException {
        if (commits.isEmpty()) {
            return Set.of();
        }
        var words = new ArrayList<>(List.of("rev-list"));
        words.addAll(commits);
        words.addAll(List.of("--not", "--all", "--"));
        return tools.git(project.top(), words.toArray(String[]::new)).lines().collect(Collectors.toSet());
    }
}
