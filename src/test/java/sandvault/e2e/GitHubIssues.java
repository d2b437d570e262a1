package sandvault.e2e;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** The issues and pull requests of one {@link GitHubRepository}, which share one series of numbers. */
final class GitHubIssues {
    private final GitHubData data;
    private final GitHubRepository repository;
    private final List<GitHubNode> all = new CopyOnWriteArrayList<>();

    GitHubIssues(GitHubData data, GitHubRepository repository) {
        this.data = data;
        this.repository = repository;
    }

    void addExamples() {
        comment(openIssue(data.contributor, "A bug in " + repository.name), data.contributor, "It still happens.");
        GitHubNode pull = openPullRequest(data.contributor, "Add notes", "main", "contribution");
        comment(pull, data.contributor, "This is ready.");
        review(pull, data.contributor, "COMMENT", "One remark.");
        GitHubNode remark = authored("PullRequestReviewComment", data.contributor, "Is this clear?")
                .set("path", "notes.txt")
                .set("pullRequest", pull);
        pull.nodes("reviewThreads")
                .add(data.create("PullRequestReviewThread")
                        .set("repository", repository.node)
                        .set("pullRequest", pull)
                        .set("path", "notes.txt")
                        .set("comments", List.of(remark)));
    }

    Optional<GitHubNode> find(int number) {
        return all.stream().filter(issue -> issue.is("number", number)).findAny();
    }

    List<GitHubNode> newestFirst() {
        return List.copyOf(all).reversed();
    }

    /** Filtered by the arguments of the connection that name states or branches. */
    List<GitHubNode> list(String type, Map<String, Object> arguments) {
        return newestFirst().stream()
                .filter(issue -> issue.type.equals(type))
                .filter(issue ->
                        !(arguments.get("states") instanceof List<?> states) || states.contains(issue.get("state")))
                .filter(issue ->
                        !(arguments.get("headRefName") instanceof String head) || issue.is("headRefName", head))
                .filter(issue ->
                        !(arguments.get("baseRefName") instanceof String base) || issue.is("baseRefName", base))
                .toList();
    }

    GitHubNode openIssue(GitHubNode author, String title) {
        return open("Issue", "/issues/", author, title);
    }

    GitHubNode openPullRequest(GitHubNode author, String title, String base, String head) {
        GitHubRefusal.unless(repository.branch(base).isPresent(), "Base ref must be a branch");
        GitHubRefusal.unless(repository.branch(head).isPresent(), "Head ref must be a branch");
        GitHubRefusal.unless(
                !repository
                        .git("rev-list", "-1", "refs/heads/" + base + "..refs/heads/" + head)
                        .output()
                        .isEmpty(),
                "No commits between " + base + " and " + head);
        GitHubRefusal.unless(
                list("PullRequest", Map.of("states", List.of("OPEN"), "baseRefName", base, "headRefName", head))
                        .isEmpty(),
                "A pull request already exists for " + head + ".");
        GitHubNode pull = open("PullRequest", "/pull/", author, title);
        String tip = repository.branch(head).orElseThrow();
        repository
                .git("update-ref", "refs/pull/" + pull.get("number") + "/head", tip)
                .output();
        return pull.set("baseRefName", base)
                .set("headRefName", head)
                .set("headRepository", repository.node)
                .set("headRepositoryOwner", repository.node.node("owner"))
                .set("isDraft", false)
                .set("mergeable", "MERGEABLE")
                .set("mergeStateStatus", "CLEAN")
                .set("headRefOid", tip)
                .compute("commits", _ -> commits(pull));
    }

    /** Moves each open pull request to the tip of its branch, and publishes that under {@code refs/pull}. */
    void followBranches() {
        for (GitHubNode pull : list("PullRequest", Map.of("states", List.of("OPEN")))) {
            repository
                    .branch(pull.get("headRefName"))
                    .ifPresentOrElse(tip -> pull.set("headRefOid", tip), () -> pull.set("state", "CLOSED"));
            repository
                    .git("update-ref", "refs/pull/" + pull.get("number") + "/head", pull.get("headRefOid"))
                    .output();
        }
    }

    GitHubNode comment(GitHubNode issue, GitHubNode author, String body) {
        GitHubRefusal.unless(!body.isBlank(), "Body cannot be blank");
        GitHubNode comment = authored("IssueComment", author, body).set("issue", issue);
        issue.nodes("comments")
                .add(comment.set("url", issue.get("url") + "#issuecomment-" + comment.get("databaseId")));
        return comment;
    }

    /** A review with no event is pending. */
    GitHubNode review(GitHubNode pull, GitHubNode author, Object event, String body) {
        GitHubNode review = authored("PullRequestReview", author, body).set("pullRequest", pull);
        pull.nodes("reviews").add(submit(review, event));
        return review;
    }

    GitHubNode submit(GitHubNode review, Object event) {
        String state = switch (String.valueOf(event)) {
            case "APPROVE" -> "APPROVED";
            case "REQUEST_CHANGES" -> "CHANGES_REQUESTED";
            case "COMMENT" -> "COMMENTED";
            default -> "PENDING";
        };
        if (review.node("pullRequest").is("author", review.node("author"))) {
            GitHubRefusal.unless(!state.equals("APPROVED"), "Can not approve your own pull request");
            GitHubRefusal.unless(
                    !state.equals("CHANGES_REQUESTED"), "Can not request changes on your own pull request");
        }
        return review.set("state", state).set("submittedAt", GitHubData.now());
    }

    String diff(GitHubNode pull) {
        return repository
                .git("diff", "refs/heads/" + pull.get("baseRefName") + "..." + pull.get("headRefOid"))
                .run()
                .assertSuccess()
                .out();
    }

    /** Makes a real commit on the base branch, and gives its hash. */
    String merge(GitHubNode pull, Object method) {
        GitHubRefusal.unless(!pull.is("isDraft", true), "Pull Request is still a draft");
        GitHubRefusal.unless(!"REBASE".equals(method), "Rebase merges are not allowed on this repository.");
        String base = "refs/heads/" + pull.get("baseRefName");
        Result tree = repository
                .git("merge-tree", "--write-tree", base, pull.get("headRefOid"))
                .run();
        GitHubRefusal.unless(pull.is("state", "OPEN") && tree.status() == 0, "Pull Request is not mergeable");
        Command commit = repository.git("commit-tree", tree.out().strip(), "-m", pull.get("title"), "-p", base);
        if (!"SQUASH".equals(method)) {
            commit.args("-p", pull.get("headRefOid"));
        }
        String hash = commit.output();
        repository.git("update-ref", base, hash).output();
        pull.set("state", "MERGED").set("merged", true).set("mergedAt", GitHubData.now());
        return hash;
    }

    private GitHubNode open(String type, String path, GitHubNode author, String title) {
        GitHubRefusal.unless(!title.isBlank(), "Title can't be blank");
        int number = all.size() + 1;
        GitHubNode issue = authored(type, author, "");
        all.add(issue.set("number", number)
                .set("title", title)
                .set("state", "OPEN")
                .set("url", repository.node.get("url") + path + number)
                .compute("closed", _ -> !issue.is("state", "OPEN"))
                .compute("assignedActors", _ -> issue.nodes("assignees")));
        return issue;
    }

    private GitHubNode authored(String type, GitHubNode author, String body) {
        return data.create(type)
                .set("repository", repository.node)
                .set("author", author)
                .set("authorAssociation", "MEMBER")
                .set("viewerDidAuthor", author.equals(data.viewer))
                .set("body", requireNonNullElse(body, ""));
    }

    private List<GitHubNode> commits(GitHubNode pull) {
        GitHubNode check = new GitHubNode("CheckRun")
                .set("name", "test")
                .set("status", "COMPLETED")
                .set("conclusion", "SUCCESS")
                .set("checkSuite", new GitHubNode("CheckSuite").set("workflowRun", repository.run));
        GitHubNode checks =
                new GitHubNode("StatusCheckRollup").set("state", "SUCCESS").set("contexts", List.of(check));
        return repository
                .git("rev-list", "--reverse", "refs/heads/" + pull.get("baseRefName") + ".." + pull.get("headRefOid"))
                .output()
                .lines()
                .map(hash -> new GitHubNode("Commit").set("oid", hash).set("statusCheckRollup", checks))
                .map(commit -> new GitHubNode("PullRequestCommit").set("commit", commit))
                .toList();
    }
}
