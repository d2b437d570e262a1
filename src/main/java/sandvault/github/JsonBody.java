package sandvault.github;

import java.util.Map;
import sandvault.os.Json;

/** Reads the body of a session's request. */
final class JsonBody {
    private static final int MAX_TOKENS = 10_000;

    private JsonBody() {}

    static Map<String, Object> parse(String text) throws Denial {
        return Json.readWithin(MAX_TOKENS, text)
                .orElseThrow(() -> new Denial("the request's body is not one JSON object of up to " + MAX_TOKENS
                        + " tokens, with each name once"));
    }
}
