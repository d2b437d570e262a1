package sandvault.github;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sandvault.os.Json;

class GraphQlRequestTest {
    @Test
    void aQueryGoesOnWithoutWhatTheParserSkipped() throws Denial {
        GraphQlRequest request =
                GraphQlRequest.parse(json("query Q($n: Int) { viewer { login } } # mutation { x }", Map.of("n", 1)));

        assertThat(request.mutations()).isEmpty();
        assertThat(request.body()).contains("viewer", "\"n\":1").doesNotContain("mutation");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mutation($input: I!) { addComment(input: $input) { id } }",
                "mutation($id: ID!) { mergePullRequest: addComment(input: {subjectId: $id, body: \"a\"}) { id } }",
                "mutation { addPullRequestReview(input: {pullRequestId: \"X_1\", event: COMMENT, projectIds: null}) { id } }"
            })
    void anEditAsksForTheRepositoryOfItsTarget(String query) throws Denial {
        var request = GraphQlRequest.parse(json(query, Map.of("id", "X_1", "input", Map.of("subjectId", "X_1"))));

        assertThat(request.mutations().getFirst().check()).contains("nameWithOwner", "{\"id\":\"X_1\"}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mutation { mergePullRequest(input: {pullRequestId: \"X\"}) { id } }",
                "mutation { addComment: mergePullRequest(input: {subjectId: \"X\"}) { id } }",
                "mutation { closeIssue(input: {issueId: \"X\"}) { id } deleteRef(input: {refId: \"X\"}) { id } }",
                "mutation { ...F } fragment F on Mutation { closeIssue(input: {issueId: \"X\"}) { id } }",
                "mutation { ... on Mutation { deleteRef(input: {refId: \"X\"}) { id } } }",
                "query A { viewer { id } } mutation B { deleteRef(input: {refId: \"X\"}) { id } }",
                "mutation { addPullRequestReview(input: {pullRequestId: \"X\", event: APPROVE}) { id } }",
                "mutation($e: E) { addPullRequestReview(input: {pullRequestId: \"X\", event: $e}) { id } }",
                "mutation($d: E = APPROVE) { addPullRequestReview(input: {pullRequestId: \"X\", event: $d}) { id } }",
                "mutation { closeIssue(input: {issueId: \"X\", issueId: \"Y\"}) { id } }",
                "mutation { closeIssue(input: {issueId: \"X\"}, input: {issueId: \"Y\"}) { id } }",
                "mutation { closeIssue(input: {issueId: 1}) { id } }",
                "mutation { createIssue(input: {repositoryId: \"X\", agentAssignment: {targetRepositoryId: \"Y\"}}) { id } }",
                "{ repository(owner: \"a\", name: \"b\") { ...F } } fragment F on Repository { a: tempCloneToken }",
                "{ a(b: \"\\u{FFFFFFFFFFFF}\") }",
                "{ a(b: 1e99999999999) }",
                "subscription { a }",
                "type A { b: C }",
                "{ a",
                ""
            })
    void anythingElseIsRefused(String query) {
        assertThat(Invariants.ofGraphQl(json(query, Map.of("e", "APPROVE")))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{\"query\": \"{a}\"}]",
                "{\"query\": [\"{a}\"]}",
                "{\"query\": \"{a}\", \"variables\": \"{}\"}",
                "query={a}"
            })
    void aBodyOfAnotherShapeIsRefused(String body) {
        assertThatThrownBy(() -> GraphQlRequest.parse(body)).isInstanceOf(Denial.class);
    }

    @Test
    void aQueryThatIsTooLongTooDeepOrChangesTooMuchIsRefused() {
        String edit = "closeIssue(input: {issueId: \"X\"}) { id } ";
        assertThat(Invariants.ofGraphQl(json("mutation {" + edit.repeat(10) + "}", Map.of())))
                .isTrue();

        for (String query : List.of(
                "{" + "a ".repeat(100_000) + "}",
                "{a".repeat(5000) + "}".repeat(5000),
                "{a(b:" + "[".repeat(9000),
                "mutation {" + edit.repeat(11) + "}")) {
            assertThatThrownBy(() -> GraphQlRequest.parse(json(query, Map.of())))
                    .isInstanceOf(Denial.class);
        }
    }

    @Test
    void aTargetThatGitHubDoesNotPlaceIsRefused() throws Denial {
        assertThat(Mutation.repositoryIn("{\"data\": {\"node\": {\"repository\": {\"nameWithOwner\": \"a/b\"}}}}"))
                .isEqualTo("a/b");
        for (String answer : List.of("{\"data\": {\"node\": {}}}", "{\"data\": {\"node\": null}}", "<html>")) {
            assertThatThrownBy(() -> Mutation.repositoryIn(answer)).isInstanceOf(Denial.class);
        }
    }

    private static String json(String query, Map<String, Object> variables) {
        return Json.line(Json.object("query", query, "variables", variables));
    }
}
