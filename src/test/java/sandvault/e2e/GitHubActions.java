package sandvault.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** The REST reads of GitHub Actions. A repository has one workflow, run and job, and all three have the run's ID. */
record GitHubActions(GitHubUrls urls, GitHubStorage storage) {
    /** The path is relative to the repository. */
    void read(GitHubExchange exchange, GitHubRepository repository, String path) throws IOException {
        Object id = repository.run.get("databaseId");
        String url = urls.rest() + "/repos/" + repository.name + "/actions/runs/" + id;
        Map<String, Object> workflow =
                Map.of("id", id, "name", "CI", "path", ".github/workflows/ci.yml", "state", "active");
        Map<String, Object> job =
                passed("test", Map.of("id", id, "run_id", id, "steps", List.of(passed("Test", Map.of("number", 1)))));
        Map<String, Object> run = passed(
                "CI",
                Map.ofEntries(
                        Map.entry("id", id),
                        Map.entry("workflow_id", id),
                        Map.entry("run_attempt", 1),
                        Map.entry("display_title", "Add a README"),
                        Map.entry("event", "push"),
                        Map.entry("head_branch", "main"),
                        Map.entry("created_at", repository.run.get("createdAt")),
                        Map.entry("updated_at", repository.run.get("updatedAt")),
                        Map.entry("jobs_url", url + "/jobs")));
        byte[] log = ("The tests of " + repository.name + " passed.\n").getBytes(UTF_8);
        switch (path.replace("/" + id, "/ID")) {
            case "/actions/workflows" -> exchange.replyJson(200, list("workflows", workflow));
            case "/actions/workflows/ID" -> exchange.replyJson(200, workflow);
            case "/actions/runs", "/actions/workflows/ID/runs" -> exchange.replyJson(200, list("workflow_runs", run));
            case "/actions/runs/ID" -> exchange.replyJson(200, run);
            case "/actions/runs/ID/jobs" -> exchange.replyJson(200, list("jobs", job));
            case "/actions/jobs/ID" -> exchange.replyJson(200, job);
            case "/actions/runs/ID/logs" -> redirect(exchange, path, "application/zip", zip("test/1_Test.txt", log));
            case "/actions/jobs/ID/logs" -> redirect(exchange, path, "text/plain", log);
            default -> throw GitHubRefusal.notFound();
        }
    }

    private void redirect(GitHubExchange exchange, String path, String type, byte[] content) throws IOException {
        exchange.with("Location", storage.publish(path, type, content)).replyText(302, "");
    }

    private static Map<String, Object> passed(String name, Map<String, Object> more) {
        var json = new HashMap<>(more);
        json.putAll(Map.of("name", name, "status", "completed", "conclusion", "success"));
        return json;
    }

    private static Map<String, Object> list(String name, Object item) {
        return Map.of("total_count", 1, name, List.of(item));
    }

    private static byte[] zip(String name, byte[] content) throws IOException {
        var archive = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(archive)) {
            zip.putNextEntry(new ZipEntry(name));
            zip.write(content);
        }
        return archive.toByteArray();
    }
}
