package sandvault.config;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import sandvault.os.Failure;
import sandvault.os.Image;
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
        Optional<GitHubSettings> github,
        FolderSettings folders,
        Supervision supervision,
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
            Optional.empty(),
            FolderSettings.NONE,
            Supervision.USUAL,
            "",
            Map.of());
    static final String ABSTRACT_SOCKETS = "network.abstract_sockets";

    static final String FORBID_OPEN = "network.forbid_open";
    static final String CONTAINERS = "containers";

    public static Settings read(Path file, String vault, Image image, Set<String> commands) throws IOException {
        return read(file, Selection.ofVault(vault), image, commands);
    }

    /** Validates the settings of all vaults and projects, and returns the selected ones. No agent may take the name of a command. */
    public static Settings read(Path file, Selection selection, Image image, Set<String> commands) throws IOException {
        return new SettingsFile(selection, image, commands).read(file);
    }

    /** The file and line of {@code pass.NAME} or {@code set.NAME}, or the option that gave it. */
    public String origin(String key) {
        return origins.getOrDefault(key, "");
    }

    public Settings with(Network other) {
        return with(pass, other, keys, folders);
    }

    Settings with(FolderSettings other) {
        return with(pass, network, keys, other);
    }

    /** Whether the settings say if abstract sockets are to be open, in either way. */
    public boolean decidesAbstractSockets() {
        return origins.containsKey(ABSTRACT_SOCKETS);
    }

    /** The file and line that turn containers on, if any do. */
    public Optional<String> containers() {
        return Optional.ofNullable(origins.get(CONTAINERS));
    }

    public boolean forbidsOpen() {
        return origins.containsKey(FORBID_OPEN);
    }

    /** Refuses an option that would open the network, if the settings forbid those. */
    public void checkMayOpen(String option) {
        if (forbidsOpen()) {
            throw new Failure(FORBID_OPEN + " (" + origins.get(FORBID_OPEN) + ") forbids " + option + ".");
        }
    }

    /** Lets in one more of the host's environment variables, in the place of any value that the settings give it. */
    public Settings passing(String name, String option) {
        Optional<String> fault = Variables.fault(name);
        if (fault.isPresent()) {
            throw new Failure(option + " " + fault.get() + ".");
        }
        var passed = new LinkedHashSet<>(pass);
        passed.add(name);
        var others = new LinkedHashMap<>(set);
        others.remove(name);
        var moreOrigins = new HashMap<>(origins);
        moreOrigins.put("pass." + name, option);
        return new Settings(
                shell,
                List.copyOf(passed),
                others,
                agents,
                sshPort,
                limits,
                snapshots,
                network,
                keys,
                github,
                folders,
                supervision,
                forSession,
                moreOrigins);
    }

    public Settings passing(Predicate<String> harmless) {
        return with(pass.stream().filter(harmless).toList(), network, keys, folders);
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
        return with(List.copyOf(passed), network, List.copyOf(all), folders);
    }

    /** No session then inherits the environment variable that the token comes from. */
    public Settings with(GitHubSettings other) {
        var passed = new ArrayList<>(pass);
        passed.removeAll(other.secretVariables());
        return new Settings(
                shell,
                List.copyOf(passed),
                set,
                agents,
                sshPort,
                limits,
                snapshots,
                network,
                keys,
                Optional.of(other),
                folders,
                supervision,
                forSession,
                origins);
    }

    private Settings with(List<String> newPass, Network newNetwork, List<ApiKey> newKeys, FolderSettings newFolders) {
        return new Settings(
                shell,
                newPass,
                set,
                agents,
                sshPort,
                limits,
                snapshots,
                newNetwork,
                newKeys,
                github,
                newFolders,
                supervision,
                forSession,
                origins);
    }
}
