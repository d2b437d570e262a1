package sandvault.network;

import io.netty.handler.codec.http.HttpMethod;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.config.ApiKey;
import sandvault.config.Subscription;

/**
 * Where the gateway sends a request for /NAME/PATH.
 *
 * @param key with the upstream that is to get this request
 * @param path below that upstream
 * @param query with its question mark, or empty
 */
record KeyRoute(ApiKey key, String path, String query) {
    private static final Pattern TARGET = Pattern.compile("(?s)(/([^/?]*)([^?]*))(.*)");

    static KeyRoute of(List<ApiKey> keys, HttpMethod method, String target) throws Refusal {
        Matcher parts = TARGET.matcher(target);
        if (!parts.matches()) {
            throw unknownName();
        }
        String query = parts.group(4);
        Optional<ApiKey> named =
                keys.stream().filter(key -> key.name().equals(parts.group(2))).findFirst();
        // Copilot leaves the base URL's path out of some requests about the account.
        for (ApiKey key : named.map(List::of).orElse(keys)) {
            for (String path : named.isPresent() ? List.of(parts.group(3), parts.group(1)) : List.of(parts.group(1))) {
                Optional<Subscription> account = key.subscription().filter(one -> one.isAccountPath(path));
                if (account.isPresent() && method.equals(HttpMethod.GET)) {
                    return new KeyRoute(key.at(account.get().accountServer(key.upstream())), path, query);
                }
            }
        }
        ApiKey key = named.orElseThrow(KeyRoute::unknownName);
        boolean isUsual = method.equals(HttpMethod.GET) || method.equals(HttpMethod.POST);
        if (key.subscription()
                .filter(one -> !isUsual || !one.isModelPath(parts.group(3)))
                .isPresent()) {
            // An agent would take 401 or 403 to mean that it has to sign in.
            throw new Refusal(404, "the token of a subscription is sent only with requests for the models");
        }
        return new KeyRoute(key, parts.group(3), query);
    }

    /** The request's target at the upstream. */
    String target() {
        String target = URI.create(key.upstream().toASCIIString()).getRawPath() + path + query;
        return target.startsWith("/") ? target : "/" + target;
    }

    private static Refusal unknownName() {
        return new Refusal(404, "this session has no API key of that name");
    }
}
