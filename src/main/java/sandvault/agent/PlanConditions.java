package sandvault.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sandvault.config.Agent;
import sandvault.config.Subscription;
import sandvault.plan.LauncherStep;
import sandvault.plan.SessionVariables;
import sandvault.session.VaultContext;
import sandvault.vault.Host;
import sandvault.vault.SessionDirectory;

/**
 * Names all that an agent's start depends on, as steps that {@code guest/launch} can check without a JVM. Whatever
 * {@link AgentStart} reads has to be covered here, or else has to keep the plan from being cached.
 *
 * @param ways those for the API keys of this session
 * @param placeholders as the start has filled them
 */
record PlanConditions(
        Agent agent, VaultContext context, AgentCopies.Copy copy, List<Agent.WithKey> ways, Placeholders placeholders) {
    private static final List<String> PLAIN_VARIABLES = List.of(
            "SV_GUEST",
            Launchers.DIGEST,
            "HOME",
            "PATH",
            "TMPDIR",
            "SV_NATIVE_INSTALL",
            AgentStart.LEVEL,
            SessionVariables.SETTINGS,
            SessionVariables.API_KEYS);

    /** Empty where the plan is good for this start alone. */
    Optional<List<LauncherStep>> forArguments(List<String> given) throws IOException {
        List<String> names = Arguments.namesThatMatter(
                agent, ways.stream().flatMap(way -> way.args().stream()).toList());
        boolean argumentsMatter = given.stream()
                .anyMatch(word -> names.stream().anyMatch(name -> word.equals(name) || word.startsWith(name + "=")));
        // The plan for an agent that another has started would replace the one that the user's next start needs.
        if (argumentsMatter
                || isSet(AgentStart.LEVEL)
                || host().variable(Launchers.DIGEST).isEmpty()
                || holdsUsersValue()
                || asksAScriptForItsVersion()) {
            return Optional.empty();
        }
        var steps = new ArrayList<LauncherStep>();
        steps.add(new LauncherStep.PlannedIn(SessionDirectory.shortId(host().variable(SessionVariables.ID))));
        steps.add(new LauncherStep.IfNoArgumentIs(names));
        steps.addAll(onVariables());
        steps.addAll(onProject());
        steps.addAll(onFiles());
        steps.addAll(onFirstRun());
        if (uses("notes_file") || uses("notes_folder")) {
            Path notes = Path.of(placeholders.fill("{notes_file}"));
            steps.add(new LauncherStep.WriteNotes(notes, Files.readString(notes)));
        }
        return Optional.of(steps);
    }

    /** Such a value could be a secret, which must not be left in the home. */
    private boolean holdsUsersValue() {
        return agent.notes().env().keySet().stream().anyMatch(this::isSet)
                || used().stream()
                        .anyMatch(one -> one.getKey().startsWith("$")
                                && isSet(one.getKey().substring(1))
                                && !one.getKey().equals("$PWD")
                                && !one.getKey().equals("$SV_GUEST")
                                && !isSubscriptionUrl(one.getKey().substring(1))
                                && !one.getValue().equals(":last20"));
    }

    /** That URL is no secret, and its last 20 characters, which the plan's conditions compare, include the port. */
    private boolean isSubscriptionUrl(String variable) {
        String value = host().variable(variable);
        return value.matches("http://127\\.0\\.0\\.1:\\d+/\\w+")
                && Subscription.named(value.substring(value.lastIndexOf('/') + 1))
                        .isPresent();
    }

    /** A script may be a shim, whose version changes without it. */
    private boolean asksAScriptForItsVersion() throws IOException {
        if (agent.version().isPresent()
                && new AgentCopies(agent, context).statedVersion(copy).isEmpty()
                && isScript(copy.program())) {
            return true;
        }
        List<Path> nodes = new Tools(host()).findAll("node");
        return needsNode() && !nodes.isEmpty() && isScript(nodes.getFirst());
    }

    private List<LauncherStep> onVariables() {
        var steps = new ArrayList<LauncherStep>();
        PLAIN_VARIABLES.forEach(name -> steps.add(new LauncherStep.IfVariableIs(name, host().variable(name))));
        // Of these, only whether they are set counts.
        var endings = new LinkedHashMap<String, String>();
        Stream.of(
                        List.of(Notes.BROWSER, Notes.SIMULATOR),
                        agent.env().keySet(),
                        agent.notes().env().keySet(),
                        agent.hooks().env().keySet())
                .flatMap(Collection::stream)
                .forEach(name -> endings.put(name, ""));
        agent.firstRun().forEach(entry -> entry.when().ifPresent(name -> endings.put(name, "")));
        for (var one : used()) {
            String name = one.getKey().substring(1);
            // A short value is used whole, so a longer one that ends with it is another.
            if (one.getKey().equals("$PWD")
                    || (one.getKey().startsWith("$") && host().variable(name).length() < Placeholders.ENDING)) {
                steps.add(new LauncherStep.IfVariableIs(name, host().variable(name)));
            } else if (one.getKey().startsWith("$")) {
                endings.put(name, Placeholders.last20(host().variable(name)));
            }
        }
        endings.forEach((name, ending) -> steps.add(
                isSet(name)
                        ? new LauncherStep.IfVariableEndsWith(name, ending)
                        : new LauncherStep.IfVariableIs(name, "")));
        return steps;
    }

    /** The project is the nearest folder with a .git, or else the working folder. */
    private List<LauncherStep> onProject() {
        if (!uses("project")) {
            return List.of();
        }
        var steps =
                new ArrayList<LauncherStep>(List.of(new LauncherStep.IfSameFile(Path.of("."), host().workingFolder())));
        for (Path folder = host().workingFolder(); folder != null; folder = folder.getParent()) {
            Path git = folder.resolve(".git");
            if (Files.exists(git)) {
                steps.add(new LauncherStep.IfSameFile(git, git));
                break;
            }
            steps.add(new LauncherStep.IfMissing(List.of(git)));
        }
        return steps;
    }

    private List<LauncherStep> onFiles() throws IOException {
        var paths = new LinkedHashSet<>(new AgentCopies(agent, context).places());
        paths.add(AgentStart.oldInstall(agent, context.vault()));
        paths.addAll(new Notes(agent.notes(), context, (_, _) -> {}).instructionFiles(placeholders));
        if (needsNode()) {
            paths.addAll(new NodeJs(context, (_, _) -> {}).places());
        }
        var steps = new ArrayList<LauncherStep>();
        var missing = new ArrayList<Path>();
        var present = new ArrayList<Path>();
        for (Path path : paths) {
            if (Files.exists(path)) {
                steps.add(new LauncherStep.IfSameFile(path, path.toRealPath()));
                present.add(path.toRealPath());
            } else {
                missing.add(path);
            }
        }
        steps.addAll(List.of(new LauncherStep.IfMissing(missing), new LauncherStep.IfUnchanged(present)));
        return steps;
    }

    /** An agent rewrites these files whenever it runs, so they are searched for the answers instead. */
    private List<LauncherStep> onFirstRun() {
        var texts = new LinkedHashMap<Path, List<String>>();
        for (Agent.FirstRun entry : FirstRun.inForce(agent.firstRun(), placeholders)) {
            collectTexts(
                    placeholders.fill(entry.values()),
                    texts.computeIfAbsent(host().home().resolve(entry.file()), _ -> new ArrayList<>()),
                    false);
        }
        return texts.entrySet().stream()
                .<LauncherStep>map(file -> new LauncherStep.IfFileContains(file.getKey(), file.getValue()))
                .toList();
    }

    /** Every name, and the items of lists. Any other value may differ, as the user's own answer stands. */
    private static void collectTexts(@Nullable Object value, List<String> texts, boolean inList) {
        if (value instanceof Map<?, ?> table) {
            table.forEach((name, below) -> {
                texts.add(String.valueOf(name));
                collectTexts(below, texts, inList);
            });
        } else if (value instanceof List<?> items) {
            items.forEach(item -> collectTexts(item, texts, true));
        } else if (inList) {
            texts.add(String.valueOf(value));
        }
    }

    /** The placeholders of the definition's parts that are in force. */
    private List<Map.Entry<String, String>> used() {
        Agent.Notes notes = agent.notes();
        var parts = new ArrayList<Object>(
                List.of(agent.switches().args(), agent.env(), notes.args(), notes.env(), notes.displaces()));
        parts.addAll(List.of(agent.hooks().args(), agent.hooks().env()));
        ways.forEach(way -> parts.addAll(List.of(way.args(), way.env())));
        agent.firstRun().forEach(entry -> parts.add(entry.values()));
        return Placeholders.in(parts);
    }

    private boolean uses(String placeholder) {
        return used().stream().anyMatch(one -> one.getKey().equals(placeholder));
    }

    private boolean needsNode() throws IOException {
        return agent.install().npm().isPresent() && NodeJs.isScript(copy.program());
    }

    private static boolean isScript(Path program) throws IOException {
        return Tools.start(program).startsWith("#!");
    }

    private boolean isSet(String name) {
        return !host().variable(name).isEmpty();
    }

    private Host host() {
        return context.host();
    }
}
