package sandvault.agent;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sandvault.config.Agent;
import sandvault.os.Reporter;
import sandvault.platform.Plan;
import sandvault.session.Draft;
import sandvault.session.VaultContext;
import sandvault.vault.Host;

/** Readies an agent from inside a session, and plans its start for guest/launch. */
public record AgentStart(Agent agent, VaultContext context, Reporter reporter) {
    public Plan plan(List<String> given) throws IOException {
        Host host = context.host();
        warnOfOldInstall();
        AgentCopies.Copy copy = new AgentInstaller(agent, context, reporter).ensure();
        new AgentCopies(agent, context)
                .age(copy)
                .ifPresent(age -> reporter.notice(age + " for its usual switches. See `"
                        + context.vault().command("agents update " + agent.name()) + "`."));
        AgentStarts.announce(
                agent.name(), new AgentCopies(agent, context).cheapVersion(copy).orElse(""), host, reporter);
        Path program = copy.program();

        var variables = new LinkedHashMap<String, String>();
        var known = new HashMap<>(host.variables());
        var placeholders =
                new Placeholders(Map.of("project", project(host.workingFolder()).toString()), host.variables());
        agent.env().forEach((name, template) -> {
            // The user's own value stands.
            if (host.variable(name).isEmpty()) {
                variables.put(name, placeholders.fill(template));
            }
        });
        List<String> ownVariables = List.copyOf(variables.keySet());
        var forKeys = new LinkedHashSet<List<String>>();
        for (String key : host.variable(Draft.KEYS).split(" ", -1)) {
            Agent.WithKey way = agent.withKey().get(key);
            if (way != null) {
                way.env().forEach((name, template) -> variables.put(name, placeholders.fill(template)));
                forKeys.add(way.args());
            }
        }
        List<String> keyArgs = forKeys.stream().flatMap(List::stream).toList();
        known.putAll(variables);
        new FirstRun(context, reporter).apply(agent.firstRun(), new Placeholders(placeholders.values(), known));

        var notes = new Notes(agent.notes(), context, reporter);
        Placeholders all = notes.write(
                placeholders, Arguments.of(agent, given, placeholders).declined());
        variables.putAll(notes.variables(all, known));
        var arguments = Arguments.of(agent, given, keyArgs, all);

        var plan = new Plan();
        if (!agent.isStock() && !agent.command().equals(agent.name())) {
            variables.put("SV_WRAPPED", agent.name());
        }
        variables.forEach((name, value) -> plan.add("variable", name + "=" + value));
        plan.addAll("argument", new NodeJs(context, reporter).command(agent, program));
        addWords(plan, arguments.words(), given);
        List<String> inForce = agent.switches().args().isEmpty() ? ownVariables : arguments.switches();
        reporter.notice(agent.name() + " runs as " + host.user()
                + (inForce.isEmpty() ? "" : " with " + String.join(" ", inForce)));
        return plan;
    }

    /** Starts the program as a shell would with no launcher in the way: nothing is installed, prepared or added. */
    public Plan planBare(List<String> given) throws IOException {
        AgentCopies.Copy copy = new AgentCopies(agent, context)
                .all().stream()
                        .findFirst()
                        .orElseThrow(() -> new AgentInstaller(agent, context, reporter).notInstalled(Optional.empty()));
        AgentStarts.announce(agent.name(), "", context.host(), reporter);
        var plan = new Plan();
        plan.add("argument", copy.program().toString());
        addWords(plan, given, given);
        return plan;
    }

    /** The JVM cannot hold a word that is not UTF-8, so the launcher takes those from its own arguments. */
    private static void addWords(Plan plan, List<String> words, List<String> given) {
        for (int i = 0; i < words.size(); i++) {
            int place = i - (words.size() - given.size());
            if (place >= 0 && given.get(place).equals(words.get(i))) {
                plan.add("given", place);
            } else {
                plan.add("argument", words.get(i));
            }
        }
    }

    /** What agents ask trust for: the repository around a folder, or else that folder. */
    private static Path project(Path start) {
        for (Path folder = start; folder != null; folder = folder.getParent()) {
            if (Files.exists(folder.resolve(".git"))) {
                return folder;
            }
        }
        return start;
    }

    private void warnOfOldInstall() {
        Path modules = context.vault().home().resolve("node_modules");
        if (Files.exists(modules.resolve("bin").resolve(agent.name()), NOFOLLOW_LINKS)) {
            reporter.notice(modules + " holds an old " + agent.name()
                    + ", which is not used and stops Bun from installing packages. Remove it with `"
                    + context.vault().command("shell -- rm -r " + modules) + "`.");
        }
    }
}
