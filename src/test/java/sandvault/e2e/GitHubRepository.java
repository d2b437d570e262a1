package sandvault.e2e;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A repository of a {@link GitHubServer}. It starts with the branches main and contribution, the labels bug and
 * enhancement, and the contributor's issue 1 and pull request 2. Both have a comment, and the pull request also has a
 * review with one thread.
 */
final class GitHubRepository {
    enum Visibility {
        PUBLIC,
        PRIVATE
    }

    private static final String HISTORY = """
            commit refs/heads/main
            committer contributor <contributor@example.com> 1767225600 +0000
            data <<END
            Add a README
            END
            M 644 inline README.md
            data <<END
            This is NAME.
            END

            commit refs/heads/contribution
            committer contributor <contributor@example.com> 1767225600 +0000
            data <<END
            Add notes
            END
            from refs/heads/main
            M 644 inline notes.txt
            data <<END
            A contribution.
            END
            """;

    /** With the owner, as in {@code acme/app}. */
    final String name;

    /** The bare repository. */
    final Path directory;

    final GitHubNode node;

    /** The one workflow run. It passed, and stands for the checks of every commit. */
    final GitHubNode run;

    final GitHubIssues issues;

    GitHubRepository(GitHubData data, String name, Visibility visibility, Path directory) {
        this.name = name;
        this.directory = directory;
        Command.sh("""
                git init -q --bare --template= --initial-branch=main "$1" && cd "$1" && git fast-import --quiet &&
                printf '%s\\n' '[receive]' hideRefs=refs/pull advertisePushOptions autogc=false \\
                    '[uploadpack]' allowFilter allowReachableSHA1InWant \\
                    '[user]' name=GitHub email=noreply@example.com >>config
                """, directory).stdin(HISTORY.replace("NAME", name)).output();
        String[] parts = name.split("/", 2);
        node = data.create("Repository")
                .set("name", parts[1])
                .set("nameWithOwner", name)
                .set("owner", data.create("Organization").set("login", parts[0]))
                .set("description", "The repository " + name)
                .set("url", data.urls.web() + "/" + name)
                .set("sshUrl", "git@" + GitHubUrls.host(data.urls.web()) + ":" + name + ".git")
                .set("visibility", visibility.name())
                .set("isPrivate", visibility == Visibility.PRIVATE)
                .set("tempCloneToken", visibility == Visibility.PRIVATE ? "CLONE" + Scratch.name() : "")
                .set("viewerPermission", "ADMIN")
                .set("assignableUsers", data.users())
                .set("defaultBranchRef", new GitHubNode("Ref").set("name", "main"))
                .compute("issue", arguments -> numbered(arguments, "Issue"))
                .compute("pullRequest", arguments -> numbered(arguments, "PullRequest"))
                .compute("issueOrPullRequest", arguments -> numbered(arguments, "Issue", "PullRequest"));
        Stream.of("hasIssuesEnabled", "mergeCommitAllowed", "squashMergeAllowed")
                .forEach(field -> node.set(field, true));
        for (String label : List.of("bug", "enhancement")) {
            node.nodes("labels")
                    .add(data.create("Label")
                            .set("name", label)
                            .set("color", "ededed")
                            .set("repository", node));
        }
        run = data.create("WorkflowRun")
                .set("event", "push")
                .set("workflow", data.create("Workflow").set("name", "CI"));
        issues = new GitHubIssues(data, this);
        node.compute("issues", arguments -> issues.list("Issue", arguments))
                .compute("pullRequests", arguments -> issues.list("PullRequest", arguments));
        issues.addExamples();
    }

    /** For git, with {@code .git} at the end. */
    String url() {
        return node.text("url") + ".git";
    }

    boolean isPrivate() {
        return node.is("isPrivate", true);
    }

    /** An issue or a pull request. */
    GitHubNode issue(int number) {
        return issues.find(number).orElseThrow(GitHubRefusal::notFound);
    }

    /** Runs in the bare repository, as root. */
    Command git(Object... arguments) {
        return Command.of("git", "--git-dir", directory).args(arguments);
    }

    /** The commit at the tip of a branch. */
    Optional<String> branch(Object branch) {
        Result result =
                git("show-ref", "--verify", "--hash", "refs/heads/" + branch).run();
        return result.status() == 0 ? Optional.of(result.out().strip()) : Optional.empty();
    }

    private GitHubNode numbered(Map<String, Object> arguments, String... types) {
        int number = (Integer) arguments.get("number");
        return issues.find(number)
                .filter(issue -> List.of(types).contains(issue.type))
                .orElseThrow(() -> new GitHubRefusal(
                        404,
                        "Could not resolve to a %s with the number of %d."
                                .formatted(String.join(" or ", types), number)));
    }
}
