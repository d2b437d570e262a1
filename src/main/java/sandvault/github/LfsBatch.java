package sandvault.github;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import sandvault.os.Json;

/**
 * A request to the batch API of Git LFS, which asks where objects can be fetched or stored.
 *
 * @param body written anew, for the one kind of transfer that the gateway can carry
 */
public record LfsBatch(boolean uploads, int objects, String body) {
    static final int MAX_OBJECTS = 500;
    private static final Map<String, String> METHODS = Map.of("download", "GET", "upload", "PUT", "verify", "POST");

    /** One step of a transfer, as the server describes it. The address and the headers are credentials. */
    public record Action(String method, String address, Map<String, String> headers) {}

    public interface Addresses {
        /** Returns the address under which the session can carry out the action. */
        String replacementFor(Action action) throws IOException;
    }

    public static LfsBatch parse(String json) throws Denial {
        Map<String, Object> request = new LinkedHashMap<>(JsonBody.parse(json));
        if (!(request.get("operation") instanceof String operation)
                || !Set.of("download", "upload").contains(operation)
                || !(request.get("objects") instanceof List<?> objects)) {
            throw new Denial("this is no request for a download or an upload of Git LFS objects");
        }
        if (objects.size() > MAX_OBJECTS) {
            throw new Denial("a request may name up to " + MAX_OBJECTS + " objects. Lower lfs.transfer.batchSize");
        }
        // Some servers read field names in any letter case.
        request.keySet().retainAll(Set.of("operation", "objects", "ref", "hash_algo"));
        request.put("transfers", List.of("basic"));
        return new LfsBatch(operation.equals("upload"), objects.size(), Json.line(request));
    }

    /** Returns the server's answer without its addresses and headers. */
    public String answerFor(String json, Addresses addresses) throws IOException {
        if (!(Json.read(json).orElse(Map.of()).get("objects") instanceof List<?> given)) {
            throw new Denial("the server's answer is not one of Git LFS");
        }
        var shown = new ArrayList<Object>();
        for (Object item : given) {
            if (item instanceof Map<?, ?> object) {
                var copy = new LinkedHashMap<Object, Object>(object);
                copy.keySet().retainAll(Set.of("oid", "size", "error"));
                if (object.get("actions") instanceof Map<?, ?> actions) {
                    copy.put("authenticated", true);
                    copy.put("actions", replaced(actions, addresses));
                }
                shown.add(copy);
            }
        }
        return Json.line(Json.object("transfer", "basic", "objects", shown));
    }

    private Map<String, Object> replaced(Map<?, ?> actions, Addresses addresses) throws IOException {
        var shown = new LinkedHashMap<String, Object>();
        for (String name : uploads ? List.of("upload", "verify") : List.of("download")) {
            if (actions.get(name) instanceof Map<?, ?> action && action.get("href") instanceof String address) {
                var headers = new LinkedHashMap<String, String>();
                if (action.get("header") instanceof Map<?, ?> given) {
                    given.forEach((header, value) -> headers.put(String.valueOf(header), String.valueOf(value)));
                }
                var copy = new LinkedHashMap<Object, Object>(action);
                copy.keySet().retainAll(Set.of("expires_in", "expires_at"));
                copy.put(
                        "href",
                        addresses.replacementFor(
                                new Action(Objects.requireNonNull(METHODS.get(name)), address, headers)));
                shown.put(name, copy);
            }
        }
        return shown;
    }
}
