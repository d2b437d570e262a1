package sandvault.e2e;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.e2e.GitHubExchange.Credentials;

/** The batch and locking APIs of Git LFS. The objects themselves travel to and from {@link GitHubStorage}. */
final class GitHubLfs {
    static final String MEDIA_TYPE = "application/vnd.git-lfs+json";

    private static final Pattern PATH = Pattern.compile("/([^/]+/[^/]+?)(?:\\.git)?/info/lfs/(.*)");
    private static final int LARGEST_BATCH = 100;

    private record Lock(String repository, String id, String path) {
        Map<String, Object> json() {
            Map<String, String> owner = Map.of("name", GitHubServer.VIEWER);
            return Map.of("id", id, "path", path, "locked_at", GitHubData.now(), "owner", owner);
        }
    }

    private final GitHubData data;
    private final GitHubStorage storage;
    private final Map<String, Lock> locks = new ConcurrentHashMap<>();

    GitHubLfs(GitHubData data, GitHubStorage storage) {
        this.data = data;
        this.storage = storage;
    }

    static boolean serves(GitHubExchange exchange) {
        return PATH.matcher(exchange.path()).matches();
    }

    void serve(GitHubExchange exchange) throws IOException {
        Matcher path = PATH.matcher(exchange.path());
        if (!path.matches()) {
            throw GitHubRefusal.notFound();
        }
        if (!exchange.header("Accept").startsWith(MEDIA_TYPE)) {
            throw new GitHubRefusal(406, "Not Acceptable");
        }
        Map<String, Object> body = exchange.json();
        String route = exchange.method() + " " + path.group(2);
        boolean download = route.equals("POST objects/batch") && "download".equals(body.get("operation"));
        GitHubRepository repository = data.repository(path.group(1)).orElse(null);
        boolean open = download && repository != null && !repository.isPrivate();
        Credentials credentials = exchange.gitCredentials();
        if (credentials == Credentials.INVALID || (credentials == Credentials.NONE && !open)) {
            exchange.with("LFS-Authenticate", "Basic realm=\"GitHub\"");
            throw new GitHubRefusal(
                    401, credentials == Credentials.NONE ? "Requires authentication" : "Bad credentials");
        }
        if (repository == null) {
            throw GitHubRefusal.notFound();
        }
        switch (route) {
            case "POST objects/batch" -> exchange.replyJson(200, Map.of("objects", batch(repository, body)));
            case "GET locks" -> exchange.replyJson(200, Map.of("locks", locks(repository, exchange.query())));
            case "POST locks/verify" ->
                exchange.replyJson(200, Map.of("ours", locks(repository, Map.of()), "theirs", List.of()));
            case "POST locks" -> exchange.replyJson(201, Map.of("lock", lock(repository, body.get("path"))));
            default -> exchange.replyJson(200, Map.of("lock", unlock(repository, route)));
        }
    }

    private List<Map<String, Object>> batch(GitHubRepository repository, Map<String, Object> request) {
        String operation = String.valueOf(request.get("operation"));
        if (!operation.matches("upload|download") || !(request.get("objects") instanceof List<?> objects)) {
            throw new GitHubRefusal(422, "Validation Failed");
        }
        if (objects.size() > LARGEST_BATCH) {
            throw new GitHubRefusal(413, "More than " + LARGEST_BATCH + " objects specified.");
        }
        return objects.stream()
                .map(object -> answer(repository, operation, (Map<?, ?>) object))
                .toList();
    }

    private Map<String, Object> answer(GitHubRepository repository, String operation, Map<?, ?> object) {
        String oid = String.valueOf(object.get("oid"));
        GitHubRefusal.unless(oid.matches("[0-9a-f]{64}") && object.get("size") instanceof Number, "Validation Failed");
        var answer = new HashMap<String, Object>(Map.of("oid", oid, "size", object.get("size")));
        boolean stored = storage.has(repository, oid);
        if (operation.equals("download") && stored) {
            answer.put("actions", Map.of("download", storage.download(repository, oid)));
        } else if (operation.equals("download")) {
            answer.put("error", Map.of("code", 404, "message", "Object does not exist on the server"));
        } else if (!stored) {
            answer.put(
                    "actions",
                    Map.of("upload", storage.upload(repository, oid), "verify", storage.verify(repository, oid)));
        }
        return answer;
    }

    private List<Map<String, Object>> locks(GitHubRepository repository, Map<String, String> filter) {
        return locks.values().stream()
                .filter(lock -> lock.repository().equals(repository.name))
                .filter(lock -> filter.getOrDefault("path", lock.path()).equals(lock.path()))
                .map(Lock::json)
                .toList();
    }

    private Map<String, Object> lock(GitHubRepository repository, Object path) {
        var lock = new Lock(repository.name, Scratch.name(), String.valueOf(path));
        if (!locks(repository, Map.of("path", lock.path())).isEmpty()) {
            throw new GitHubRefusal(409, "Lock exists");
        }
        locks.put(lock.id(), lock);
        return lock.json();
    }

    private Map<String, Object> unlock(GitHubRepository repository, String route) {
        Lock lock = locks.get(route.replaceFirst("^POST locks/(\\w+)/unlock$", "$1"));
        if (lock == null || !lock.repository().equals(repository.name)) {
            throw GitHubRefusal.notFound();
        }
        locks.remove(lock.id());
        return lock.json();
    }
}
