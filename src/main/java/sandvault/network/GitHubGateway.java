package sandvault.network;

import io.netty.handler.codec.http.HttpRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import sandvault.config.GitHubSettings;
import sandvault.github.ClientSettings;
import sandvault.github.Denial;
import sandvault.github.GitHubFeature;
import sandvault.github.Rules;
import sandvault.os.Disk;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.plan.Environment;
import sandvault.plan.Launch;
import sandvault.policy.Allowance;
import sandvault.policy.Destination;

/** Takes a session's requests for GitHub: those of git on the proxy's port, and those for the API on a socket. */
final class GitHubGateway {
    /** Each request in progress may hold a body and a reply in memory. Further ones wait. */
    private static final int MAX_AT_ONCE = 16;

    private static final int MAX_NAMED = 5;

    private final Semaphore slots = new Semaphore(MAX_AT_ONCE, true);
    private final GitHubSettings settings;
    private final Allowance.GitHub allowed;
    private final GitHubUpstream upstream;
    private final SignedAddresses signed;
    private final WriteLog log;
    private final Set<String> unlisted = new LinkedHashSet<>();

    /** Known once the proxy has its port, which is before the session starts. */
    private volatile @Nullable ClientSettings clients;

    GitHubGateway(GitHubSettings settings, Allowance.GitHub allowed, GitHubUpstream upstream, WriteLog log) {
        this.settings = settings;
        this.allowed = allowed;
        this.upstream = upstream;
        this.signed = new SignedAddresses(upstream, settings.url());
        this.log = log;
    }

    /** Listens for gh, and leads the session's programs here. */
    Launch open(Launch launch, Listeners listeners, int port) throws IOException {
        var forClients = new ClientSettings(
                settings, allowed, upstream.token().placeholder, port, bypassesProxy(launch.environment()));
        clients = forClients;
        Path socket = GitHubFeature.socket(launch.places());
        Disk.chmod(Files.createDirectory(Disk.parent(socket)), 0755);
        listeners.onSocket(socket, this::serveApi);
        return forClients.addTo(launch);
    }

    /** git sends the placeholder as a bearer's token, and gh as a plain one. */
    boolean hasPlaceholder(HttpRequest request) {
        String given = request.headers().get("Authorization", "").replaceFirst("(?i)^(Bearer|token) ", "");
        return Proxy.isSecret(given, upstream.token().placeholder);
    }

    /** For a request that has the placeholder. As git takes the gateway for a proxy, it may name a host, which counts for nothing. */
    void serveGit(HttpStream client, HttpRequest request) throws IOException {
        String target = request.uri().replaceFirst("^http://[^/?]*", "");
        var git = new GitGateway(
                settings.url(), clients().baseInside(), new Rules(allowed), upstream, signed, log, this::noteUnlisted);
        try {
            serve(client, request, target, git::serve);
        } catch (Refusal refusal) {
            if (target.contains("/info/lfs/")) {
                refusal.sendAsJsonTo(client.connection());
            } else {
                refusal.sendTo(client.connection());
            }
        }
    }

    synchronized void sayWhatWasNotListed(Reporter reporter) {
        if (!unlisted.isEmpty()) {
            reporter.notice("the session could not read " + Text.some(List.copyOf(unlisted), MAX_NAMED) + " on "
                    + settings.url().getHost() + ". The setting github.repositories adds a repository.");
        }
    }

    private synchronized void noteUnlisted(String repository) {
        if (unlisted.size() < Traffic.MAX_HOSTS) {
            unlisted.add(repository);
        }
    }

    private void serveApi(Connection connection) throws IOException {
        HttpStream client = HttpStream.toClient(connection);
        var api = new ApiGateway(settings, clients().apiHosts(), new Rules(allowed), upstream, signed, log);
        try {
            HttpRequest request = client.request();
            if (!hasPlaceholder(request)) {
                throw new Refusal(
                        403,
                        "the request lacks this session's placeholder. gh reaches only "
                                + settings.url().getHost() + " here, and GH_TOKEN and GITHUB_TOKEN have to be unset");
            }
            serve(client, request, request.uri(), api::serve);
        } catch (Refusal refusal) {
            refusal.sendAsJsonTo(connection);
        }
    }

    private interface Part {
        void serve(Exchange exchange, String target) throws IOException;
    }

    private void serve(HttpStream client, HttpRequest request, String target, Part part) throws IOException {
        takeSlot();
        try {
            var exchange = new Exchange(client, request, new RequestBody(client, request));
            if (target.startsWith(SignedAddresses.PATH)) {
                signed.serve(exchange, target);
            } else {
                part.serve(exchange, target);
            }
        } catch (Denial denial) {
            throw new Refusal(403, denial.reason());
        } finally {
            slots.release();
        }
    }

    private void takeSlot() throws Refusal {
        try {
            if (slots.tryAcquire(1, TimeUnit.MINUTES)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new Refusal(
                503,
                "the session has had " + MAX_AT_ONCE
                        + " requests to GitHub in progress for a minute, which is the limit");
    }

    private ClientSettings clients() {
        return Objects.requireNonNull(clients);
    }

    private boolean bypassesProxy(Environment environment) {
        Destination server = Destination.of(settings.url()).orElseThrow();
        return server.isAddress()
                || server.isLoopback()
                || CompanyProxy.isExcepted(server, environment.get("no_proxy") + "," + environment.get("NO_PROXY"));
    }
}
