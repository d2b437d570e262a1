package sandvault.e2e;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sandvault.e2e.GitHubExchange.Credentials;

/** Git's smart HTTP protocol: GitHub's authentication in front of the real {@code git http-backend}. */
record GitHubGit(GitHubData data) {
    private static final Pattern PATH =
            Pattern.compile("/([^/]+/[^/]+?)(?:\\.git)?/(info/refs|git-upload-pack|git-receive-pack)");

    void serve(GitHubExchange exchange) throws IOException {
        Matcher path = PATH.matcher(exchange.path());
        if (!path.matches()) {
            exchange.replyText(404, "Not Found");
            return;
        }
        String endpoint = path.group(2);
        String service = endpoint.equals("info/refs") ? exchange.query().getOrDefault("service", "") : endpoint;
        GitHubRepository repository = data.repository(path.group(1)).orElse(null);
        // Without credentials, a private repository looks the same as one that does not exist.
        boolean open = repository != null && !repository.isPrivate() && !service.equals("git-receive-pack");
        Credentials credentials = exchange.gitCredentials();
        if (credentials == Credentials.INVALID || (credentials == Credentials.NONE && !open)) {
            exchange.with("WWW-Authenticate", "Basic realm=\"GitHub\"")
                    .replyText(
                            401,
                            credentials == Credentials.NONE ? "Repository not found." : "Invalid username or token.");
        } else if (repository == null) {
            exchange.replyText(404, "Repository not found.");
        } else if (service.isEmpty()) {
            exchange.replyText(403, "The dumb HTTP protocol is not supported.");
        } else {
            runBackend(exchange, repository, endpoint);
        }
    }

    private void runBackend(GitHubExchange exchange, GitHubRepository repository, String endpoint) throws IOException {
        var builder = new ProcessBuilder("git", "http-backend").redirectError(ProcessBuilder.Redirect.DISCARD);
        Map<String, String> variables = builder.environment();
        variables.keySet().removeIf(name -> !name.equals("PATH"));
        variables.put("GIT_PROJECT_ROOT", repository.directory.toString());
        variables.put("GIT_HTTP_EXPORT_ALL", "1");
        variables.put("REMOTE_USER", GitHubServer.VIEWER);
        variables.put("REQUEST_METHOD", exchange.method());
        variables.put("PATH_INFO", "/" + endpoint);
        variables.put("QUERY_STRING", requireNonNullElse(exchange.target().getRawQuery(), ""));
        variables.put("CONTENT_TYPE", exchange.header("Content-Type"));
        variables.put("HTTP_CONTENT_ENCODING", exchange.header("Content-Encoding"));
        variables.put("HTTP_GIT_PROTOCOL", exchange.header("Git-Protocol"));
        Process backend = builder.start();
        // The backend writes while it reads, so one thread for both directions could deadlock.
        Thread sender = Thread.ofPlatform().daemon().start(() -> send(exchange, backend));
        try (InputStream response = backend.getInputStream()) {
            OutputStream out = exchange.start(copyHeaders(response, exchange), 0);
            byte[] buffer = new byte[65536];
            for (int count; (count = response.read(buffer)) >= 0; ) {
                out.write(buffer, 0, count);
                out.flush();
            }
            sender.join();
            if (endpoint.equals("git-receive-pack")) {
                synchronized (data) {
                    repository.issues.followBranches();
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            backend.destroy();
        }
    }

    private static void send(GitHubExchange exchange, Process backend) {
        try (OutputStream in = backend.getOutputStream()) {
            exchange.copyBodyTo(in);
        } catch (IOException _) {
            // Either the client or the backend has given up, and the other sees the stream end early.
        }
    }

    /** Passes on the headers of a CGI response, and gives its status. */
    private static int copyHeaders(InputStream response, GitHubExchange exchange) throws IOException {
        var head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            int next = response.read();
            if (next < 0) {
                throw new IllegalStateException("git http-backend ended after: " + head);
            }
            head.append((char) next);
        }
        int status = 200;
        for (String line : head.toString().strip().lines().toList()) {
            String[] header = line.split(": ", 2);
            if (header[0].equals("Status")) {
                status = Integer.parseInt(header[1].substring(0, 3));
            } else {
                exchange.with(header[0], header[1]);
            }
        }
        return status;
    }
}
