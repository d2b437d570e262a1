package sandvault.ios;

import java.util.LinkedHashMap;
import java.util.Map;
import sandvault.os.Json;

/** An answer of the bridge, both as text and as JSON. */
record Reply(int status, String text, Map<String, Object> json) {
    static Reply error(int status, String message, Object... more) {
        var json = new LinkedHashMap<>(Json.object("ok", false, "error", message));
        json.putAll(Json.object(more));
        return new Reply(status, message, json);
    }

    static Reply of(Tool.Result result) {
        String text = result.succeeded() ? result.out().strip() : result.complaint();
        return new Reply(
                result.succeeded() ? 200 : 500,
                text.isEmpty() ? "OK" : text,
                Json.object(
                        "ok",
                        result.succeeded(),
                        "exit_code",
                        result.status(),
                        "stdout",
                        result.out(),
                        "stderr",
                        result.err()));
    }
}
