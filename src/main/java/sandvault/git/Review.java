package sandvault.git;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Looks at what merging a fetched branch into HEAD would bring, in ways that run no program on its content. No other
 * ref narrows that, as the clone can supply tags and remote branches.
 */
record Review(Project.Local project, HostTools tools, InClone inside) {
    private static final String REMOTES = "refs/remotes/";

    /**
     * Reviews a branch, or returns empty if the user's own branches contain it. It also fetches the large files and
     * submodule commits that it needs.
     */
    Optional<Pull.Branch> of(String ref, int maxCommits) throws IOException {
        String tip = tools.git(project.top(), "rev-parse", "--verify", ref);
        Optional<String> head = tools.ask(project.top(), "rev-parse", "--verify", "--quiet", "HEAD");
        List<String> range = joined(List.of(tip, "--not"), head.stream().toList());
        if (git(joined(List.of("rev-list", "--max-count=1"), range), List.of("--branches"))
                .isEmpty()) {
            return Optional.empty();
        }
        // lines() is not used, because it would also break at a carriage return in a subject.
        List<Pull.Commit> commits = Arrays.stream(
                        git(List.of("rev-list", "--max-count=" + maxCommits, "--oneline", "--no-abbrev-commit"), range)
                                .split("\n", -1))
                .filter(line -> !line.isEmpty())
                .map(line -> new Pull.Commit(line.split(" ", 2)[0], line.replaceFirst("\\S+ ?", "")))
                .toList();
        List<String> bases = bases(tip, head);
        String nameToMerge = nameToMerge(ref);
        // With no commits on the user's side, the branch's own changes are all that a merge brings.
        Optional<TrialMerge> merge =
                head.isEmpty() || bases.equals(List.of(head.get())) ? Optional.empty() : trialMerge(nameToMerge);
        String result = merge.map(TrialMerge::tree).orElse(tip);
        var ownChanges = new ArrayList<ChangedFile>();
        var diffstats = new ArrayList<String>();
        for (String base : bases) {
            ownChanges.addAll(ChangedFile.list(project.top(), tools, base, tip));
            diffstats.add(git(ChangedFile.DIFF, List.of("--stat=100", "--stat-count=100", base, tip, "--")));
        }
        var files = new LinkedHashSet<>(merge.map(TrialMerge::files).orElse(ownChanges));
        // The user's merge strategy or drivers can write a file in its own place, where the trial did not.
        ownChanges.stream().filter(file -> !file.isSubmodule()).forEach(files::add);
        var runsOnHost = new TreeMap<String, String>();
        var overwrites = new TreeSet<String>();
        if (!project.bare()) {
            overwrites.addAll(new MergeRisks(project.top(), result, List.copyOf(files), tools).ignoredFilesInTheWay());
            List<Submodule> submodules = Submodule.allIn(project.top(), tools);
            for (ChangedFile gitlink :
                    files.stream().filter(ChangedFile::isSubmodule).toList()) {
                String folder = gitlink.path() + "/";
                Optional<MergeRisks> inner = inSubmodule(gitlink, pathInClone(gitlink, ownChanges), submodules);
                if (inner.isEmpty()) {
                    runsOnHost.put(folder, "a submodule that could not be checked");
                    continue;
                }
                inner.get().runsOnHost().forEach((path, kind) -> runsOnHost.put(folder + path, kind));
                inner.get().ignoredFilesInTheWay().forEach(path -> overwrites.add(folder + path));
                // The project's own symlinks and hooks may lead into the submodule.
                inner.get().files().forEach(file -> files.add(file.at(folder + file.path())));
            }
        }
        runsOnHost.putAll(new MergeRisks(project.top(), result, List.copyOf(files), tools).runsOnHost());
        LargeFiles.receive(project, range, inside, tools);
        return Optional.of(new Pull.Branch(
                ref.substring(REMOTES.length()),
                nameToMerge,
                Integer.parseInt(git(List.of("rev-list", "--count"), range)),
                commits,
                String.join("\n\n", diffstats),
                runsOnHost,
                List.copyOf(overwrites)));
    }

    /**
     * Returns the merge bases, or the empty tree if there is none. After criss-cross merges there are several, and each
     * alone may hide a change.
     */
    private List<String> bases(String tip, Optional<String> head) throws IOException {
        Optional<String> bases =
                head.isEmpty() ? Optional.empty() : tools.ask(project.top(), "merge-base", "--all", head.get(), tip);
        return bases.isPresent()
                ? bases.get().lines().toList()
                : List.of(tools.git(project.top(), "hash-object", "-t", "tree", "/dev/null"));
    }

    private Optional<TrialMerge> trialMerge(String branch) throws IOException {
        Optional<TrialMerge> merge = TrialMerge.of(project.top(), branch, tools);
        if (merge.isEmpty()) {
            tools.reporter()
                    .notice("warning: git could not try the merge of " + branch + ", which needs git 2.38. If either "
                            + "side has moved files, the merge can write to paths that are not shown.");
        }
        return merge;
    }

    /** Returns the short name, or the full ref if a tag or branch of the same short name would take precedence. */
    private String nameToMerge(String ref) throws IOException {
        String name = ref.substring(REMOTES.length());
        boolean plain = tools.ask(
                        project.top(), "for-each-ref", "refs/" + name, "refs/tags/" + name, "refs/heads/" + name)
                .isEmpty();
        return plain ? name : ref;
    }

    /** If the user has moved a submodule, the clone still has it in the old place. */
    private static String pathInClone(ChangedFile gitlink, List<ChangedFile> ownChanges) {
        return ownChanges.contains(gitlink)
                ? gitlink.path()
                : ownChanges.stream()
                        .filter(file -> file.isSubmodule() && file.later().equals(gitlink.later()))
                        .findFirst()
                        .orElse(gitlink)
                        .path();
    }

    /** Returns the risks of a submodule's change, or empty if its commit cannot be fetched. */
    private Optional<MergeRisks> inSubmodule(ChangedFile gitlink, String pathInClone, List<Submodule> submodules)
            throws IOException {
        for (Submodule submodule : submodules) {
            if (submodule.path().equals(gitlink.path())) {
                if (submodule.fetch(gitlink.later(), pathInClone, inside, tools)) {
                    return Optional.of(submodule.risksOf(gitlink.later(), tools));
                }
                tools.reporter()
                        .notice("the clone does not have the commit " + gitlink.later() + " of the submodule "
                                + gitlink.path());
                return Optional.empty();
            }
        }
        tools.reporter()
                .notice("you have no submodule checked out at " + gitlink.path() + ", so its commit was not fetched. "
                        + "Keep the clone. If `git submodule update --init` lacks it after the merge, pull again.");
        return Optional.empty();
    }

    /** With {@code merge.autoStash}, git applies staged moves after the merge, and the trial does not see that. */
    void warnOfUncommittedMoves() throws IOException {
        if (!project.bare()
                && !git(ChangedFile.DIFF, List.of("--cached", "--name-only", "-M", "--diff-filter=R", "--"))
                        .isEmpty()) {
            tools.reporter()
                    .notice("warning: you have moved files and not committed that, so git can carry the agent's "
                            + "changes to paths that are not shown. Commit, and pull again.");
        }
    }

    /**
     * Fetches the commits that submodules lack after a merge that came before the pull, or that moved or added a
     * submodule.
     */
    void fetchCommitsThatSubmodulesLack() throws IOException {
        for (Submodule submodule : project.bare() ? List.<Submodule>of() : Submodule.allIn(project.top(), tools)) {
            if (submodule.isTrusted(tools)
                    && !submodule.has(submodule.recorded(), tools)
                    // The clone lacks a commit that came from the submodule's origin, which is not an error.
                    && submodule.fetch(
                            submodule.recorded(),
                            submodule.path(),
                            new InClone(inside.context(), inside.folder(), (_, _) -> {}),
                            tools)) {
                MergeRisks risks = submodule.risksOf(submodule.recorded(), tools);
                var risky = new ArrayList<>(risks.runsOnHost().keySet());
                risky.addAll(risks.ignoredFilesInTheWay());
                tools.reporter()
                        .notice("fetched the commit that the submodule " + submodule.path() + " lacked"
                                + (risky.isEmpty()
                                        ? ""
                                        : ". Before you update it, look at these, which can run on the host or would "
                                                + "overwrite ignored files: " + String.join(", ", risky)));
            }
        }
    }

    private String git(List<String> command, List<String> more) throws IOException {
        return tools.git(project.top(), joined(command, more).toArray(String[]::new));
    }

    private static List<String> joined(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
