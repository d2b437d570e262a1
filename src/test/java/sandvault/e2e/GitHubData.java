package sandvault.e2e;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** The accounts and repositories of a {@link GitHubServer}, and every node that has an ID. */
final class GitHubData {
    final GitHubUrls urls;
    final GitHubNode viewer;
    final GitHubNode contributor;
    final List<GitHubRepository> repositories = new CopyOnWriteArrayList<>();

    private final Map<String, GitHubNode> nodes = new ConcurrentHashMap<>();
    private final AtomicInteger lastId = new AtomicInteger(1000);

    GitHubData(GitHubUrls urls) {
        this.urls = urls;
        viewer = create("User").set("login", GitHubServer.VIEWER);
        contributor = create("User").set("login", GitHubServer.CONTRIBUTOR);
    }

    static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** The ID starts with the capitals of the type, as in {@code PR_}. */
    GitHubNode create(String type) {
        int number = lastId.incrementAndGet();
        GitHubNode node = new GitHubNode(type)
                .set("id", type.replaceAll("[a-z]", "") + "_kwDO" + number)
                .set("databaseId", number)
                .set("createdAt", now())
                .set("updatedAt", now());
        nodes.put(node.id(), node);
        return node;
    }

    GitHubNode node(Object id) {
        GitHubNode node = nodes.get(id.toString());
        if (node == null) {
            throw noSuchNode(id);
        }
        return node;
    }

    static GitHubRefusal noSuchNode(Object id) {
        return new GitHubRefusal(404, "Could not resolve to a node with the global id of '" + id + "'");
    }

    void delete(GitHubNode node) {
        nodes.remove(node.id());
    }

    List<GitHubNode> users() {
        return List.of(viewer, contributor);
    }

    GitHubNode user(Object login) {
        return users().stream()
                .filter(user -> user.text("login").equalsIgnoreCase(login.toString()))
                .findAny()
                .orElseThrow(
                        () -> new GitHubRefusal(404, "Could not resolve to a User with the login of '" + login + "'."));
    }

    /** GitHub ignores case in names. */
    Optional<GitHubRepository> repository(String nameWithOwner) {
        return repositories.stream()
                .filter(repository -> repository.name.equalsIgnoreCase(nameWithOwner))
                .findAny();
    }

    /** Of a repository's own node, or of a node inside it. */
    GitHubRepository repositoryOf(GitHubNode node) {
        GitHubNode owner = node.type.equals("Repository") ? node : node.node("repository");
        return repository(owner.text("nameWithOwner")).orElseThrow();
    }
}
