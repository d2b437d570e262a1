package sandvault.network;

import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpStatusClass;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import sandvault.github.Denial;
import sandvault.github.GitRequest;
import sandvault.github.LfsBatch;
import sandvault.github.Push;
import sandvault.github.RestRequest;
import sandvault.github.Rules;
import sandvault.network.GitHubUpstream.Call;
import sandvault.network.GitHubUpstream.Login;
import sandvault.os.Text;
import sandvault.policy.Destination;

/**
 * Serves a session's git and Git LFS.
 *
 * @param baseInside what the session has in the place of the server's address
 * @param onUnlisted is told each repository that could not be read because it is not listed
 */
record GitGateway(
        URI server,
        String baseInside,
        Rules rules,
        GitHubUpstream upstream,
        SignedAddresses signed,
        WriteLog log,
        Consumer<String> onUnlisted) {
    private static final String LFS_JSON = "application/vnd.git-lfs+json";

    void serve(Exchange exchange, String target) throws IOException {
        GitRequest request = parse(exchange, target);
        switch (request.service()) {
            case REFS_TO_FETCH, FETCH, LFS_LOCKS, LFS_VERIFY_LOCKS -> read(exchange, request);
            case REFS_TO_PUSH ->
                pass(exchange, request, call(exchange, request, requireWritable(request, "push"), Login.GIT));
            case PUSH -> push(exchange, request);
            case LFS_BATCH -> batch(exchange, request);
        }
    }

    private GitRequest parse(Exchange exchange, String target) throws IOException {
        return RestRequest.onlyReads(exchange.method())
                ? GitRequest.parse(exchange.method(), target)
                : log.orRefused(
                        "", exchange.method() + " " + target, () -> GitRequest.parse(exchange.method(), target));
    }

    /** Any other repository is read without the token, as it would be with no gateway. */
    private void read(Exchange exchange, GitRequest request) throws IOException {
        Optional<String> listed = rules.listed(request.repository());
        if (listed.isEmpty() && !upstream.filter().admits(Destination.of(server).orElseThrow())) {
            // This is no refusal of the host, for which sv would advise the user to allow all of it.
            throw notListed(request, "the allow-list lacks " + server.getHost());
        }
        Call call = call(
                exchange,
                request,
                listed.orElse(request.repository()),
                listed.isPresent() ? Login.GIT : Login.ANONYMOUS);
        // git compresses what it sends in a fetch.
        String encoding = exchange.request().headers().get("Content-Encoding");
        boolean isCompressed = encoding != null && request.service() == GitRequest.Service.FETCH;
        pass(exchange, request, isCompressed ? call.with("Content-Encoding", encoding) : call);
    }

    private void push(Exchange exchange, GitRequest request) throws IOException {
        String name = requireWritable(request, "push");
        // Content-Encoding is never passed on, so the server reads the bytes that are read here.
        Push push = log.orRefused(name, "push", () -> Push.read(exchange.body().input()));
        List<String> actions =
                push.commands().stream().map(Push.Command::description).toList();
        Optional<List<String>> reasons = push.objections(rules);
        if (reasons.isEmpty()) {
            log.allow(name, actions);
            pass(exchange, request, call(exchange, request, name, Login.GIT));
            return;
        }
        for (int i = 0; i < Math.min(actions.size(), Push.MAX_COMMANDS); i++) {
            log.refuse(name, actions.get(i), reasons.get().get(i));
        }
        exchange.body().discard();
        exchange.answer(200, "application/x-git-receive-pack-result", push.rejection(reasons.get()));
    }

    private void batch(Exchange exchange, GitRequest request) throws IOException {
        LfsBatch batch = exchange.parse(LfsBatch::parse);
        exchange.replaceBody(batch.body());
        if (batch.uploads()) {
            String action = "upload up to " + Text.count(batch.objects(), "LFS object");
            log.allow(requireWritable(request, action), List.of(action));
        }
        Optional<String> listed = rules.listed(request.repository());
        if (listed.isEmpty()) {
            read(exchange, request);
            return;
        }
        Call call = call(exchange, request, listed.get(), Login.GIT).with("Content-Type", LFS_JSON);
        GitHubUpstream.Reply reply = upstream.ask(exchange, call, batch.body());
        String shown = reply.status() == 200
                ? batch.answerFor(
                        reply.text(), action -> baseInside + signed.add(action).substring(1))
                : reply.text();
        reply.sendTo(exchange, LFS_JSON, shown);
    }

    private String requireWritable(GitRequest request, String action) throws IOException {
        return log.orRefused(request.repository(), action, () -> rules.requireWritable(request.repository()));
    }

    private Call call(Exchange exchange, GitRequest request, String name, Login login) {
        return Call.below(server, exchange.method(), request.targetFor(name), login);
    }

    private void pass(Exchange exchange, GitRequest request, Call call) throws IOException {
        upstream.pass(exchange, call, response -> {
            if (response.status().equals(HttpResponseStatus.UNAUTHORIZED)) {
                throw notListed(request, "it cannot be read without a token");
            }
            if (response.status().codeClass() == HttpStatusClass.REDIRECTION) {
                redirect(response, request, call);
            }
        });
    }

    /** The new place of a repository that has moved is not a listed one, so the token does not go there. */
    private void redirect(HttpResponse response, GitRequest request, Call call) throws Denial {
        String location = response.headers().get("Location", "");
        if (call.hasToken() || !location.startsWith(server + "/")) {
            throw new Denial(request.repository()
                    + " has moved. Ask the user to correct its name, in their remote or in the settings");
        }
        response.headers().set("Location", baseInside + location.substring((server + "/").length()));
    }

    private Denial notListed(GitRequest request, String problem) {
        onUnlisted.accept(request.repository());
        return new Denial(rules.notListed(request.repository()) + ", and " + problem
                + ". Ask the user to add it to the setting github.repositories");
    }
}
