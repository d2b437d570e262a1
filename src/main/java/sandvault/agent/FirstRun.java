package sandvault.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sandvault.config.Agent;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Json;
import sandvault.os.Lock;
import sandvault.os.Reporter;
import sandvault.session.VaultContext;

/** Answers an agent's first-run questions in its settings. An answer that is there already stands. */
public record FirstRun(VaultContext context, Reporter reporter) {
    /** For copies that are started past their launcher. Once in the life of a home. */
    public void writeDefaults() throws IOException {
        var none = new Placeholders(Map.of(), Map.of());
        for (Agent agent : context.agents().all()) {
            apply(
                    agent.firstRun().stream()
                            .filter(entry ->
                                    Files.notExists(context.host().home().resolve(entry.file())))
                            .filter(entry -> entry.when().isEmpty() && !Placeholders.appearIn(entry.values()))
                            .toList(),
                    none);
        }
        Disk.replace(Files.createDirectories(context.vault().ownState()).resolve("defaults"), "", 0600);
    }

    void apply(List<Agent.FirstRun> entries, Placeholders placeholders) throws IOException {
        Path lock = Files.createDirectories(context.vault().ownState()).resolve("first-run.lock");
        Lock.holding(lock, () -> {}, () -> {
            for (Agent.FirstRun entry : inForce(entries, placeholders)) {
                Path file = context.host().home().resolve(entry.file());
                try {
                    complete(file, placeholders.fill(entry.values()));
                } catch (IOException e) {
                    reporter.notice(
                            "cannot prepare " + file + ": " + Failure.of(e).text());
                }
            }
        });
    }

    /** Without those that wait for an environment variable which is not set. */
    static List<Agent.FirstRun> inForce(List<Agent.FirstRun> entries, Placeholders placeholders) {
        return entries.stream()
                .filter(entry -> entry.when()
                        .filter(name ->
                                placeholders.variables().getOrDefault(name, "").isEmpty())
                        .isEmpty())
                .toList();
    }

    private void complete(Path file, Map<String, Object> values) throws IOException {
        String text = DataFile.text(file);
        Optional<Map<String, Object>> tree = DataFile.parse(file, text);
        if (tree.isEmpty()) {
            reporter.notice(file + " is malformed, so it is left as it is");
            return;
        }
        Map<String, Object> completed = Trees.completed(tree.get(), values);
        if (completed.equals(tree.get())) {
            return;
        }
        Optional<String> extended = DataFile.extended(file, text, completed);
        if (extended.isPresent()) {
            DataFile.update(Disk.real(file), text, extended.get());
        } else {
            reporter.notice(file + " has comments, so it is left as it is. Add " + Json.line(values) + " to it.");
        }
    }
}
