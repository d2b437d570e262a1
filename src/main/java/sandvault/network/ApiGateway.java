package sandvault.network;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import sandvault.config.GitHubSettings;
import sandvault.github.Denial;
import sandvault.github.GraphQlRequest;
import sandvault.github.Mutation;
import sandvault.github.RestRequest;
import sandvault.github.Rules;
import sandvault.network.GitHubUpstream.Call;
import sandvault.network.GitHubUpstream.Login;
import tools.jackson.jr.ob.JSON;

/**
 * Serves a session's gh, and whatever else speaks GitHub's API over its socket.
 *
 * @param hosts the values of Host that mean this server
 */
record ApiGateway(
        GitHubSettings settings,
        Set<String> hosts,
        Rules rules,
        GitHubUpstream upstream,
        SignedAddresses signed,
        WriteLog log) {
    private static final String JSON = "application/json; charset=utf-8";

    void serve(Exchange exchange, String target) throws IOException {
        if (!hosts.contains(exchange.request().headers().get("Host", "").toLowerCase(Locale.ROOT))) {
            throw new Denial("this session's gh reaches only " + settings.url().getHost());
        }
        // gh chooses the prefix by the host's name.
        String below = target.replaceFirst("^(/api/v3(?=/)|/api(?=/graphql$))", "");
        if (below.equals("/graphql") && exchange.method().equals("POST")) {
            graphQl(exchange);
        } else if (RestRequest.onlyReads(exchange.method())) {
            read(exchange, RestRequest.parse(exchange.method(), below));
        } else {
            write(exchange, below);
        }
    }

    private void read(Exchange exchange, RestRequest request) throws IOException {
        Call call = Call.below(settings.apiUrl(), request.method(), request.checkRead(rules), Login.API);
        exchange.body().keepAll(0);

        upstream.pass(exchange, call, response -> {
            signed.replaceRedirect(response, call);
            String pages = response.headers().get("Link");
            if (pages != null) {
                response.headers().set("Link", request.withRepositoryName(pages));
            }
        });
    }

    private void write(Exchange exchange, String target) throws IOException {
        RestRequest request =
                log.orRefused("", exchange.method() + " " + target, () -> RestRequest.parse(exchange.method(), target));
        String action = request.method() + " " + request.path();
        Call call = log.orRefused(request.repository(), action, () -> {
            String checked = request.checkWrite(rules);
            exchange.replaceBody(exchange.parse(RestRequest::checkBody));
            return Call.below(settings.apiUrl(), request.method(), checked, Login.API);
        });
        log.allow(rules.allowed().origin(), List.of(action));
        upstream.pass(exchange, call.with("Content-Type", JSON), _ -> {});
    }

    private void graphQl(Exchange exchange) throws IOException {
        GraphQlRequest request = log.orRefused("", "a GraphQL request", () -> exchange.parse(GraphQlRequest::parse));
        Call call = Call.below(settings.graphQlUrl(), "POST", "", Login.API).with("Content-Type", JSON);
        for (Mutation mutation : request.mutations()) {
            String repository = log.orRefused(
                    "",
                    mutation.name(),
                    () -> Mutation.repositoryIn(
                            upstream.ask(exchange, call, mutation.check()).text()));
            var _ = log.orRefused(repository, mutation.name(), () -> rules.requireWritable(repository));
        }
        List<String> names = request.mutations().stream().map(Mutation::name).toList();
        log.allow(rules.allowed().origin(), names);
        exchange.replaceBody(request.body());
        upstream.pass(exchange, call, _ -> {});
    }
}
