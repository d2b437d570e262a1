package sandvault.e2e;

import graphql.GraphQLContext;
import graphql.execution.CoercedVariables;
import graphql.language.StringValue;
import graphql.language.Value;
import graphql.schema.Coercing;
import graphql.schema.CoercingParseLiteralException;
import graphql.schema.DataFetcher;
import graphql.schema.DataFetchingEnvironment;
import graphql.schema.GraphQLList;
import graphql.schema.GraphQLObjectType;
import graphql.schema.GraphQLScalarType;
import graphql.schema.GraphQLSchema;
import graphql.schema.GraphQLType;
import graphql.schema.GraphQLTypeUtil;
import graphql.schema.TypeResolver;
import graphql.schema.idl.FieldWiringEnvironment;
import graphql.schema.idl.InterfaceWiringEnvironment;
import graphql.schema.idl.RuntimeWiring;
import graphql.schema.idl.ScalarInfo;
import graphql.schema.idl.ScalarWiringEnvironment;
import graphql.schema.idl.SchemaGenerator;
import graphql.schema.idl.SchemaParser;
import graphql.schema.idl.UnionWiringEnvironment;
import graphql.schema.idl.WiringFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** GitHub's published GraphQL schema, wired to read {@link GitHubNode}s. */
final class GitHubSchema implements WiringFactory {
    private static final String PACKAGE = "@octokit/graphql-schema";
    private static final String VERSION = "16.0.0";
    private static final int LARGEST_PAGE = 100;

    private static final TypeResolver BY_NODE_TYPE =
            environment -> environment.getSchema().getObjectType(environment.<GitHubNode>getObject().type);

    private static GraphQLSchema loaded;

    private GitHubSchema() {}

    /** Loading takes seconds, so it waits for the first query and happens once. */
    static synchronized GraphQLSchema get() {
        if (loaded == null) {
            Path file = NpmPackage.install(PACKAGE, VERSION)
                    .resolveSibling("lib/node_modules/" + PACKAGE + "/schema.graphql");
            loaded = new SchemaGenerator()
                    .makeExecutableSchema(
                            new SchemaParser().parse(file.toFile()),
                            RuntimeWiring.newRuntimeWiring()
                                    .wiringFactory(new GitHubSchema())
                                    .build());
        }
        return loaded;
    }

    @Override
    public boolean providesScalar(ScalarWiringEnvironment environment) {
        return !ScalarInfo.isGraphqlSpecifiedScalar(
                environment.getScalarTypeDefinition().getName());
    }

    @Override
    public GraphQLScalarType getScalar(ScalarWiringEnvironment environment) {
        return GraphQLScalarType.newScalar()
                .name(environment.getScalarTypeDefinition().getName())
                .coercing(new Text())
                .build();
    }

    @Override
    public boolean providesTypeResolver(InterfaceWiringEnvironment environment) {
        return true;
    }

    @Override
    public boolean providesTypeResolver(UnionWiringEnvironment environment) {
        return true;
    }

    @Override
    public TypeResolver getTypeResolver(InterfaceWiringEnvironment environment) {
        return BY_NODE_TYPE;
    }

    @Override
    public TypeResolver getTypeResolver(UnionWiringEnvironment environment) {
        return BY_NODE_TYPE;
    }

    @Override
    public DataFetcher<?> getDefaultDataFetcher(FieldWiringEnvironment environment) {
        return GitHubSchema::fetch;
    }

    private static Object fetch(DataFetchingEnvironment environment) {
        if (environment.getParentType().equals(environment.getGraphQLSchema().getMutationType())) {
            return environment
                    .getGraphQlContext()
                    .<GitHubMutations>get(GitHubMutations.class)
                    .apply(environment);
        }
        String field = environment.getFieldDefinition().getName();
        Object value = environment.<GitHubNode>getSource().get(field, environment.getArguments());
        GraphQLType type = GraphQLTypeUtil.unwrapNonNull(environment.getFieldType());
        if (type instanceof GraphQLObjectType object && object.getName().endsWith("Connection")) {
            return page(
                    object.getName(), field, value == null ? List.of() : (List<?>) value, environment.getArguments());
        }
        return value == null && GraphQLTypeUtil.isNonNull(environment.getFieldType()) ? empty(type) : value;
    }

    /** The value of a required field that is not modelled. An enum has no neutral value, so reading one fails. */
    private static Object empty(GraphQLType type) {
        return switch (type) {
            case GraphQLList _ -> List.of();
            case GraphQLObjectType object -> new GitHubNode(object.getName());
            case GraphQLScalarType scalar ->
                Map.<String, Object>of("Boolean", false, "Int", 0, "Float", 0, "DateTime", GitHubData.now())
                        .getOrDefault(scalar.getName(), "");
            default -> null;
        };
    }

    /** A cursor is an index. GitHub gives the count without a page size, but not the items. */
    private static GitHubNode page(String type, String field, List<?> all, Map<String, Object> arguments) {
        int after = arguments.get("after") instanceof String cursor ? Integer.parseInt(cursor) + 1 : 0;
        Integer first = (Integer) arguments.get("first");
        Integer size = first == null ? (Integer) arguments.get("last") : first;
        int count = size == null ? 0 : size;
        GitHubRefusal.unless(
                count >= 0 && count <= LARGEST_PAGE,
                "Requesting %d records on the `%s` connection exceeds the limit of 100 records."
                        .formatted(count, field));
        int from = Math.min(all.size(), first == null ? Math.max(after, all.size() - count) : after);
        int to = Math.min(all.size(), from + count);
        GitHubNode.Resolver edges = _ -> {
            GitHubRefusal.unless(
                    size != null,
                    "You must provide a `first` or `last` value to properly paginate the `" + field + "` connection.");
            return IntStream.range(from, to)
                    .mapToObj(i -> new GitHubNode("Edge").set("cursor", "" + i).set("node", all.get(i)))
                    .toList();
        };
        GitHubNode info = new GitHubNode("PageInfo")
                .set("hasPreviousPage", from > 0)
                .set("hasNextPage", to < all.size())
                .set("endCursor", from < to ? "" + (to - 1) : null);
        return new GitHubNode(type)
                .set("totalCount", all.size())
                .set("issueCount", all.size())
                .set("pageInfo", info)
                .compute("edges", edges)
                .compute(
                        "nodes",
                        none -> ((List<?>) edges.resolve(none))
                                .stream()
                                        .map(edge -> ((GitHubNode) edge).get("node"))
                                        .toList());
    }

    /** GitHub's own scalars, such as URI and DateTime, are all strings. */
    private static final class Text implements Coercing<String, String> {
        @Override
        public String serialize(Object value, GraphQLContext context, Locale locale) {
            return value.toString();
        }

        @Override
        public String parseValue(Object value, GraphQLContext context, Locale locale) {
            return value.toString();
        }

        @Override
        public String parseLiteral(Value<?> value, CoercedVariables variables, GraphQLContext context, Locale locale) {
            if (value instanceof StringValue text) {
                return text.getValue();
            }
            throw new CoercingParseLiteralException("Expected a string");
        }
    }
}
