package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sandvault.e2e.GitHubRepository.Visibility;
import sandvault.e2e.GitHubServer.Request;

/** The real clients work against the stand-in without sv, so a refusal in another test is sv's own. */
@EndToEnd
@LinuxOnly("the networks are namespaces")
class GitHubServerIT {
    private static final String NEW_BRANCH = """
            git clone -q "$URL" work; cd work; git checkout -qb topic
            echo change >file; git add file; git commit -qm Change; git push -qu origin topic >/dev/null 2>&1
            """;

    @AutoClose
    static HostUser user;

    @AutoClose
    static Internet internet;

    @AutoClose
    static GitHubServer github;

    @BeforeAll
    static void start() {
        user = HostUser.create();
        internet = new Internet();
        github = GitHubServer.on(internet);
        user.outside("""
                set -e; git config --global user.name developer; git config --global user.email developer@example.com
                git config --global credential.helper '!f() { echo username=x; echo "password=$GH_TOKEN"; }; f'
                git lfs install --skip-repo
                """).output();
    }

    @Test
    void gitPushesInChunksAndFetchesWithACompressedRequest() {
        GitHubRepository repository = newRepository();

        onInternet(repository, NEW_BRANCH + """
                head -c 3000000 /dev/urandom >large; git add large; git commit -qm Large
                for i in $(seq 30); do git commit -q --allow-empty -m $i; git branch b$i; done
                git push -q --all
                git clone -q -b topic "$(echo "${URL%.git}" | sed s/acme/ACME/)" ../copy; cmp large ../copy/large
                git push -q origin HEAD:refs/pull/2/head 2>&1 | grep -o 'hidden ref'
                """).run().assertPrints("hidden ref");

        assertThat(repository.branch("b30")).isPresent();
        assertThat(github.requests())
                .anyMatch(request ->
                        request.header("Transfer-Encoding").equals("chunked") && request.bodyLength() > 3_000_000)
                .anyMatch(request -> request.header("Content-Encoding").equals("gzip")
                        && request.header("Git-Protocol").equals("version=2"));
    }

    @Test
    void onlyThePresentTokenInTheRightFormOpensAPrivateRepository() {
        String old = github.token();
        github.replaceToken();

        onInternet(github.repository("acme/app"), """
                status() { curl -s -o /dev/null -w '%{http_code} ' "$@"; }
                refs=info/refs?service=git api=https://api.github.com/repos/acme/app
                for login in "-u x:$GH_TOKEN" '' "-u x:$1" "--oauth2-bearer $GH_TOKEN"; do
                    status $login $URL/$refs-upload-pack; status $login $api; echo $(status -A '' $login $api)
                done
                status https://github.com/acme/site/$refs-upload-pack
                echo $(status https://github.com/acme/site/$refs-receive-pack)
                """, old)
                .run()
                .assertPrints("200 200 403", "401 404 403", "401 401 403", "401 200 403", "200 401");
    }

    @Test
    void lfsObjectsTravelThroughStorageHostsThatRefuseTheToken() {
        onInternet(newRepository(), NEW_BRANCH + """
                git lfs track '*.bin'; head -c 100000 /dev/urandom >a.bin; git add .; git commit -qm Add
                git push -q; git clone -q -b topic "$URL" ../copy; cmp a.bin ../copy/a.bin
                git lfs lock a.bin; git lfs locks | grep developer; git lfs unlock a.bin
                """).output();

        Request upload = lastTo("github-cloud.s3.amazonaws.com");
        Request download = lastTo("github-cloud.githubusercontent.com");
        assertThat(List.of(upload, lastTo("lfs.github.com"), download)).allMatch(request -> request.status() == 200);
        internet.enter(Command.sh("""
                        status() { curl -s -o /dev/null -w '%{http_code}\\n' "$@"; }
                        status -u "x:$1" "https://$2"
                        status -u "x:$1" -X PUT -d x "https://$3"
                        status -H "Authorization: $4" -H "x-amz-date: $5" -H "x-amz-content-sha256: $6" -T - "https://$3"
                        """)
                        .args(github.token(), download.host() + download.target(), upload.host() + upload.target())
                        .args(upload.header("Authorization"), upload.header("x-amz-date"))
                        .args(upload.header("x-amz-content-sha256")))
                .run()
                .assertPrints(400, 403, 501);
    }

    @Test
    void ghTakesAPullRequestFromDraftToMerge() {
        GitHubRepository repository = newRepository();

        String out = onInternet(repository, NEW_BRANCH + """
                gh pr create -t Draft -b Text --draft --label bug --assignee @me --reviewer contributor
                gh pr view; gh pr list; gh pr checks; gh pr diff; gh pr status
                gh pr comment -b Remark; gh pr review --comment -b Reviewed; gh pr view --comments
                gh pr edit -t Final --add-label enhancement --remove-label bug
                gh pr merge --squash 2>&1 || gh pr review --approve 2>&1 || gh pr ready
                gh pr merge --squash --delete-branch
                gh pr review 2 --approve; gh pr close 2
                """).output();

        assertThat(out)
                .contains("labels:\tbug", "assignees:\tdeveloper", "reviewers:\tcontributor", "topic\tDRAFT")
                .contains("test\tpass", "+change", "Remark", "Reviewed", "still a draft", "approve your own");
        assertThat(repository.git("log", "--format=%s", "main").output()).isEqualTo("Final\nAdd a README");
        assertThat(repository.branch("topic")).isEmpty();
        assertThat(repository.issue(3).nodes("labels"))
                .singleElement()
                .matches(label -> label.is("name", "enhancement"));
        assertThat(repository.issue(2).nodes("reviews").getLast().get("state")).isEqualTo("APPROVED");
        assertThat(repository.issue(2).get("state")).isEqualTo("CLOSED");
    }

    @Test
    void ghWorksWithIssuesRunsAndPages() {
        GitHubRepository repository = newRepository();

        String out = onInternet(repository, """
                git clone -q "$URL" work; cd work
                gh issue create -t First -b Text -l bug -a @me; gh issue comment 3 -b Remark; gh issue edit 3 -t Second
                gh issue view 3; gh issue view 3 --comments; gh issue list; echo "labelled $(gh issue list -l bug)"
                echo pages $(gh api --paginate 'repos/{owner}/{repo}/issues?per_page=1' --jq '.[].number')
                gh issue close 3; gh repo view; gh auth status
                gh run view --log $(gh run list --json databaseId --jq '.[0].databaseId')
                """).output();

        assertThat(out)
                .contains("title:\tSecond", "Remark", "1\tOPEN\tA bug", "labelled 3\tOPEN", "pages 3 2 1")
                .contains("This is " + repository.name, "account developer", repository.name + " passed.");
        assertThat(repository.issue(3).get("state")).isEqualTo("CLOSED");
        assertThat(github.requests()).anyMatch(request -> request.target().startsWith("/repositories/"));
        assertThat(lastTo("results-receiver.actions.githubusercontent.com").status())
                .isEqualTo(200);
    }

    @Test
    void aNodeNamesItsRepositoryAndABadQueryFails() {
        GitHubRepository other = github.repository("acme/other");
        GitHubNode pull = other.issue(2);
        Command command = onInternet(other, """
                query='query($id: ID!) { node(id: $id) { ... on Repository { nameWithOwner }
                    ... on RepositoryNode { repository { nameWithOwner } }
                    ... on PullRequestReviewThread { repository { nameWithOwner } } } }'
                for id; do gh api graphql -f query="$query" -f id=$id --jq '.data.node | (.repository // .).nameWithOwner'; done
                gh api graphql -f query="$query" -f id=none 2>&1 | grep -o NOT_FOUND
                for bad in '{ viewer { none } }' '{ viewer { a: login a: id } }' '{ viewer { issues { nodes { id } } } }' \\
                    "mutation { closeIssue(input: {issueId: \\"$1\\"}) { clientMutationId } }"; do
                    gh api graphql -f query="$bad" 2>/dev/null | grep -o '"errors"'
                done | wc -l
                """, other.node.id(), other.issue(1).id(), pull.id());
        List.of("comments", "reviews", "reviewThreads")
                .forEach(field -> command.args(pull.nodes(field).getFirst().id()));

        command.run().assertSuccess().assertOut("acme/other\n".repeat(6) + "NOT_FOUND\n4\n");
    }

    @Test
    void theClientsAlsoWorkWithAnEnterpriseServer() {
        try (var server = GitHubServer.enterprise()) {
            GitHubRepository repository = server.repository("acme/app");

            String out = script(
                            server, repository, NEW_BRANCH + """
                    export GH_CONFIG_DIR=$PWD/../gh; mkdir ../gh
                    printf 'version: "1"\\nhttp_unix_socket: %s\\n' "$1" >../gh/config.yml
                    printf '127.0.0.1:\\n  oauth_token: %s\\n' "$GH_TOKEN" >../gh/hosts.yml
                    git lfs track '*.bin'; echo data >a.bin; git add .; git commit -qm Add; git push -q
                    gh pr create -t Title -b Text --label bug --assignee @me --reviewer contributor
                    gh pr merge --merge
                    git clone -q "$URL" ../copy; cmp a.bin ../copy/a.bin
                    gh run view --log $2
                    """, server.unixSocket(), repository.run.get("databaseId"))
                    .output();

            assertThat(out).contains("acme/app passed.");
            assertThat(repository.issue(3).get("state")).isEqualTo("MERGED");
            assertThat(server.requests())
                    .extracting(Request::line)
                    .contains("POST 127.0.0.1/api/graphql")
                    .anyMatch(line -> line.startsWith("PUT localhost/"));
        }
    }

    private static GitHubRepository newRepository() {
        github.forgetRequests();
        return github.addRepository("acme/" + Scratch.name(), Visibility.PRIVATE);
    }

    private static Request lastTo(String host) {
        return github.requests().reversed().stream()
                .filter(request -> request.host().equals(host))
                .findFirst()
                .orElseThrow();
    }

    private static Command onInternet(GitHubRepository repository, String script, Object... arguments) {
        return internet.enter(script(github, repository, script, arguments));
    }

    /** Runs in a new directory, and stops at the first failure. */
    private static Command script(
            GitHubServer server, GitHubRepository repository, String script, Object... arguments) {
        Path gh = GitHubServer.installGh();
        return user.outside("set -e; cd $(mktemp -d -p .)\n" + script, arguments)
                .env("PATH", gh + ":" + user.path())
                .env("URL", repository.url())
                .env("GH_TOKEN", server.token())
                .env("GH_TELEMETRY", 0)
                .env("GH_NO_UPDATE_NOTIFIER", 1);
    }
}
