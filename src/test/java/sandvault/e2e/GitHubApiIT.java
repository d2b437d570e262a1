package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import sandvault.e2e.GitHubServer.Request;

@EndToEnd
@LinuxOnly("the networks are namespaces")
class GitHubApiIT extends WithGitHub {
    private static final String PUSH = """
            git checkout -qb sv/topic; echo change >file; git add file; git commit -qm Change; git push -qu origin sv/topic
            """;

    @Test
    void ghOpensEditsAndReadsAPullRequest() {
        String out = inside(
                        PUSH + """
                gh pr create -t Draft -b Text --draft --label bug --assignee @me --reviewer contributor
                gh pr view; gh pr list; gh pr checks; gh pr diff; gh pr status
                gh pr comment -b Remark; gh pr review --comment -b Reviewed; gh pr view --comments
                gh pr edit -t Final --add-label enhancement --remove-label bug; gh pr ready
                gh pr checkout 2; cat notes.txt
                gh api graphql -f id="$1" -f query='mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { clientMutationId } }'
                """,
                        origin.issue(2).nodes("reviewThreads").getFirst().id())
                .output();

        assertThat(out)
                .contains(
                        "labels:\tbug",
                        "reviewers:\tcontributor",
                        "test\tpass",
                        "+change",
                        "Remark",
                        "Reviewed",
                        "A contribution.");
        assertThat(origin.issue(3).get("title")).isEqualTo("Final");
        assertThat(loggedWrites())
                .contains(
                        "allowed origin createPullRequest",
                        "allowed origin resolveReviewThread",
                        "allowed origin addComment")
                .noneMatch(line -> line.startsWith("refused"));
    }

    @Test
    void ghWorksWithIssuesLogsAndPages() {
        String out = inside("""
                gh issue create -t First -b Text -l bug -a @me; gh issue comment 3 -b Remark; gh issue edit 3 -t Second
                gh issue view 3 --comments; gh issue list; gh repo view; gh auth status
                echo pages $(gh api --paginate 'repos/{owner}/{repo}/issues?per_page=1' --jq '.[].number')
                gh api 'repos/{owner}/{repo}/issues/3/comments' -f body=Direct; gh issue close 3
                gh run view --log $(gh run list --json databaseId --jq '.[0].databaseId')
                gh api 'repos/{owner}/{repo}'
                """).output();

        assertThat(out)
                .contains(
                        "Remark",
                        "1\tOPEN\tA bug",
                        "pages 3 2 1",
                        "Logged in to github.com",
                        origin.name + " passed.",
                        "\"temp_clone_token\":\"***");
        assertThat(origin.issue(3).get("state")).isEqualTo("CLOSED");
        assertThat(loggedWrites()).contains("allowed origin createIssue", "allowed origin POST /issues/3/comments");
        assertThat(github.requests())
                .filteredOn(request -> request.host().startsWith("results-receiver"))
                .singleElement()
                .matches(request -> request.header("Authorization").isEmpty());
    }

    @Test
    void whatIsNotAnEditOfTheOriginIsRefusedAndListed() {
        settings("repositories = ['acme/other']");
        String refs = origin.git("show-ref").output();

        Result result = inside("""
                refused gh pr merge 2 --merge
                refused gh pr review 2 --approve
                refused gh issue comment 1 -R acme/other -b Leak
                refused gh issue create -R acme/site -t Leak -b Leak
                refused gh api graphql -f query='mutation { addComment: deleteRef(input: {refId: "x"}) { clientMutationId } }'
                repo=repos/$1
                for write in "PUT $repo/pulls/2/merge" "DELETE $repo/git/refs/heads/main" "PUT $repo/contents/a" "PUT $repo/actions/secrets/A" \\
                    "POST $repo/keys" "POST gists" "POST $repo/actions/workflows/1/dispatches" "PATCH $repo" "POST user/keys" \\
                    "POST $repo/pulls/2/reviews -f event=APPROVE" "POST repos/acme/other/issues" "POST $repo/issues/1/%2e%2e/2/comments"; do
                    refused gh api -X $write -f body=x
                done
                for read in repos/acme/site $repo/actions/variables user/repos; do refused gh api $read; done
                """, origin.name).run().assertSuccess();

        assertThat(result.out().lines().filter(line -> line.contains("SandVault: ")))
                .hasSize(20);
        assertThat(origin.git("show-ref").output()).isEqualTo(refs);
        assertThat(github.requests())
                .isNotEmpty()
                .allMatch(request ->
                        request.target().equals("/graphql") && !request.body().contains("\"mutation"));
        assertThat(loggedWrites())
                .hasSize(17)
                .allMatch(line -> line.startsWith("refused"))
                .contains(
                        "refused acme/other addComment",
                        "refused acme/site createIssue",
                        "refused origin PUT /pulls/2/merge");
    }

    @Test
    void aHeaderCannotChangeTheMethodAndALargeBodyIsRefusedAtOnce() {
        String out = inside("""
                gh api 'repos/{owner}/{repo}/issues/1/comments' -f body=Text -H 'X-HTTP-Method-Override: DELETE' >/dev/null
                set -- $SV_GITHUB
                curl -s -m 20 --unix-socket $3 -H "Authorization: token $2" -H 'Content-Length: 9000000000' -d x http://api.github.com/graphql
                yes | curl -s -m 20 --unix-socket $3 -H "Authorization: token $2" -X POST -T - http://api.github.com/graphql || :
                """).output();

        assertThat(out.split("is longer than 524288 bytes", -1)).hasSize(3);
        assertThat(github.requests())
                .singleElement()
                .matches(request -> request.header("X-HTTP-Method-Override").isEmpty());
    }

    @Test
    void anEnterpriseServerWorksToo() {
        try (var server = GitHubServer.enterprise()) {
            GitHubRepository repository = server.repository("acme/app");
            user.write(user.home().resolve("token"), server.token());
            settings("url = '%s'".formatted(server.urls.web()));
            git.in(project, "git remote set-url origin \"$1\"", repository.url());

            String out = user.inside(
                            "set -e; PATH=$1:$PATH; git fetch -q; git reset -q --hard origin/main\n" + PUSH + """
                    git branch -q --unset-upstream; gh pr create -t Title -b Text --label bug --assignee @me --reviewer contributor
                    gh run view --log $2; ! gh pr merge --merge 2>&1
                    """,
                            GitHubServer.installGh(),
                            repository.run.get("databaseId"))
                    .in(project)
                    .output();

            assertThat(out).contains("acme/app passed.", "so not mergePullRequest");
            assertThat(repository.issue(3).get("state")).isEqualTo("OPEN");
            assertThat(server.requests()).extracting(Request::line).contains("POST 127.0.0.1/api/graphql");
        }
    }
}
