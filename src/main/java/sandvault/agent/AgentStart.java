package sandvault.agent;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.config.Agent;
import sandvault.config.ApiKey;
import sandvault.config.Version;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.plan.Environment;
import sandvault.plan.LauncherStep;
import sandvault.plan.SessionVariables;
import sandvault.session.VaultContext;
import sandvault.vault.Host;
import sandvault.vault.Vault;

/** Readies an agent from inside a session, and plans its start for {@code guest/launch}. */
public final class AgentStart {
    /** Is "outer" below an agent that has hooks, and "inner" below any agent that it starts, whose reports are dropped. */
    static final String LEVEL = "SV_AGENT_LEVEL";

    private final Agent agent;
    private final VaultContext context;
    private final Host host;
    private final Reporter reporter;

    /** A cached plan would not repeat a notice, so none is cached after one. */
    private boolean gaveNotice;

    /** The second is a plan that later starts can use, which begins with its conditions. */
    public record Planned(List<LauncherStep> steps, Optional<List<LauncherStep>> forCache) {}

    public AgentStart(Agent agent, VaultContext context, Reporter reporter) {
        this.agent = agent;
        this.context = context;
        this.host = context.host();
        this.reporter = new Reporter() {
            @Override
            public void say(int level, String text) {
                gaveNotice = true;
                reporter.say(level, text);
            }

            @Override
            public Closeable progress(String text, Duration patience) {
                return reporter.progress(text, patience);
            }
        };
    }

    public Planned plan(List<String> given) throws IOException {
        AgentCopies.Copy copy = chooseCopy();
        var placeholders =
                new Placeholders(Map.of("project", project(host.workingFolder()).toString()), host.variables());
        Environment variables = ownVariables(placeholders);
        var known = new Placeholders(
                placeholders.values(),
                new Environment(host.variables()).with(variables.variables()).variables());
        new FirstRun(context, reporter).apply(agent.firstRun(), known);
        var notes = new Notes(agent.notes(), context, reporter);
        Placeholders all = notes.write(
                placeholders, Arguments.of(agent, given, placeholders).declined());
        variables = variables.with(notes.variables(all, known.variables()));
        Optional<String> version = new AgentCopies(agent, context).cheapVersion(copy);
        Agent.Hooks hooks = hooksFor(version);
        variables = variables.with(hookVariables(hooks, placeholders));
        if (mayBeWrapper()) {
            variables = variables.with("SV_WRAPPED", agent.name());
        }
        List<String> forKeys = waysWithKeys().stream()
                .map(Agent.WithKey::args)
                .distinct()
                .flatMap(List::stream)
                .toList();
        var arguments = Arguments.of(agent, given, forKeys, hooks.args(), all);
        List<LauncherStep> first = List.of(
                new LauncherStep.Announce(agent.name(), version.orElse("")),
                new LauncherStep.Say(Text.printable(summary(arguments))),
                new LauncherStep.Export(variables),
                new LauncherStep.AddWords(new NodeJs(context, reporter).command(agent, copy.program())));
        List<String> words = arguments.words();
        Optional<List<LauncherStep>> conditions = gaveNotice
                ? Optional.empty()
                : new PlanConditions(
                                agent, context, copy, waysWithKeys(), new Placeholders(all.values(), known.variables()))
                        .forArguments(given);
        return new Planned(
                joined(first, words(words, given)),
                conditions.map(steps -> joined(
                        joined(steps, first),
                        List.of(
                                new LauncherStep.AddWords(words.subList(0, words.size() - given.size())),
                                new LauncherStep.AddAllArguments()))));
    }

    /** Starts the program as a shell would with no launcher in the way: nothing is installed, prepared or added. */
    public Planned planBare() throws IOException {
        AgentCopies.Copy copy = new AgentCopies(agent, context)
                .all().stream()
                        .findFirst()
                        .orElseThrow(() -> new AgentInstaller(agent, context, reporter).notInstalled(Optional.empty()));
        return new Planned(
                List.of(
                        new LauncherStep.Announce(agent.name(), ""),
                        new LauncherStep.AddWords(List.of(copy.program().toString())),
                        new LauncherStep.AddAllArguments()),
                Optional.empty());
    }

    private AgentCopies.Copy chooseCopy() throws IOException {
        Path modules = context.vault().home().resolve("node_modules");
        if (Files.exists(oldInstall(agent, context.vault()), NOFOLLOW_LINKS)) {
            reporter.notice(modules + " holds an old " + agent.name()
                    + ", which is not used and stops Bun from installing packages. Remove it with `"
                    + context.vault().command("shell -- rm -r " + modules) + "`.");
        }
        AgentCopies.Copy copy = new AgentInstaller(agent, context, reporter).ensure();
        new AgentCopies(agent, context)
                .age(copy)
                .ifPresent(age -> reporter.notice(age + " for its usual switches. See `"
                        + context.vault().command("agents update " + agent.name()) + "`."));
        return copy;
    }

    /** Where the original SandVault installed it. */
    static Path oldInstall(Agent agent, Vault vault) {
        return vault.home().resolve("node_modules/bin").resolve(agent.name());
    }

    private Environment ownVariables(Placeholders placeholders) {
        var variables = new LinkedHashMap<String, String>();
        namesToSet()
                .forEach(name ->
                        variables.put(name, placeholders.fill(agent.env().getOrDefault(name, ""))));
        for (Agent.WithKey way : waysWithKeys()) {
            way.env().forEach((name, template) -> variables.put(name, placeholders.fill(template)));
        }
        return Environment.EMPTY.with(variables);
    }

    /** A version that is too old would stop at a question about hooks that it does not know. */
    private Agent.Hooks hooksFor(Optional<String> version) {
        boolean isTooOld = version.flatMap(Version::in)
                .flatMap(found -> agent.hooks().oldest().filter(found::isBefore))
                .isPresent();
        return isTooOld ? Agent.Hooks.NONE : agent.hooks();
    }

    private Map<String, String> hookVariables(Agent.Hooks hooks, Placeholders placeholders) {
        var variables = new LinkedHashMap<String, String>();
        hooks.env().forEach((name, template) -> {
            if (host.variable(name).isEmpty() && !agent.env().containsKey(name)) {
                variables.put(name, placeholders.fill(template));
            }
        });
        if (!host.variable(LEVEL).isEmpty()) {
            variables.put(LEVEL, "inner");
        } else if (!hooks.isEmpty() && !mayBeWrapper()) {
            // A wrapper is not marked, since the agent that it calls is still the outer one.
            variables.put(LEVEL, "outer");
        }
        return variables;
    }

    private boolean mayBeWrapper() {
        return !agent.isStock() && !agent.command().equals(agent.name());
    }

    /** Of the agent's environment variables, those for which the user has no value of their own. */
    private List<String> namesToSet() {
        return agent.env().keySet().stream()
                .filter(name -> host.variable(name).isEmpty())
                .toList();
    }

    /** For each API key that the session has a placeholder for. A subscription takes the place of them all. */
    private List<Agent.WithKey> waysWithKeys() {
        List<String> known = Stream.of(host.variable(SessionVariables.API_KEYS).split(" ", -1))
                .filter(agent.withKey()::containsKey)
                .toList();
        List<String> subscriptions = known.stream()
                .filter(label -> label.startsWith(ApiKey.SUBSCRIPTION))
                .toList();
        return (subscriptions.isEmpty() ? known : subscriptions)
                .stream()
                        .flatMap(label -> Stream.ofNullable(agent.withKey().get(label)))
                        .toList();
    }

    private String summary(Arguments arguments) {
        List<String> inForce = agent.switches().args().isEmpty() ? namesToSet() : arguments.switches();
        return agent.name() + " runs as " + host.user()
                + (inForce.isEmpty() ? "" : " with " + String.join(" ", inForce));
    }

    /** The user's own arguments come last, and go by their index unless the notes were joined to one. */
    private static List<LauncherStep> words(List<String> words, List<String> given) {
        var steps = new ArrayList<LauncherStep>();
        for (int i = 0; i < words.size(); i++) {
            int index = i - (words.size() - given.size());
            steps.add(
                    index >= 0 && given.get(index).equals(words.get(i))
                            ? new LauncherStep.AddArgument(index)
                            : new LauncherStep.AddWords(List.of(words.get(i))));
        }
        return steps;
    }

    private static List<LauncherStep> joined(List<LauncherStep> first, List<LauncherStep> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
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
}
