package sandvault.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Image;

/** The built-in agents, with the settings laid over them. A file is parsed only when it is needed. */
public record Agents(Image image, Settings settings) {
    private static final String SUFFIX = ".toml";
    private static final Pattern NAME = Pattern.compile("[A-Za-z][\\w-]{0,39}");
    /**
     * Earlier settings could never give these names to a custom agent. Any other built-in name may already name one, so
     * it stays the user's unless the table says {@code built_in = true}. This set must not grow.
     */
    private static final Set<String> RESERVED =
            Set.of("claude", "codex", "copilot", "cursor", "gemini", "muse", "opencode", "pi");

    public List<Agent> all() throws IOException {
        var names = new LinkedHashSet<>(builtInNames());
        names.addAll(settings.agents().keySet());
        var all = new ArrayList<Agent>();
        for (String name : names) {
            all.add(named(name));
        }
        return all;
    }

    /** Finds an agent by its name or an alias. */
    public Optional<Agent> find(String word) throws IOException {
        if (settings.agents().containsKey(word) || builtInNames().contains(word)) {
            return Optional.of(named(word));
        }
        // The settings are searched first, so that they keep working when a built-in agent gains the same alias.
        return Stream.concat(settings.agents().values().stream(), all().stream())
                .filter(agent -> agent.aliases().contains(word))
                .findFirst();
    }

    /** Finds the same agent as {@link #find}, and parses no file. */
    public Optional<AgentSummary> summary(String word) throws IOException {
        var all = new ArrayList<AgentSummary>();
        settings.agents().values().forEach(agent -> all.add(AgentSummary.of(agent)));
        List<String> builtIn = builtInNames();
        for (AgentSummary agent : AgentSummary.parseIndex(Files.readString(image.agentIndex()))) {
            if (builtIn.contains(agent.name()) && !settings.agents().containsKey(agent.name())) {
                all.add(agent);
            }
        }
        return all.stream()
                .filter(agent -> agent.name().equals(word))
                .findFirst()
                .or(() -> all.stream()
                        .filter(agent -> agent.aliases().contains(word))
                        .findFirst());
    }

    public Agent require(String word) throws IOException {
        return find(word).orElseThrow(() -> new Failure("there is no agent " + word + ". `sv agents` lists them."));
    }

    /** The built-in agents' names, except those that the settings use as the name or an alias of a custom agent. */
    public List<String> builtInNames() throws IOException {
        var names = new ArrayList<>(shippedNames(image));
        for (Agent agent : settings.agents().values()) {
            names.removeAll(agent.aliases());
            if (!agent.isBuiltIn()) {
                names.remove(agent.name());
            }
        }
        return names;
    }

    static Map<String, Agent> defined(Section table, Image image, Set<String> commands) throws IOException {
        var agents = new LinkedHashMap<String, Agent>();
        var taken = new HashSet<>(commands);
        List<String> shipped = table.keys().isEmpty() ? List.of() : shippedNames(image);
        for (String name : table.keys()) {
            if (!NAME.matcher(name).matches() || !taken.add(name)) {
                throw table.error(name, "needs another name: up to 40 letters, digits, - and _, and no command of sv");
            }
            Section own = table.section(name);
            boolean builtIn = own.sets("built_in") ? own.isTrue("built_in") : RESERVED.contains(name);
            if (builtIn && !shipped.contains(name)) {
                throw own.error("built_in", "is true, but no built-in agent is named " + name);
            }
            Optional<Agent> meant = shipped.contains(name) || own.sets("command")
                    ? Optional.empty()
                    : new Agents(image, Settings.NONE).find(name);
            if (meant.isPresent()) {
                throw table.error(name, "is an alias. Use agents." + meant.get().name());
            }
            agents.put(name, AgentFile.read(name, builtIn ? own.over(file(image, name)) : own, builtIn));
        }
        taken.addAll(RESERVED);
        for (Agent agent : agents.values()) {
            Section own = table.section(agent.name());
            for (String alias : own.sets("aliases") ? agent.aliases() : List.<String>of()) {
                if (!NAME.matcher(alias).matches() || !taken.add(alias)) {
                    throw own.error("aliases", "holds \"" + alias + "\", which is taken or is not a plain word");
                }
            }
        }
        return Collections.unmodifiableMap(agents);
    }

    private Agent named(String name) throws IOException {
        Agent defined = settings.agents().get(name);
        return defined != null ? defined : AgentFile.read(name, file(image, name), true);
    }

    private static Section file(Image image, String name) throws IOException {
        return TomlFile.read(image.agents().resolve(name + SUFFIX));
    }

    private static List<String> shippedNames(Image image) throws IOException {
        var names = new ArrayList<String>();
        for (Path file : Disk.list(image.agents())) {
            names.add(String.valueOf(file.getFileName()).replace(SUFFIX, ""));
        }
        return names;
    }
}
