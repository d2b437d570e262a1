package sandvault.network;

import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpStatusClass;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import sandvault.github.LfsBatch;
import sandvault.network.GitHubUpstream.Call;
import sandvault.network.GitHubUpstream.Login;
import sandvault.os.Randomness;
import sandvault.policy.Destination;

/**
 * Stands between the session and the addresses that GitHub signs for LFS objects, logs and archives. The session gets a path of the gateway's
 * instead, so that it holds no signature, and the storage hosts need no entry in its allow-list.
 */
final class SignedAddresses {
    static final String PATH = "/-/transfer/";

    /** Git LFS asks for a hundred at a time. It asks again for any that has been forgotten. */
    private static final int MAX_KEPT = 4000;

    private final SequencedMap<String, Call> calls = new LinkedHashMap<>();
    private final GitHubUpstream upstream;
    private final URI server;

    SignedAddresses(GitHubUpstream upstream, URI server) {
        this.upstream = upstream;
        this.server = server;
    }

    /** Returns the path for a step of Git LFS. Like Git LFS, it sends the token along to the repository's own server. */
    String add(LfsBatch.Action action) throws IOException {
        URI address = parse(action.address());
        boolean needsToken = address.getScheme().equals(server.getScheme())
                && Destination.of(address).equals(Destination.of(server))
                && action.headers().keySet().stream().noneMatch("Authorization"::equalsIgnoreCase);
        return add(action.method(), address, needsToken ? Login.GIT : Login.SIGNED, action.headers());
    }

    /** Makes a redirect lead to the gateway. The token does not follow it. */
    void replaceRedirect(HttpResponse response, Call call) throws IOException {
        String location = response.headers().get("Location");
        if (location != null && response.status().codeClass() == HttpStatusClass.REDIRECTION) {
            String absolute = location.startsWith("/")
                    ? call.server().getScheme() + "://" + call.server().getRawAuthority() + location
                    : location;
            response.headers().set("Location", add(call.method(), parse(absolute), Login.SIGNED, Map.of()));
        }
    }

    void serve(Exchange exchange, String path) throws IOException {
        Call call = find(path)
                .filter(found -> found.method().equals(exchange.method()))
                .orElseThrow(() -> new Refusal(404, "this session was given no such address, or too long ago"));
        // Git LFS resumes a download with it. Through the API, a range could cut a secret off from what marks it.
        String range = exchange.request().headers().get("Range");
        upstream.pass(
                exchange,
                range == null ? call : call.with("Range", range),
                response -> replaceRedirect(response, call));
    }

    private synchronized Optional<Call> find(String path) {
        return Optional.ofNullable(calls.get(path));
    }

    private synchronized String add(String method, URI address, Login login, Map<String, String> headers)
            throws IOException {
        String path = PATH + Randomness.token();
        String target = (address.getRawPath().isEmpty() ? "/" : address.getRawPath())
                + (address.getRawQuery() == null ? "" : "?" + address.getRawQuery());
        calls.put(path, new Call(method, address, target, login, headers));
        if (calls.size() > MAX_KEPT) {
            calls.pollFirstEntry();
        }
        return path;
    }

    /** A server that uses TLS may not send data on without it. */
    private URI parse(String text) throws Refusal {
        try {
            var address = new URI(text);
            boolean isSafe =
                    "https".equals(address.getScheme()) || server.getScheme().equals(address.getScheme());
            if (isSafe && address.getHost() != null && Destination.of(address).isPresent()) {
                return address;
            }
        } catch (URISyntaxException invalid) {
            // It is refused below, with no word of the address, which may be signed.
        }
        throw new Refusal(502, "the server named an address that is invalid, or does not use https");
    }
}
