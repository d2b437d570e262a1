package sandvault.e2e;

import graphql.Scalars;
import graphql.schema.DataFetchingEnvironment;
import graphql.schema.GraphQLInputObjectType;
import graphql.schema.GraphQLTypeUtil;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** GraphQL's mutations. One that is not modelled succeeds with an empty payload, if the nodes that it names exist. */
record GitHubMutations(GitHubData data) {
    GitHubNode apply(DataFetchingEnvironment environment) {
        var type = (GraphQLInputObjectType) GraphQLTypeUtil.unwrapNonNull(
                environment.getFieldDefinition().getArgument("input").getType());
        String mutation = environment.getFieldDefinition().getName();
        GitHubNode input = resolveIds(mutation, type, environment.getArgument("input"));
        GitHubNode changed = change(mutation, input);
        GitHubNode payload = new GitHubNode("Payload").set("clientMutationId", input.get("clientMutationId"));
        if (changed != null) {
            // A payload names its node by the node's type, as in pullRequest, or by one of a few roles.
            payload.set(Character.toLowerCase(changed.type.charAt(0)) + changed.type.substring(1), changed);
            List.of("labelable", "assignable", "thread", "comment").forEach(role -> payload.set(role, changed));
            payload.set("commentEdge", new GitHubNode("Edge").set("node", changed));
        }
        return payload;
    }

    /** Replaces each ID by its node. */
    private GitHubNode resolveIds(String mutation, GraphQLInputObjectType type, Map<String, Object> given) {
        var input = new GitHubNode(type.getName());
        given.forEach((field, value) -> {
            if (value == null
                    || !GraphQLTypeUtil.unwrapAll(type.getField(field).getType())
                            .equals(Scalars.GraphQLID)) {
                input.set(field, value);
            } else if (value instanceof List<?> ids) {
                input.set(
                        field, ids.stream().map(id -> node(mutation, field, id)).toList());
            } else {
                input.set(field, node(mutation, field, value));
            }
        });
        return input;
    }

    /** The published schema does not say which type an ID must have, but GitHub checks it. */
    private GitHubNode node(String mutation, String field, Object id) {
        String types = switch (field) {
            case "repositoryId" -> "Repository";
            case "issueId" -> "Issue";
            case "pullRequestId" -> "PullRequest";
            case "pullRequestReviewId" -> "PullRequestReview";
            case "threadId", "pullRequestReviewThreadId" -> "PullRequestReviewThread";
            case "labelIds" -> "Label";
            case "userIds", "assigneeIds", "actorIds" -> "User";
            case "labelableId", "assignableId" -> "Issue|PullRequest";
            default ->
                switch (mutation) {
                    case "addComment" -> "Issue|PullRequest";
                    case "updateIssue" -> "Issue";
                    case "updateIssueComment", "deleteIssueComment" -> "IssueComment";
                    default -> ".*";
                };
        };
        GitHubNode node = data.node(id);
        if (!node.type.matches(types)) {
            throw GitHubData.noSuchNode(id);
        }
        return node;
    }

    private GitHubNode change(String mutation, GitHubNode input) {
        GitHubNode pull = input.get("pullRequestId") instanceof GitHubNode node ? node : null;
        return switch (mutation) {
            case "createIssue" ->
                update(issues(input.node("repositoryId")).openIssue(data.viewer, input.text("title")), input);
            case "updateIssue" -> update(input.node("id"), input);
            case "closeIssue" -> input.node("issueId").set("state", "CLOSED");
            case "reopenIssue" -> input.node("issueId").set("state", "OPEN");
            case "createPullRequest" ->
                issues(input.node("repositoryId"))
                        .openPullRequest(
                                data.viewer, input.text("title"), input.text("baseRefName"), input.text("headRefName"))
                        .set("body", input.get("body"))
                        .set("isDraft", input.get("draft"));
            case "updatePullRequest" -> update(pull, input);
            case "closePullRequest" -> setState(pull, "CLOSED");
            case "reopenPullRequest" -> setState(pull, "OPEN");
            case "markPullRequestReadyForReview" -> pull.set("isDraft", false);
            case "convertPullRequestToDraft" -> pull.set("isDraft", true);
            case "mergePullRequest" -> merge(pull, input);
            case "requestReviews" -> requestReviews(pull, input.nodes("userIds"), input);
            case "requestReviewsByLogin" -> requestReviews(pull, users(input.get("userLogins")), input);
            case "addPullRequestReview" ->
                issues(pull).review(pull, data.viewer, input.get("event"), (String) input.get("body"));
            case "submitPullRequestReview" -> {
                GitHubNode review = input.node("pullRequestReviewId");
                yield issues(review).submit(review, input.get("event"));
            }
            case "resolveReviewThread" -> input.node("threadId").set("isResolved", true);
            case "unresolveReviewThread" -> input.node("threadId").set("isResolved", false);
            case "addComment" ->
                issues(input.node("subjectId")).comment(input.node("subjectId"), data.viewer, input.text("body"));
            case "updateIssueComment" -> input.node("id").set("body", input.get("body"));
            case "deleteIssueComment" -> deleteComment(input.node("id"));
            case "addLabelsToLabelable" -> {
                GitHubNode issue = input.node("labelableId");
                yield issue.set("labels", union(issue.nodes("labels"), input.nodes("labelIds")));
            }
            case "removeLabelsFromLabelable" -> {
                input.node("labelableId").nodes("labels").removeAll(input.nodes("labelIds"));
                yield input.node("labelableId");
            }
            case "replaceActorsForAssignable" ->
                input.node("assignableId")
                        .set("assignees", union(input.nodes("actorIds"), users(input.get("actorLogins"))));
            default -> null;
        };
    }

    private static GitHubNode update(GitHubNode issue, GitHubNode input) {
        List.of("title", "body", "state", "baseRefName").forEach(field -> issue.set(field, input.get(field)));
        return issue.set("labels", input.get("labelIds")).set("assignees", input.get("assigneeIds"));
    }

    private static GitHubNode setState(GitHubNode pull, String state) {
        GitHubRefusal.unless(!pull.is("state", "MERGED"), "The pull request is already merged.");
        return pull.set("state", state);
    }

    private GitHubNode merge(GitHubNode pull, GitHubNode input) {
        Object expected = input.get("expectedHeadOid");
        GitHubRefusal.unless(expected == null || pull.is("headRefOid", expected), "Head branch was modified.");
        issues(pull).merge(pull, input.get("mergeMethod"));
        return pull;
    }

    private static GitHubNode requestReviews(GitHubNode pull, List<GitHubNode> users, GitHubNode input) {
        GitHubRefusal.unless(
                !users.contains(pull.node("author")), "Review cannot be requested from pull request author.");
        List<GitHubNode> requests = pull.nodes("reviewRequests");
        requests.removeIf(request -> !input.is("union", true) || users.contains(request.node("requestedReviewer")));
        users.forEach(user -> requests.add(new GitHubNode("ReviewRequest").set("requestedReviewer", user)));
        return pull;
    }

    private GitHubNode deleteComment(GitHubNode comment) {
        comment.node("issue").nodes("comments").remove(comment);
        data.delete(comment);
        return comment;
    }

    private GitHubIssues issues(GitHubNode node) {
        return data.repositoryOf(node).issues;
    }

    private List<GitHubNode> users(Object logins) {
        return logins instanceof List<?> list ? list.stream().map(data::user).toList() : List.of();
    }

    private static List<GitHubNode> union(List<GitHubNode> some, List<GitHubNode> more) {
        return Stream.concat(some.stream(), more.stream()).distinct().toList();
    }
}
