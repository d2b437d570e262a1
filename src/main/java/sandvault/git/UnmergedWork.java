package sandvault.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import sandvault.os.Text;

/** What the user would lose if a clone were removed with its remote. */
record UnmergedWork(Clone kept, HostTools tools) {
    private static final int MAX_NAMED = 5;

    /** How many of the user's latest commits are searched for signed copies of the clone's. */
    private static final int MAX_SEARCHED = 5000;

    /** Each item ends a sentence. The source is empty if the clone's repository is not at hand. */
    List<String> in(Optional<Project.Local> source, boolean hasRemote) throws IOException {
        boolean exists = kept.isThere(tools.context().vault());
        Optional<CloneContents> read = exists
                ? CloneContents.of(new InClone(tools.context(), kept, tools.reporter()))
                : Optional.of(CloneContents.NONE);
        if (read.isEmpty() || (exists && source.isEmpty())) {
            return List.of("whatever the clone holds, which sv cannot "
                    + (read.isEmpty() ? "read" : "compare with a repository of yours"));
        }
        CloneContents contents = read.get();
        var lost = new ArrayList<String>();
        if (contents.uncommitted() > 0) {
            lost.add(Text.count(contents.uncommitted(), "uncommitted file"));
        }
        if (!contents.closed().isEmpty()) {
            lost.add("whatever is in " + Text.some(contents.closed(), MAX_NAMED)
                    + ", which git cannot read until you run `chmod -R u+rwX "
                    + Text.shellWord(kept.folder(tools.context().vault()).toString()) + "`");
        }
        if (source.isPresent()) {
            List<String> branches =
                    unmerged(contents.tips(), tools.in(source.get().top()), hasRemote);
            if (!branches.isEmpty()) {
                lost.add("commits that none of your branches has, on " + Text.some(branches, MAX_NAMED));
            }
            var lacking = new LinkedHashMap<>(contents.submodules());
            if (!source.get().bare()) {
                removeKnown(lacking, source.get().top());
            }
            if (!lacking.isEmpty()) {
                lost.add("commits in the submodule "
                        + Text.some(lacking.values().stream().distinct().toList(), MAX_NAMED));
            }
        }
        return lost;
    }

    /** The names of the clone's tips, and of its remote's branches, that lead to a commit which the user lacks. */
    private List<String> unmerged(Map<String, String> inClone, Git git, boolean hasRemote) throws IOException {
        var tips = new LinkedHashMap<>(inClone);
        Refs users = Refs.read(git);
        var staying = new HashSet<>(List.of(users.head().commit()));
        users.tips().forEach((ref, tip) -> {
            if (hasRemote && ref.startsWith(Refs.REMOTES + kept.remote() + "/")) {
                tips.putIfAbsent(tip, ref.substring(Refs.REMOTES.length()));
            } else {
                staying.add(tip);
            }
        });
        staying.remove("");
        Set<String> known = git.commitsAmong(tips.keySet());
        var usersLatest = new HashSet<>(contentOf(git, staying, List.of()));
        Set<String> unmerged = git.run(Git.range(known, staying), List.of("rev-list", "--stdin"))
                .lines()
                .collect(Collectors.toSet());
        tips.keySet().removeIf(tip -> staying.contains(tip) || (known.contains(tip) && !unmerged.contains(tip)));
        var names = new ArrayList<String>();
        for (var tip : tips.entrySet()) {
            if (names.size() <= MAX_NAMED
                    && !(known.contains(tip.getKey())
                            && usersLatest.containsAll(contentOf(git, List.of(tip.getKey()), staying)))) {
                names.add(tip.getValue());
            }
        }
        return names;
    }

    /** The tree, the author's date and the subject of each commit, which a signed copy of it shares. */
    private static List<String> contentOf(Git git, Collection<String> tips, Collection<String> others)
            throws IOException {
        return git.run(
                        Git.range(tips, others),
                        List.of("rev-list", "--max-count=" + MAX_SEARCHED, "--format=%T %at %s", "--stdin"))
                .lines()
                .filter(line -> !line.startsWith("commit "))
                .toList();
    }

    /** Removes the commits that one of the user's submodules has, at any depth. */
    private void removeKnown(Map<String, String> commits, Path top) throws IOException {
        for (Submodule submodule : commits.isEmpty() ? List.<Submodule>of() : Submodule.allIn(top, tools)) {
            if (submodule.isTrusted(tools)) {
                commits.keySet().removeAll(tools.in(submodule.checkout()).commitsAmong(commits.keySet()));
                removeKnown(commits, submodule.checkout());
            }
        }
    }
}
