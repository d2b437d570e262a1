package sandvault.git;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sandvault.os.Text;
import sandvault.policy.Policy;
import sandvault.session.PrivateRepository;

/** Brings what a private git directory offers into the user's repository. Only objects and refs cross. */
record Delivery(PrivateRepository repository, Policy policy, PrivateGitSessions sessions, HostTools tools) {

    /** @param handled the part of the offer that the user now has */
    record Outcome(Offer handled, Delivered delivered) {}

    Outcome run(Offer offered, MoveLog log) throws IOException {
        var user = new UsersRepository(Project.local(repository.top(), tools), tools);
        var notices = new ArrayList<String>();
        Offer offer = offered.without(fetch(offered.tips(), user.git(), notices));
        Refs before = Refs.read(user.git());
        if (!offer.tips().isEmpty()) {
            var range = new ArrayList<>(offer.tips());
            range.addAll(List.of("--not", "--branches", "--remotes", "--tags"));
            LargeFiles.receive(user.project(), range, sessions.largeFilesOf(repository), tools);
        }
        var commits = new CommitRisks(repository.top(), before, policy, tools);
        DeliveryPlan plan = DeliveryPlan.of(withKnownBases(offer, user.git()), before, user.isBusy(), commits);
        var moves = new ArrayList<>(plan.moves());
        plan.waiting().stream()
                .map(DeliveryPlan.Waiting::move)
                .filter(move -> !move.from().equals(move.to()))
                .forEach(moves::add);
        if (!moves.isEmpty() || !plan.head().equals(before.head())) {
            // The log comes first, as an undo passes over a move that did not happen.
            log.add(
                    repository.project(),
                    repository.top(),
                    moves,
                    before.head(),
                    plan.head(),
                    plan.head().equals(before.head()) ? "" : user.stagedTree(before.head()));
            user.move(before, moves, plan.head(), "sv: commits from a session");
        }
        return new Outcome(
                offer,
                new DeliveryReport(repository, plan, offer.head().map(Offer.HeadMove::now), commits).with(notices));
    }

    /** A partial clone would ask its origin, with the user's credentials, for any id that a session makes up. */
    private static Offer withKnownBases(Offer offer, Git git) throws IOException {
        Set<String> known = git.commitsAmong(offer.branches().stream()
                .map(Offer.Branch::base)
                .filter(base -> !base.isEmpty())
                .toList());
        return new Offer(
                offer.branches().stream()
                        .map(branch -> known.contains(branch.base())
                                ? branch
                                : new Offer.Branch(branch.ref(), branch.tip(), ""))
                        .toList(),
                offer.loose(),
                offer.head());
    }

    /** Returns the tips that could not be fetched. One that git refuses must not hold the others back. */
    private Set<String> fetch(Set<String> tips, Git git, List<String> notices) throws IOException {
        var refused = new HashSet<String>();
        if (!tips.isEmpty() && !attemptFetch(tips).succeeded()) {
            for (String tip : tips) {
                HostTools.Answer answer = attemptFetch(Set.of(tip));
                if (!answer.succeeded()) {
                    refused.add(tip);
                    notices.add("warning: git refused to fetch the commit " + tip + ", which stays in the sandbox: "
                            + Text.abridged(
                                    answer.complaint()
                                            .replaceAll("(?m)^sv: ", "")
                                            .replace('\n', ' '),
                                    500));
                }
            }
        }
        Set<String> commits = git.commitsAmong(tips);
        tips.stream().filter(tip -> !commits.contains(tip)).forEach(refused::add);
        return refused;
    }

    private HostTools.Answer attemptFetch(Set<String> tips) throws IOException {
        var words = new ArrayList<>(List.of(
                "fetch",
                "--quiet",
                "--no-tags",
                "--no-prune",
                "--no-recurse-submodules",
                "--no-write-fetch-head",
                "--no-auto-gc",
                "--upload-pack=" + sessions.server(repository),
                RemoteSetting.NOWHERE));
        words.addAll(tips);
        return tools.with(Map.of(
                        "fetch.fsckObjects",
                        "true",
                        "fetch.writeCommitGraph",
                        "false",
                        "protocol.file.allow",
                        "always"))
                .in(repository.top())
                .attempt("", words);
    }
}
