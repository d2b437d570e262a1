package sandvault.github;

import graphql.language.Argument;
import graphql.language.EnumValue;
import graphql.language.Field;
import graphql.language.NullValue;
import graphql.language.ObjectField;
import graphql.language.ObjectValue;
import graphql.language.StringValue;
import graphql.language.Value;
import graphql.language.VariableReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sandvault.os.Json;
import sandvault.os.Text;

/**
 * One field of a GraphQL mutation.
 *
 * @param input with the variables filled in. It is empty unless the field has one argument, {@code input}, and that is an object
 */
public record Mutation(String name, Map<?, ?> input) {
    /** Asks which repository a node belongs to. Its id does not tell. */
    private static final String LOOKUP = "query($id: ID!) { node(id: $id) { ... on Repository { nameWithOwner }"
            + " ... on RepositoryNode { repository { nameWithOwner } } ... on PullRequestReviewThread { repository { nameWithOwner } } } }";

    /** The mutations that are allowed, each with the field of its input that names what it changes. */
    static final Map<String, String> TARGETS = Map.ofEntries(
            Map.entry("createPullRequest", "repositoryId"),
            Map.entry("updatePullRequest", "pullRequestId"),
            Map.entry("closePullRequest", "pullRequestId"),
            Map.entry("reopenPullRequest", "pullRequestId"),
            Map.entry("markPullRequestReadyForReview", "pullRequestId"),
            Map.entry("convertPullRequestToDraft", "pullRequestId"),
            Map.entry("requestReviews", "pullRequestId"),
            Map.entry("requestReviewsByLogin", "pullRequestId"),
            Map.entry("addPullRequestReview", "pullRequestId"),
            Map.entry("addPullRequestReviewThreadReply", "pullRequestReviewThreadId"),
            Map.entry("resolveReviewThread", "threadId"),
            Map.entry("unresolveReviewThread", "threadId"),
            Map.entry("createIssue", "repositoryId"),
            Map.entry("updateIssue", "id"),
            Map.entry("closeIssue", "issueId"),
            Map.entry("reopenIssue", "issueId"),
            Map.entry("addComment", "subjectId"),
            Map.entry("updateIssueComment", "id"),
            Map.entry("addLabelsToLabelable", "labelableId"),
            Map.entry("removeLabelsFromLabelable", "labelableId"),
            Map.entry("addAssigneesToAssignable", "assignableId"),
            Map.entry("removeAssigneesFromAssignable", "assignableId"),
            Map.entry("replaceActorsForAssignable", "assignableId"));

    /** Other fields reach beyond the repository, such as those for projects, for a parent issue and for an agent of GitHub's. */
    private static final Set<String> FIELDS = Set.of(
            "clientMutationId",
            "title",
            "body",
            "draft",
            "baseRefName",
            "headRefName",
            "headRepositoryId",
            "maintainerCanModify",
            "state",
            "stateReason",
            "labelIds",
            "milestoneId",
            "issueTemplate",
            "issueTypeId",
            "assigneeIds",
            "actorIds",
            "actorLogins",
            "userIds",
            "teamIds",
            "botIds",
            "userLogins",
            "teamSlugs",
            "botLogins",
            "union",
            "event",
            "commitOID",
            "comments",
            "threads");

    static Mutation of(Field field, Map<?, ?> variables) throws Denial {
        List<Argument> arguments = field.getArguments();
        Object input = arguments.size() == 1 && arguments.getFirst().getName().equals("input")
                ? resolved(arguments.getFirst().getValue(), variables)
                : null;
        return new Mutation(field.getName(), input instanceof Map<?, ?> fields ? fields : Map.of());
    }

    /** Refuses all but an allowed edit, and returns the request that asks for the repository in which it would be made. */
    public String check() throws Denial {
        String target = TARGETS.get(name);
        if (target == null) {
            throw new Denial(Edits.ONLY_THESE + ", so not " + Text.abridged(name, 100));
        }
        if (!(input.get(target) instanceof String id)) {
            throw new Denial(name + " needs a string in input." + target);
        }
        var others = new HashMap<>(input);
        others.remove(target);
        Edits.checkFields(others, FIELDS);
        return Json.line(Json.object("query", LOOKUP, "variables", Map.of("id", id)));
    }

    /** Reads the server's answer to that request. */
    public static String repositoryIn(String answer) throws Denial {
        if (Json.read(answer).orElse(Map.of()).get("data") instanceof Map<?, ?> data
                && data.get("node") instanceof Map<?, ?> node
                && (node.get("repository") instanceof Map<?, ?> around ? around : node).get("nameWithOwner")
                        instanceof String repository) {
            return repository;
        }
        throw new Denial("GitHub did not say which repository the mutation would change");
    }

    /** No rule looks into a list, a number or a truth value, so those stay as they were parsed. */
    private static @Nullable Object resolved(Value<?> value, Map<?, ?> variables) throws Denial {
        return switch (value) {
            case VariableReference variable -> variables.get(variable.getName());
            case StringValue text -> text.getValue();
            case EnumValue constant -> constant.getName();
            case NullValue _ -> null;
            case ObjectValue object -> fieldsOf(object, variables);
            default -> value;
        };
    }

    private static Map<?, ?> fieldsOf(ObjectValue object, Map<?, ?> variables) throws Denial {
        var fields = new HashMap<String, @Nullable Object>();
        for (ObjectField field : object.getObjectFields()) {
            if (fields.containsKey(field.getName())) {
                throw new Denial("a mutation's input has a field twice");
            }
            fields.put(field.getName(), resolved(field.getValue(), variables));
        }
        return fields;
    }
}
