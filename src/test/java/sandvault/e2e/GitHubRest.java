package sandvault.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.e2e.GitHubExchange.Credentials;

/** The REST API. A read that is not modelled gets 404. A write that is not modelled succeeds and changes nothing. */
final class GitHubRest {
    private static final Pattern REPOSITORY = Pattern.compile("/(?:repos/([^/]+/[^/]+)|repositories/(\\d+))(.*)");
    private static final Pattern NUMBERED = Pattern.compile("/(issues|pulls)/(\\d{1,9})(.*)");

    private final GitHubData data;
    private final GitHubActions actions;
    private final Map<String, Object> canned = new ConcurrentHashMap<>();

    GitHubRest(GitHubData data, GitHubStorage storage) {
        this.data = data;
        actions = new GitHubActions(data.urls, storage);
        answer("/", Map.of("current_user_url", data.urls.rest() + "/user"));
        answer("/user", user(data.viewer));
        answer("/meta", data.urls.equals(GitHubUrls.DOT_COM) ? Map.of() : Map.of("installed_version", "3.19.0"));
    }

    void answer(String path, Object json) {
        canned.put(path, json);
    }

    /** The path is without Enterprise's prefix. */
    void serve(GitHubExchange exchange, String path) throws IOException {
        boolean anonymous = exchange.apiCredentials() == Credentials.NONE;
        boolean read = exchange.method().matches("GET|HEAD");
        Matcher inRepository = REPOSITORY.matcher(path);
        GitHubRepository repository = inRepository.matches() ? find(inRepository, anonymous) : null;
        if (anonymous && (!read || path.equals("/user"))) {
            throw new GitHubRefusal(401, "Requires authentication");
        }
        if (read && canned.containsKey(path)) {
            exchange.replyJson(200, canned.get(path));
        } else if (repository == null && read) {
            throw GitHubRefusal.notFound();
        } else if (repository == null) {
            accept(exchange);
        } else if (read) {
            read(exchange, repository, inRepository.group(3));
        } else {
            write(exchange, repository, inRepository.group(3));
        }
    }

    private GitHubRepository find(Matcher path, boolean anonymous) {
        return data.repositories.stream()
                .filter(repository -> repository.name.equalsIgnoreCase(path.group(1))
                        || repository.node.text("databaseId").equals(path.group(2)))
                .filter(repository -> !anonymous || !repository.isPrivate())
                .findAny()
                .orElseThrow(GitHubRefusal::notFound);
    }

    private void read(GitHubExchange exchange, GitHubRepository repository, String path) throws IOException {
        Matcher numbered = NUMBERED.matcher(path);
        GitHubNode issue = numbered.matches() ? numbered(repository, numbered) : null;
        switch (numbered.replaceFirst("/$1/N$3")) {
            case "" -> exchange.replyJson(200, repository(repository));
            case "/readme" -> exchange.replyJson(200, readme(repository));
            case "/labels" -> page(exchange, repository, path, repository.node.nodes("labels"));
            case "/issues", "/pulls" -> {
                String state = exchange.query().getOrDefault("state", "open");
                List<GitHubNode> found = repository.issues.newestFirst().stream()
                        .filter(each -> path.equals("/issues") || each.type.equals("PullRequest"))
                        .filter(each -> state.equals("all") || state.equals(state(each)))
                        .toList();
                page(exchange, repository, path, found);
            }
            case "/issues/N/comments" -> page(exchange, repository, path, issue.nodes("comments"));
            case "/issues/N", "/pulls/N" -> {
                if (path.startsWith("/pulls") && exchange.header("Accept").endsWith(".diff")) {
                    exchange.replyText(200, repository.issues.diff(issue));
                } else {
                    exchange.replyJson(200, json(issue));
                }
            }
            default -> actions.read(exchange, repository, path);
        }
    }

    private void write(GitHubExchange exchange, GitHubRepository repository, String path) throws IOException {
        Matcher numbered = NUMBERED.matcher(path);
        GitHubNode issue = numbered.matches() ? numbered(repository, numbered) : null;
        String route = exchange.method() + " " + numbered.replaceFirst("/$1/N$3");
        if (route.equals("PUT /pulls/N/merge")) {
            String method = String.valueOf(exchange.json().get("merge_method")).toUpperCase(Locale.ROOT);
            exchange.replyJson(200, Map.of("merged", true, "sha", repository.issues.merge(issue, method)));
            return;
        }
        if (route.startsWith("DELETE /git/refs/")) {
            String ref = path.substring("/git/".length());
            GitHubRefusal.unless(
                    repository.git("show-ref", "--verify", ref).run().status() == 0, "Reference does not exist");
            repository.git("update-ref", "-d", ref).output();
            repository.issues.followBranches();
        }
        accept(exchange);
    }

    private static void accept(GitHubExchange exchange) throws IOException {
        switch (exchange.method()) {
            case "DELETE" -> exchange.replyText(204, "");
            case "POST" -> exchange.replyJson(201, Map.of());
            default -> exchange.replyJson(200, Map.of());
        }
    }

    private static GitHubNode numbered(GitHubRepository repository, Matcher path) {
        GitHubNode issue = repository.issue(Integer.parseInt(path.group(2)));
        if (path.group(1).equals("pulls") && !issue.type.equals("PullRequest")) {
            throw GitHubRefusal.notFound();
        }
        return issue;
    }

    /** GitHub's links name the repository by its number, whichever way the request named it. */
    private void page(GitHubExchange exchange, GitHubRepository repository, String path, List<GitHubNode> all)
            throws IOException {
        Map<String, String> query = exchange.query();
        int size = Math.clamp(Integer.parseInt(query.getOrDefault("per_page", "30")), 1, 100);
        int page = Math.max(1, Integer.parseInt(query.getOrDefault("page", "1")));
        int last = Math.ceilDiv(all.size(), size);
        query.remove("page");
        String url = data.urls.rest() + "/repositories/" + repository.node.get("databaseId") + path + "?"
                + query.entrySet().stream()
                        .map(each -> each.getKey() + "=" + URLEncoder.encode(each.getValue(), UTF_8) + "&")
                        .collect(joining());
        var links = new ArrayList<String>();
        if (page < last) {
            links.addAll(List.of(link(url, page + 1, "next"), link(url, last, "last")));
        }
        if (page > 1) {
            links.addAll(List.of(link(url, page - 1, "prev"), link(url, 1, "first")));
        }
        if (!links.isEmpty()) {
            exchange.with("Link", String.join(", ", links));
        }
        exchange.replyJson(
                200,
                all.stream()
                        .skip((page - 1L) * size)
                        .limit(size)
                        .map(GitHubRest::json)
                        .toList());
    }

    private static String link(String url, int page, String relation) {
        return "<%spage=%d>; rel=\"%s\"".formatted(url, page, relation);
    }

    private Map<String, Object> repository(GitHubRepository repository) {
        Map<String, Object> json = json(repository.node);
        json.putAll(Map.of(
                "full_name", repository.name,
                "private", repository.isPrivate(),
                "owner", user(repository.node.node("owner")),
                "url", data.urls.rest() + "/repos/" + repository.name,
                "clone_url", repository.url(),
                "default_branch", "main",
                "temp_clone_token", repository.node.get("tempCloneToken")));
        return json;
    }

    private static Map<String, Object> readme(GitHubRepository repository) {
        byte[] content = repository.git("show", "main:README.md").run().bytes();
        return Map.of(
                "name",
                "README.md",
                "encoding",
                "base64",
                "content",
                Base64.getEncoder().encodeToString(content));
    }

    /** The fields that REST's objects have in common. */
    private static Map<String, Object> json(GitHubNode node) {
        var json = new LinkedHashMap<String, Object>();
        json.put("id", node.get("databaseId"));
        json.put("node_id", node.id());
        json.put("html_url", node.get("url"));
        List.of("name", "number", "title", "body").forEach(field -> json.put(field, node.get(field)));
        if (node.get("number") != null) {
            json.put("state", state(node));
        }
        if (node.get("author") != null) {
            json.put("user", user(node.node("author")));
        }
        json.values().removeIf(value -> value == null);
        return json;
    }

    private static Map<String, Object> user(GitHubNode account) {
        return Map.of("login", account.get("login"), "id", account.get("databaseId"), "node_id", account.id());
    }

    private static String state(GitHubNode issue) {
        return issue.is("state", "OPEN") ? "open" : "closed";
    }
}
