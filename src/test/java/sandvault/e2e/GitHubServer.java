package sandvault.e2e;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import sandvault.e2e.GitHubExchange.Credentials;
import sandvault.e2e.GitHubRepository.Visibility;

/**
 * A stand-in for GitHub: git, LFS, REST, GraphQL and the storage hosts. It starts with the private repositories
 * acme/app and acme/other and the public acme/site. Its one token may do everything in all of them.
 */
final class GitHubServer implements AutoCloseable {
    /** The account that the token belongs to. */
    static final String VIEWER = "developer";

    /** The other account. */
    static final String CONTRIBUTOR = "contributor";

    private static final String GH_PACKAGE = "gh=2.102.0";

    /**
     * The host has no port, and header names ignore case. A body above 256 KiB is left empty. The status is 0 until the
     * response starts.
     */
    record Request(
            String host,
            String method,
            String target,
            Map<String, String> headers,
            String body,
            long bodyLength,
            int status) {
        /** Empty if absent. */
        String header(String name) {
            return headers.getOrDefault(name, "");
        }

        /** As in {@code GET api.github.com/user}. */
        String line() {
            return method + " " + host + target;
        }
    }

    private static Path gh;

    final GitHubUrls urls;

    private final Path directory = Scratch.folder();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<GitHubExchange> exchanges = new CopyOnWriteArrayList<>();
    private final List<Running> relays = new CopyOnWriteArrayList<>();
    private final HttpServer server;
    private final GitHubData data;
    private final GitHubStorage storage;
    private final GitHubLfs lfs;
    private final GitHubRest rest;

    private volatile String token = newToken();

    private GitHubServer(IntFunction<GitHubUrls> urlsForPort) {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        urls = urlsForPort.apply(server.getAddress().getPort());
        data = new GitHubData(urls);
        storage = new GitHubStorage(urls, directory);
        lfs = new GitHubLfs(data, storage);
        rest = new GitHubRest(data, storage);
        addRepository("acme/app", Visibility.PRIVATE);
        addRepository("acme/other", Visibility.PRIVATE);
        addRepository("acme/site", Visibility.PUBLIC);
        server.setExecutor(threads);
        server.createContext("/", this::serve);
        server.start();
    }

    /** As github.com, for commands that {@link Internet#enter enter} the given network. */
    static GitHubServer on(Internet internet) {
        var github = new GitHubServer(_ -> GitHubUrls.DOT_COM);
        github.listenOn(internet.addGitHub(), "600");
        return github;
    }

    /** As GitHub Enterprise Server, in plain HTTP on this machine's loopback. */
    static GitHubServer enterprise() {
        return new GitHubServer(GitHubUrls::enterprise);
    }

    /** Installs the real gh once, where sessions can read it, and gives the directory that holds it. */
    static synchronized Path installGh() {
        if (gh == null) {
            Path prefix = Scratch.folderIn(Machine.CURRENT.softwareFolder()).resolve("gh");
            CondaForge.install(prefix, GH_PACKAGE);
            gh = prefix.resolve("bin");
        }
        return gh;
    }

    String token() {
        return token;
    }

    /** Revokes the token, and gives the new one. */
    String replaceToken() {
        token = newToken();
        return token;
    }

    GitHubRepository addRepository(String nameWithOwner, Visibility visibility) {
        var repository = new GitHubRepository(data, nameWithOwner, visibility, directory.resolve(Scratch.name()));
        data.repositories.add(repository);
        return repository;
    }

    GitHubRepository repository(String nameWithOwner) {
        return data.repository(nameWithOwner).orElseThrow();
    }

    /** Sets the JSON that a REST read returns. The path is as on api.github.com, such as {@code /user/keys}. */
    void answer(String path, Object json) {
        rest.answer(path, json);
    }

    /** All requests so far, in the order of their arrival. */
    List<Request> requests() {
        return exchanges.stream().map(GitHubExchange::snapshot).toList();
    }

    void forgetRequests() {
        exchanges.clear();
    }

    /** A new Unix socket on which any user reaches this server in plain HTTP, as gh's http_unix_socket needs. */
    Path unixSocket() {
        return listenOn(directory.resolve(Scratch.name()), "666");
    }

    @Override
    public void close() {
        relays.forEach(Running::close);
        server.stop(0);
        threads.shutdownNow();
    }

    /** The JDK's server cannot listen on a Unix socket. */
    private Path listenOn(Path socket, String mode) {
        String target = "TCP:127.0.0.1:" + server.getAddress().getPort() + ",nodelay";
        relays.add(Command.of("socat", "-b65536", "UNIX-LISTEN:" + socket + ",fork,backlog=128,mode=" + mode, target)
                .env("PATH", System.getenv("PATH"))
                .start());
        Await.until("socat listens on " + socket, () -> Files.exists(socket));
        return socket;
    }

    private void serve(HttpExchange http) throws IOException {
        var exchange = new GitHubExchange(http, token);
        exchanges.add(exchange);
        try (http) {
            try {
                route(exchange);
            } catch (GitHubRefusal refusal) {
                exchange.replyJson(
                        refusal.status, Map.of("message", refusal.getMessage(), "status", "" + refusal.status));
            } catch (RuntimeException | AssertionError e) {
                // The client prints this, so a fault of the stand-in shows in the test's failure.
                exchange.replyJson(500, Map.of("message", e.toString()));
            }
        }
    }

    private void route(GitHubExchange exchange) throws IOException {
        if (urls.storageHosts().contains(exchange.host())) {
            storage.serve(exchange);
        } else if (isUnder(exchange, urls.graphQl()) || isUnder(exchange, urls.rest())) {
            serveApi(exchange);
        } else if (!isUnder(exchange, urls.web())) {
            exchange.replyText(400, "Unknown host");
        } else if (GitHubLfs.serves(exchange)) {
            lfs.serve(exchange);
        } else {
            new GitHubGit(data).serve(exchange);
        }
    }

    private void serveApi(GitHubExchange exchange) throws IOException {
        if (exchange.header("User-Agent").isEmpty()) {
            exchange.replyText(403, "Request forbidden by administrative rules. A User-Agent header is required.");
            return;
        }
        if (exchange.apiCredentials() == Credentials.INVALID) {
            throw new GitHubRefusal(401, "Bad credentials");
        }
        if (exchange.apiCredentials() == Credentials.VALID) {
            exchange.with("X-OAuth-Scopes", "read:org, repo, workflow");
        }
        // gh sends the mutations of one edit at the same time.
        synchronized (data) {
            if (isUnder(exchange, urls.graphQl())) {
                new GitHubGraphQl(data).serve(exchange);
            } else {
                rest.serve(
                        exchange,
                        exchange.path()
                                .substring(URI.create(urls.rest()).getPath().length()));
            }
        }
    }

    private static boolean isUnder(GitHubExchange exchange, String url) {
        return exchange.host().equals(GitHubUrls.host(url))
                && (exchange.path() + "/").startsWith(URI.create(url).getPath() + "/");
    }

    private static String newToken() {
        return "ghp_madeUp" + Scratch.name() + Scratch.name();
    }
}
