package sandvault.e2e;

import static graphql.validation.OperationValidationRule.GOOD_FAITH_INTROSPECTION;
import static java.util.concurrent.CompletableFuture.completedFuture;

import graphql.ExceptionWhileDataFetching;
import graphql.ExecutionInput;
import graphql.ExecutionResult;
import graphql.GraphQL;
import graphql.GraphQLError;
import graphql.ParseAndValidate;
import graphql.ParseAndValidateResult;
import graphql.execution.preparsed.PreparsedDocumentEntry;
import graphql.language.Document;
import graphql.language.Field;
import graphql.language.Node;
import graphql.language.SourceLocation;
import graphql.validation.ValidationError;
import graphql.validation.ValidationErrorType;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import sandvault.e2e.GitHubExchange.Credentials;

/** The GraphQL endpoint: it validates a request against {@link GitHubSchema}, and executes it. */
record GitHubGraphQl(GitHubData data) {
    void serve(GitHubExchange exchange) throws IOException {
        if (exchange.apiCredentials() != Credentials.VALID) {
            throw new GitHubRefusal(401, "This endpoint requires you to be authenticated.");
        }
        Map<String, Object> request = exchange.json();
        if (!exchange.method().equals("POST") || !(request.get("query") instanceof String query)) {
            String message = "A query attribute must be specified and must be a string.";
            exchange.replyJson(200, Map.of("errors", List.of(Map.of("message", message))));
            return;
        }
        var variables = new HashMap<String, Object>();
        if (request.get("variables") instanceof Map<?, ?> given) {
            given.forEach((name, value) -> variables.put(name.toString(), value));
        }
        ExecutionResult result = GraphQL.newGraphQL(GitHubSchema.get())
                .preparsedDocumentProvider((input, _) -> completedFuture(validate(input)))
                .build()
                .execute(ExecutionInput.newExecutionInput(query)
                        .operationName((String) request.get("operationName"))
                        .variables(variables)
                        .root(root())
                        .graphQLContext(Map.of(GitHubMutations.class, new GitHubMutations(data))));
        var response = new HashMap<>(result.toSpecification());
        response.replace(
                "errors", result.getErrors().stream().map(GitHubGraphQl::error).toList());
        exchange.replyJson(200, response);
    }

    private static PreparsedDocumentEntry validate(ExecutionInput input) {
        ParseAndValidateResult parsed = ParseAndValidate.parse(input);
        if (parsed.isFailure()) {
            return new PreparsedDocumentEntry(parsed.getErrors());
        }
        // GitHub allows several __type fields in one query, which is how gh detects features.
        List<ValidationError> errors = ParseAndValidate.validate(
                        GitHubSchema.get(), parsed.getDocument(), rule -> rule != GOOD_FAITH_INTROSPECTION, Locale.ROOT)
                .stream()
                .filter(error -> !isTypeConflict(error, parsed.getDocument()))
                .toList();
        return errors.isEmpty() ? new PreparsedDocumentEntry(parsed.getDocument()) : new PreparsedDocumentEntry(errors);
    }

    /** Against the specification, GitHub lets gh select both Issue.state and PullRequest.state under one name. */
    private static boolean isTypeConflict(ValidationError error, Document document) {
        return error.getValidationErrorType() == ValidationErrorType.FieldsConflict
                && error.getMessage().matches(".*different (types|nullability).*")
                && fieldNames(document, error.getLocations()).distinct().count() == 1;
    }

    private static Stream<String> fieldNames(Node<?> node, List<SourceLocation> locations) {
        return node instanceof Field field && locations.contains(field.getSourceLocation())
                ? Stream.of(field.getName())
                : node.getChildren().stream().flatMap(child -> fieldNames(child, locations));
    }

    private static Map<String, Object> error(GraphQLError error) {
        if (error instanceof ExceptionWhileDataFetching failure
                && failure.getException() instanceof GitHubRefusal refusal) {
            String type = refusal.status == 404 ? "NOT_FOUND" : "UNPROCESSABLE";
            return Map.of("type", type, "path", error.getPath(), "message", refusal.getMessage());
        }
        return error.toSpecification();
    }

    private GitHubNode root() {
        return new GitHubNode("Query")
                .set("viewer", data.viewer)
                .compute("user", arguments -> data.user(arguments.get("login")))
                .compute("node", arguments -> data.node(arguments.get("id")))
                .compute(
                        "nodes",
                        arguments -> ((List<?>) arguments.get("ids"))
                                .stream().map(data::node).toList())
                .compute("repository", arguments -> repository(arguments.get("owner") + "/" + arguments.get("name")))
                .compute("search", arguments -> search((String) arguments.get("query")));
    }

    private GitHubNode repository(String name) {
        return data.repository(name)
                .orElseThrow(
                        () -> new GitHubRefusal(404, "Could not resolve to a Repository with the name '" + name + "'."))
                .node;
    }

    /** Finds issues and pull requests in every repository. A qualifier that is not modelled matches all of them. */
    private List<GitHubNode> search(String query) {
        return data.repositories.stream()
                .flatMap(repository -> repository.issues.newestFirst().stream())
                .filter(issue -> Stream.of(query.split("[ ()]+", -1)).allMatch(term -> matches(issue, term)))
                .toList();
    }

    private static boolean matches(GitHubNode issue, String term) {
        String value = term.substring(term.indexOf(':') + 1);
        return switch (term.substring(0, term.indexOf(':') + 1)) {
            case "" -> issue.text("title").contains(value);
            case "repo:" -> issue.node("repository").text("nameWithOwner").equalsIgnoreCase(value);
            case "label:" -> issue.nodes("labels").stream().anyMatch(label -> label.is("name", value));
            case "state:", "type:", "is:" ->
                issue.text("state").equalsIgnoreCase(value)
                        || value.equals(issue.type.equals("Issue") ? "issue" : "pr");
            default -> true;
        };
    }
}
