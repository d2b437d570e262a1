package sandvault.config;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.tomlj.MutableTomlTable;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.policy.Destination;
import sandvault.policy.Limits;
import sandvault.policy.Network;

/**
 * What {@code config.toml} says.
 *
 * @param pass the host's environment variables that enter a session
 * @param agents those that the file defines or changes, by name
 * @param forSession the part that an {@code sv} inside needs, as TOML. Empty if there is none
 */
public record Settings(
        Optional<String> shell,
        List<String> pass,
        Map<String, String> set,
        Map<String, Agent> agents,
        int sshPort,
        Limits limits,
        SnapshotLimits snapshots,
        Network network,
        List<ApiKey> keys,
        String forSession,
        Map<String, String> origins) {
    public static final Settings NONE = new Settings(
            Optional.empty(),
            List.of(),
            Map.of(),
            Map.of(),
            22,
            Limits.USUAL,
            SnapshotLimits.USUAL,
            Network.OPEN,
            List.of(),
            "",
            Map.of());
    private static final long FORMAT = 1;
    private static final int MAX_ENTRIES = 100;
    private static final int MIN_PROCESSES = 32;

    /** Validates the settings of all vaults, and returns those of one. No agent may take the name of a command. */
    public static Settings read(Path file, String vault, Image image, Set<String> commands) throws IOException {
        Section top = TomlFile.read(file).withinLimits();
        if (top.number("format").orElse(FORMAT) != FORMAT) {
            throw top.error("format", "is not " + FORMAT + ", the only one that this sv reads. Upgrade sv");
        }
        top.allowing("format", "shell", "env", "agents", "ssh", "network", "keys", "limits", "snapshots", "vaults");
        Settings settings = of(top, image, commands);
        Section vaults = limited(top, "vaults");
        for (String name : vaults.keys()) {
            if (!name.matches("[a-z0-9][a-z0-9_-]*")) {
                throw vaults.error(name, "names no vault, whose names have lower-case letters, digits, - and _");
            }
            SnapshotLimits.refuseStoreLimits(vaults.section(name).section("snapshots"));
            Settings own = of(
                    vaults.section(name)
                            .allowing("shell", "env", "agents", "ssh", "network", "keys", "limits", "snapshots")
                            .over(top),
                    image,
                    commands);
            settings = name.equals(vault) ? own : settings;
        }
        return settings;
    }

    /** The file and line of {@code pass} or {@code set.NAME}. */
    public String origin(String key) {
        return origins.getOrDefault(key, "");
    }

    public Settings with(Network other) {
        return new Settings(shell, pass, set, agents, sshPort, limits, snapshots, other, keys, forSession, origins);
    }

    public Settings passing(Predicate<String> harmless) {
        return with(pass.stream().filter(harmless).toList(), keys);
    }

    /**
     * Adds API keys. No session then inherits an environment variable that holds one, not even a session that gets no
     * placeholder.
     */
    public Settings withKeys(List<ApiKey> more) {
        var passed = new ArrayList<>(pass);
        var all = new ArrayList<>(keys);
        for (ApiKey key : more) {
            if (set.containsKey(key.keyVariable())) {
                throw new Failure(origin("set." + key.keyVariable()) + ": env.set would hand " + key.keyVariable()
                        + " to the sandbox, though the API key " + key.name()
                        + " is set up to stay outside. Remove it there.");
            }
            passed.removeAll(key.secretVariables());
            all.add(key);
        }
        return with(List.copyOf(passed), List.copyOf(all));
    }

    private Settings with(List<String> passed, List<ApiKey> all) {
        return new Settings(shell, passed, set, agents, sshPort, limits, snapshots, network, all, forSession, origins);
    }

    private static Settings of(Section top, Image image, Set<String> commands) throws IOException {
        if (top.section("env").sets("shell")) {
            throw top.section("env").error("shell", "is not a setting. shell belongs above the first [table]");
        }
        Section env = top.section("env").allowing("pass", "set");
        var origins = new HashMap<>(Map.of("pass", env.origin("pass")));
        for (String name : env.section("set").keys()) {
            origins.put("set." + name, env.section("set").origin(name));
        }
        // The text is generated from the values, because a comment in the file may hold something that the user
        // disabled.
        var values = new LinkedHashMap<>(top.tree());
        values.keySet().removeAll(Set.of("vaults", "network", "keys"));
        return new Settings(
                        top.string("shell", Set.of("bash", "zsh")::contains, "\"bash\" or \"zsh\""),
                        Variables.names(env, "pass"),
                        Variables.values(env.section("set")),
                        Agents.defined(limited(top, "agents"), image, commands),
                        top.section("ssh")
                                .allowing("port")
                                .number("port", 1, Destination.MAX_PORT)
                                .map(Long::intValue)
                                .orElse(NONE.sshPort()),
                        limits(top),
                        SnapshotLimits.read(top.section("snapshots")),
                        top.sets("network") ? new AllowList(image).read(top.section("network")) : Network.OPEN,
                        List.of(),
                        MutableTomlTable.copyOf(values).toToml(),
                        origins)
                .withKeys(ApiKey.defined(limited(top, "keys"), image));
    }

    private static Limits limits(Section top) {
        Section table = top.section("limits").allowing("processes", "temporary_mb");
        Optional<Long> processes = table.number("processes", 0, 1 << 22);
        if (processes.filter(count -> count > 0 && count < MIN_PROCESSES).isPresent()) {
            throw table.error(
                    "processes", "must be 0, or at least " + MIN_PROCESSES + ", which a session needs to start");
        }
        return new Limits(
                processes.orElse(Limits.USUAL.processes()),
                table.number("temporary_mb", 0, Integer.MAX_VALUE).orElse(Limits.USUAL.temporaryMb()),
                top.sets("limits") ? top.origin("limits") : Limits.USUAL.source());
    }

    private static Section limited(Section top, String key) {
        if (top.section(key).keys().size() > MAX_ENTRIES) {
            throw top.error(key, "has more than " + MAX_ENTRIES + " entries");
        }
        return top.section(key);
    }
}
