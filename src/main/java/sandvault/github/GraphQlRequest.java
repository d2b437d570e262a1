package sandvault.github;

import graphql.GraphQLException;
import graphql.language.AstPrinter;
import graphql.language.Definition;
import graphql.language.Document;
import graphql.language.Field;
import graphql.language.FragmentDefinition;
import graphql.language.OperationDefinition;
import graphql.language.Selection;
import graphql.parser.Parser;
import graphql.parser.ParserEnvironment;
import graphql.parser.ParserOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.os.Json;
import sandvault.os.Text;

/**
 * A request to GitHub's GraphQL API.
 *
 * @param body what goes to the server. It is printed from what was parsed, so that the server's parser cannot find more in it
 * @param mutations empty for a query
 */
public record GraphQlRequest(String body, List<Mutation> mutations) {
    static final int MAX_MUTATIONS = 10;
    private static final int MAX_QUERY_LENGTH = 64 << 10;
    private static final int MAX_TOKENS = 5000;
    private static final int MAX_DEPTH = 200;
    private static final Pattern CREDENTIAL_FIELD = Pattern.compile("\\b(tempCloneToken|verificationToken)\\b");

    public static GraphQlRequest parse(String json) throws Denial {
        Map<String, Object> request = JsonBody.parse(json);
        if (!(request.get("query") instanceof String query)
                || !(Objects.requireNonNullElse(request.get("variables"), Map.of()) instanceof Map<?, ?> variables)) {
            throw new Denial("the request needs a string for its query, and an object for its variables");
        }
        Document document = document(query);
        OperationDefinition operation = onlyOperation(document);
        String printed = AstPrinter.printAstCompact(document);
        Matcher credential = CREDENTIAL_FIELD.matcher(printed);
        if (credential.find()) {
            throw new Denial("a session cannot read " + credential.group() + ", which is a credential");
        }
        return new GraphQlRequest(
                Json.line(Json.object("query", printed, "variables", variables)),
                switch (operation.getOperation()) {
                    case QUERY -> List.of();
                    case MUTATION -> mutations(operation, variables);
                    case SUBSCRIPTION -> throw new Denial("a session cannot use subscriptions");
                });
    }

    private static Document document(String query) throws Denial {
        ParserOptions limits = ParserOptions.getDefaultOperationParserOptions()
                .transform(options -> options.maxCharacters(MAX_QUERY_LENGTH)
                        .maxTokens(MAX_TOKENS)
                        .maxRuleDepth(MAX_DEPTH));
        try {
            return Parser.parse(ParserEnvironment.newParserEnvironment()
                    .document(query)
                    .parserOptions(limits)
                    .locale(Locale.ENGLISH)
                    .build());
        } catch (GraphQLException | IllegalArgumentException | ArithmeticException e) {
            throw new Denial("the query cannot be parsed: " + Text.abridged(String.valueOf(e.getMessage()), 200));
        }
    }

    /** With only one, it does not matter which the request names. */
    private static OperationDefinition onlyOperation(Document document) throws Denial {
        var others = new ArrayList<Definition<?>>();
        for (Definition<?> definition : document.getDefinitions()) {
            if (!(definition instanceof FragmentDefinition)) {
                others.add(definition);
            }
        }
        if (others.size() == 1 && others.getFirst() instanceof OperationDefinition operation) {
            return operation;
        }
        throw new Denial("a request has to hold exactly one query or mutation");
    }

    private static List<Mutation> mutations(OperationDefinition operation, Map<?, ?> variables) throws Denial {
        if (operation.getVariableDefinitions().stream().anyMatch(variable -> variable.getDefaultValue() != null)) {
            throw new Denial("a mutation's variables may not have default values");
        }
        var mutations = new ArrayList<Mutation>();
        for (Selection<?> selection : operation.getSelectionSet().getSelections()) {
            if (!(selection instanceof Field field) || mutations.size() == MAX_MUTATIONS) {
                throw new Denial(
                        "a mutation has to name up to " + MAX_MUTATIONS + " fields, with no fragment around them");
            }
            mutations.add(Mutation.of(field, variables));
        }
        return List.copyOf(mutations);
    }
}
