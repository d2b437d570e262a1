package sandvault.git;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import sandvault.os.Text;
import sandvault.policy.Policy;
import sandvault.session.PrivateRepository;

/** Brings what a private git directory offers into the user's repository. Only objects and refs cross. */
record Delivery(PrivateRepository repository, Policy policy, PrivateGitSessions sessions, HostTools tools) {
    private static final int MAX_NAMED = 5;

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
        DeliveryPlan plan = DeliveryPlan.of(offer, before, user.isBusy(), commits);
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
        return new Outcome(offer, report(offer, plan, commits, notices));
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

    private Delivered report(Offer offer, DeliveryPlan plan, CommitRisks commits, List<String> notices)
            throws IOException {
        Git git = tools.in(repository.top());
        Head before = commits.users().head();
        var moved = new ArrayList<Delivered.Moved>();
        var unseen = new TreeSet<String>();
        var unsigned = new ArrayList<String>();
        for (RefMove move : plan.moves()) {
            List<List<String>> added = commits.newCommits(move.to());
            int count = move.from().isEmpty() ? added.size() : git.count(List.of(move.to()), List.of(move.from()));
            moved.add(new Delivered.Moved(Refs.shortName(move.ref()), move.from(), move.to(), count));
            if (!added.isEmpty()) {
                String start = move.from().isEmpty()
                        ? added.getLast().stream().skip(1).findFirst().orElse("")
                        : move.from();
                unseen.addAll(commits.runsOnHostUnseen(start, move.to()));
                unsigned.add(UserGitSettings.commandToSign(start, Refs.shortName(move.ref())));
            }
        }
        if (!unseen.isEmpty()) {
            notices.add(
                    "warning: the commits change what can run on the host, and your working tree does not show that: "
                            + Text.some(List.copyOf(unseen), MAX_NAMED));
        }
        Optional<Head> sessionsHead = offer.head().map(Offer.HeadMove::now);
        sessionsHead
                .filter(head -> !head.target().equals(plan.head().target())
                        && plan.waiting().stream()
                                .noneMatch(one -> one.move().to().equals(head.commit())))
                .ifPresent(head -> notices.add("the session ended on " + nameOf(head)
                        + ", and the working tree has its files. You are still on " + nameOf(plan.head())));
        if ((!unsigned.isEmpty() || !plan.waiting().isEmpty()) && UserGitSettings.signsCommits(git)) {
            notices.add(UserGitSettings.UNSIGNED
                    + (unsigned.isEmpty()
                            ? "Once you have taken them, sign them with " + UserGitSettings.commandToSign("BASE", "")
                            : "To sign them: " + unsigned.getFirst()));
        }
        var advice = new WaitingAdvice(
                plan.head(), sessionsHead, Files.exists(repository.gitFolder().resolve("rebase-merge")));
        return new Delivered(
                repository.top(),
                moved,
                plan.head().target().equals(before.target()) ? Optional.empty() : Optional.of(nameOf(plan.head())),
                plan.waiting().stream().map(advice::on).toList(),
                List.copyOf(notices));
    }

    private static String nameOf(Head head) {
        return head.isDetached() ? "the commit " + Refs.shortId(head.commit()) : Refs.shortName(head.branch());
    }
}
