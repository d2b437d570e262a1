package sandvault.config;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import sandvault.policy.HostPattern;

/** Checks the definition of an agent. Built-in files and the settings have the same form. */
final class AgentFile {
    private static final String IN_HOME = "a path below the home, as in \".tool/settings.json\"";

    private AgentFile() {}

    static Agent read(String name, Section agent, boolean builtIn) {
        agent.allowing(
                "built_in",
                "title",
                "aliases",
                "command",
                "version",
                "args",
                "extra_args",
                "conflicts",
                "subcommands",
                "args_follow",
                "env",
                "notes",
                "hooks",
                "first_run",
                "install",
                "hosts",
                "sign_in_ports",
                "key_variables",
                "with_key",
                "transcripts",
                "import",
                "logins");
        String command = agent.string(
                        "command",
                        text -> text.matches("\\w[\\w.+-]*|~?/.*[^/]"),
                        "a program's name, or a path that starts with / or ~/. Its arguments go in args")
                .orElse(name);
        boolean replaced = builtIn && !agent.lowest().string("command").equals(Optional.of(command));
        return new Agent(
                name,
                agent.string("title").orElse(name),
                agent.strings("aliases"),
                command,
                builtIn,
                builtIn && !replaced,
                agent.string("version", Version::isExact, "one exact version, as in \"1.2.3\""),
                switches(agent),
                Variables.values(agent.section("env")),
                notes(agent.section("notes")),
                hooks(agent.section("hooks")),
                firstRun(agent),
                install(installers(agent, command, replaced)),
                agent.strings("hosts", AllowList::isEntry, HostPattern.FORMS),
                agent.ports("sign_in_ports"),
                Variables.names(agent, "key_variables"),
                withKey(agent.section("with_key")),
                agent.string("transcripts", AgentFile::isInHome, IN_HOME),
                agent.strings("import", AgentFile::isInHome, IN_HOME),
                agent.strings("logins", AgentFile::isInHome, IN_HOME));
    }

    private static Agent.Switches switches(Section agent) {
        var conflicts = new HashMap<String, List<String>>();
        Section table = agent.section("conflicts");
        for (String name : table.keys()) {
            conflicts.put(name, table.strings(name));
        }
        return new Agent.Switches(
                Stream.concat(agent.strings("args").stream(), agent.strings("extra_args").stream())
                        .toList(),
                Map.copyOf(conflicts),
                agent.strings("subcommands"),
                agent.strings("args_follow"));
    }

    private static Map<String, Agent.WithKey> withKey(Section table) {
        var ways = new HashMap<String, Agent.WithKey>();
        for (String name : table.keys()) {
            Section way = table.section(name).allowing("args", "env");
            ways.put(name, new Agent.WithKey(way.strings("args"), Variables.values(way.section("env"))));
        }
        return Map.copyOf(ways);
    }

    private static Agent.Notes notes(Section notes) {
        notes.allowing("args", "repeats", "env", "block", "displaces");
        return new Agent.Notes(
                notes.strings("args"),
                notes.isTrue("repeats"),
                Variables.values(notes.section("env")),
                notes.string("block", AgentFile::isInHome, IN_HOME),
                notes.strings("displaces"));
    }

    private static Agent.Hooks hooks(Section hooks) {
        hooks.allowing("args", "env", "oldest");
        // An override cannot remove an entry from a table, so it gives an empty value instead.
        var env = new LinkedHashMap<>(Variables.values(hooks.section("env")));
        env.values().removeIf(String::isEmpty);
        return new Agent.Hooks(
                hooks.strings("args"), Collections.unmodifiableMap(env), version(hooks, "oldest", "1.2"));
    }

    private static List<Agent.FirstRun> firstRun(Section agent) {
        var entries = new ArrayList<Agent.FirstRun>();
        for (Section entry : agent.sections("first_run")) {
            entry.allowing("file", "when", "values");
            String file = entry.string(
                            "file",
                            text -> isInHome(text) && (text.endsWith(".json") || text.endsWith(".toml")),
                            "a .json or .toml file below the home")
                    .orElseThrow(() -> agent.error("first_run", "needs a file in each entry"));
            entries.add(new Agent.FirstRun(
                    file, entry.string("when"), Tree.of(entry.section("values").table())));
        }
        return List.copyOf(entries);
    }

    /**
     * Returns the install table. If the command was replaced, the built-in installers are left out, since they do not
     * provide it.
     */
    private static Section installers(Section agent, String command, boolean replaced) {
        Section all = agent.section("install");
        if (command.contains("/") && agent.sets("install")) {
            throw agent.error("install", "needs a command that is a name, not a path");
        }
        return replaced ? all.own() : all;
    }

    private static Agent.Install install(Section install) {
        install.allowing(
                "npm", "node", "oldest", "script", "script_version", "script_env", "brew", "brew_helpers", "hosts");
        return new Agent.Install(
                install.string(
                        "npm",
                        text -> text.matches("(@\\w[\\w.-]*/)?\\w[\\w.-]*"),
                        "a package's name, with no version"),
                version(install, "node", "22.19"),
                version(install, "oldest", "1.2"),
                install.string(
                        "script",
                        text -> text.matches("(https://\\w|http://(127\\.0\\.0\\.1|localhost)(:\\d+)?/)\\S*"),
                        "an https address"),
                install.strings("script_version"),
                Variables.values(install.section("script_env")),
                install.string("brew", text -> text.matches("\\w[\\w@./+-]*"), "a Homebrew package's name"),
                install.strings("brew_helpers", text -> text.matches("\\w[\\w.-]*"), "a program's name"),
                install.strings("hosts", AllowList::isEntry, HostPattern.FORMS));
    }

    private static Optional<Version> version(Section table, String key, String example) {
        return table.string(key, Version::isNumbers, "a version, as in \"" + example + "\"")
                .map(Version::new);
    }

    private static boolean isInHome(String text) {
        return !text.startsWith("~") && Arrays.stream(text.split("/", -1)).noneMatch(Set.of("", ".", "..")::contains);
    }
}
