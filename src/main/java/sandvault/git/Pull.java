package sandvault.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.session.VaultContext;
import sandvault.vault.Vault;

/**
 * What {@code sv pull} fetched. All its text comes from the sandbox.
 *
 * @param branches those that hold commits which the user lacks
 * @param uncommitted the number of changed files in the clone, if it would say
 */
public record Pull(Path folder, String remote, List<Branch> branches, Optional<Integer> uncommitted) {
    private static final int MAX_BRANCHES = 50;
    private static final int MAX_COMMITS = 100;

    public record Commit(String id, String subject) {}

    /**
     * What merging one branch into the user's HEAD would bring.
     *
     * @param nameToMerge its name, or the full one where a tag or a branch has the same
     * @param commits the newest hundred commits
     * @param runsOnHost changed files, each with its kind
     * @param overwrites the user's ignored files that it would replace
     */
    public record Branch(
            String name,
            String nameToMerge,
            int count,
            List<Commit> commits,
            String diffstat,
            Map<String, String> runsOnHost,
            List<String> overwrites) {}

    public static Pull fetch(String task, VaultContext context, Reporter reporter, Lock.Work beforeSession)
            throws IOException {
        var tools = new HostTools(context, reporter);
        Project.Local project = Project.local(context.host().workingFolder(), tools);
        Clone found = new Naming(project, task, tools)
                .find()
                .orElseThrow(() ->
                        new Failure(project.top() + " has no clone" + (task.isEmpty() ? "" : " for the task " + task)
                                + " in the vault " + context.vault().name() + ". " + hint(project, task, context)));
        if (!found.isThere(context.vault())) {
            throw Clone.gone(found.folder(context.vault()), context.vault().command(Clone.wordsToMake(task)));
        }
        CloneMarker.require(found.folder(context.vault()), found.id(), context.vault());
        beforeSession.run();
        Clone clone = Lock.getting(Clone.recordsLock(context), () -> {}, () -> {
            if (!found.isOnRecord(context)) {
                throw new Failure("the clone " + found.name() + " was deleted meanwhile");
            }
            Clone named = new RemoteSetting(project, tools).ensure(found.of(project.identity(), found.origin()));
            named.write(context);
            return named;
        });
        String warnings = fetchBranches(project, clone, tools);
        var inside = new InClone(context, clone, reporter);
        nameBranchesLeftBehind(project, clone, inside, tools, warnings);
        var review = new Review(project, tools, inside);
        var branches = new ArrayList<Branch>();
        List<String> refs = tools.git(
                        project.top(),
                        "for-each-ref",
                        "--sort=-committerdate",
                        // This leaves out the symbolic HEAD that a fetch may add. The clone can have a branch of that
                        // name too.
                        "--format=%(if)%(symref)%(then)%(else)%(refname)%(end)",
                        "refs/remotes/" + clone.remote() + "/")
                .lines()
                .filter(ref -> !ref.isEmpty())
                .toList();
        for (String ref : refs.subList(0, Math.min(refs.size(), MAX_BRANCHES))) {
            review.of(ref, MAX_COMMITS).ifPresent(branches::add);
        }
        if (refs.size() > MAX_BRANCHES) {
            reporter.notice(
                    "of the clone's " + refs.size() + " branches, only the newest " + MAX_BRANCHES + " are shown");
        }
        if (!branches.isEmpty()) {
            review.warnOfUncommittedMoves();
        }
        if (!branches.isEmpty() && UserGitSettings.signsCommits(tools.in(project.top()))) {
            Refs users = Refs.read(tools.in(project.top()));
            String name = branches.getFirst().name();
            reporter.notice(NewCommits.UNSIGNED + "To sign them right after you have merged " + name + ": "
                    + NewCommits.upTo(Refs.REMOTES + name, users, tools.in(project.top()))
                            .commandToSignAfterMerge(users.head().commit(), "git"));
        }
        review.fetchCommitsThatSubmodulesLack();
        String loose = inside.attempt("loose").output().strip();
        if (loose.matches("[1-9]\\d{0,8}")) {
            reporter.notice("the clone's HEAD has " + loose
                    + " commits that are on no branch, and so were not fetched. Make a branch there.");
        }
        Programs.Result count = inside.attempt("uncommitted");
        return new Pull(
                clone.folder(context.vault()),
                clone.remote(),
                branches,
                Optional.of(count.output().strip())
                        .filter(text -> count.succeeded() && text.matches("\\d{1,9}"))
                        .map(Integer::valueOf));
    }

    /** Fetches the clone's branches, and returns git's warnings. */
    private static String fetchBranches(Project.Local project, Clone clone, HostTools tools) throws IOException {
        Vault vault = tools.context().vault();
        String place = "refs/remotes/" + clone.remote() + "/";
        var before = FetchedBranches.in(project, place, tools);
        HostTools.Answer fetched = tools.with(Map.of("fetch.fsckObjects", "true", "fetch.pruneTags", "false"))
                .tryGit(
                        project.top(),
                        "fetch",
                        "--quiet",
                        "--no-tags",
                        "--prune",
                        "--no-recurse-submodules",
                        "--no-write-fetch-head",
                        "--upload-pack=" + RemoteSetting.server(vault, "upload-pack", clone),
                        RemoteSetting.NOWHERE,
                        "+refs/heads/*:" + place + "*");
        if (!fetched.succeeded()) {
            throw new Failure("cannot fetch from " + clone.folder(vault) + ": "
                    + fetched.complaint()
                            .replaceAll("(?m)^sv: ", "")
                            .replaceFirst("(?s)\\nfatal: Could not read from remote.*", ""));
        }
        before.nameDroppedCommits();
        return fetched.complaint();
    }

    /** A fetch succeeds though it rejects a shallow branch, or has two whose names differ only in control characters. */
    private static void nameBranchesLeftBehind(
            Project.Local project, Clone clone, InClone inside, HostTools tools, String warnings) throws IOException {
        Set<String> fetched = tools.git(
                        project.top(), "for-each-ref", "--format=%(objectname)", "refs/remotes/" + clone.remote() + "/")
                .lines()
                .collect(Collectors.toSet());
        List<String> missed = inside.attempt("branches")
                .output()
                .lines()
                .map(line -> line.split(" ", 2))
                .filter(branch -> branch.length == 2 && !fetched.contains(branch[0]))
                .map(branch -> branch[1])
                .toList();
        if (!missed.isEmpty()) {
            tools.reporter()
                    .notice("warning: these branches of the clone have commits that were not fetched: "
                            + Text.some(missed, 5) + ". Keep the clone, and pull again once that is fixed."
                            + (warnings.isEmpty() ? "" : " git said: " + warnings));
        }
    }

    private static String hint(Project.Local project, String task, VaultContext context) {
        try {
            String make = "Make one with `" + context.vault().command(Clone.wordsToMake(task)) + "`.";
            List<String> tasks = Clone.all(context.vault(), context.host()).stream()
                    .filter(clone -> clone.project().equals(project.identity())
                            && !clone.task().isEmpty())
                    .map(Clone::task)
                    .toList();
            if (!tasks.isEmpty()) {
                return "Its tasks, for --task, are: " + String.join(", ", tasks);
            }
            for (Vault other : context.vaults().besides(context.vault())) {
                if (Clone.all(other, context.host()).stream()
                        .anyMatch(clone -> clone.project().equals(project.identity())
                                && clone.task().equals(task)
                                && clone.isThere(other))) {
                    return make + " It has one in the vault " + other.name() + ", which `"
                            + other.forCaller(context.host()).command(task.isEmpty() ? "pull" : "pull --task " + task)
                            + "` fetches.";
                }
            }
            return make;
        } catch (IOException e) {
            throw Failure.of(e);
        }
    }
}
