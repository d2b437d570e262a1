package sandvault.session;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sandvault.os.Disk;
import sandvault.platform.Plan;
import sandvault.policy.Access;
import sandvault.policy.Inherited;
import sandvault.policy.Network;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.policy.Source;

/** What is to happen inside a session, while extensions can still add to it. */
public final class Draft {
    /** Names the session's copy of the settings, where there are any. */
    public static final String SETTINGS = "SV_SETTINGS";

    /** Names the keys for which the session has a placeholder. */
    public static final String KEYS = "SV_KEYS";

    /** Names the variables that an {@code sv} inside hands on. */
    static final String KEPT = "SV_KEPT";

    private final VaultContext context;
    private final String sessionId;
    private Policy policy;
    private final Path temporaryFolder;
    private final Map<String, String> variables = new LinkedHashMap<>();
    private final List<Map.Entry<String, Object>> steps = new ArrayList<>();
    private List<String> command;

    Draft(VaultContext context, String sessionId, Policy policy, Path temporaryFolder, List<String> command) {
        this.context = context;
        this.sessionId = sessionId;
        this.policy = policy;
        this.temporaryFolder = temporaryFolder;
        this.command = List.copyOf(command);
    }

    public VaultContext context() {
        return context;
    }

    public Policy policy() {
        return policy;
    }

    public String sessionId() {
        return sessionId;
    }

    public void addRule(Rule rule) {
        policy = policy.with(List.of(rule));
    }

    /** For work of sv's own that can run what an agent left behind. It has no snapshot, and no one may see its warnings. */
    public void makeSharesReadOnly() throws IOException {
        new LiveSessions(context).refuseToProtectLess(policy);
        policy = policy.withSharesReadOnly();
    }

    public void allowBrowser() {
        policy = context.platform().withBrowser(policy);
    }

    public void replaceNetwork(Network network) {
        policy = policy.with(network);
    }

    /** Where the loopback is the host's, lets a restricted session use a service of its own there. */
    public void openOwnPort(int number) {
        replaceNetwork(policy.network()
                .with(List.of(), List.of(new Network.Port(number, Network.Use.OWN, Source.BUILT_IN.label()))));
    }

    /** Makes a folder of the host user's that the session can read. It goes when the session ends. */
    public Path hostFolder(String reason) throws IOException {
        Path folder = ownFolder();
        addRule(new Rule(folder, Access.READ, reason));
        return folder;
    }

    /** A place for a socket of the host's, or for a folder with one, to which the session can connect. */
    public Path hostSocket(String name, String reason) throws IOException {
        Path socket = ownFolder().resolve(name);
        addRule(new Rule(socket, Access.WRITE, reason));
        return socket;
    }

    private Path ownFolder() throws IOException {
        return SessionFolder.of(context.vault().plans(), sessionId).open();
    }

    /** For a service of the session's own, which a proxy could not reach. */
    public void bypassProxyForLoopback() {
        if (Inherited.PROXIES.stream().anyMatch(variables::containsKey)) {
            String listed = variables.getOrDefault("no_proxy", variables.getOrDefault("NO_PROXY", ""));
            for (String name : List.of("no_proxy", "NO_PROXY")) {
                keptVariable(name, (listed.isEmpty() ? "" : listed + ",") + "127.0.0.1,localhost");
            }
        }
    }

    public Path temporaryFolder() {
        return temporaryFolder;
    }

    /** Empty for a shell that reads its commands. */
    public List<String> command() {
        return command;
    }

    public void replaceCommand(List<String> replacement) {
        command = List.copyOf(replacement);
    }

    public void variable(String name, Object value) {
        variables.put(name, value.toString());
    }

    /** Empty when unset. */
    public String variable(String name) {
        return variables.getOrDefault(name, "");
    }

    /** A variable that a session within this one gets too. */
    public void keptVariable(String name, Object value) {
        variable(name, value);
        variable(KEPT, (variable(KEPT) + " " + name).strip());
    }

    /** Removes the variables that hold a secret, and returns their names. */
    public List<String> withhold(String secret) {
        List<String> names = variables.keySet().stream()
                .filter(name -> variable(name).contains(secret))
                .toList();
        names.forEach(variables::remove);
        return names;
    }

    /** Has the session write a file that vanishes with it, and returns its path there. */
    public Path temporaryFile(String name, String content) {
        Path file = temporaryFolder.resolve(name);
        step("file", file);
        step("content", content);
        return file;
    }

    /** Has the session write a file in the account's home, unless there is one. */
    public void defaultFile(String name, String content) {
        step("file", context.vault().home().resolve(name));
        step("default-content", content);
    }

    public Path settingsFile() {
        return context.host().isInsideSession()
                ? Path.of(context.host().variable(SETTINGS))
                : temporaryFolder.resolve(".sv-settings.toml");
    }

    /** Has the session make a link, and the folder for it. */
    public void link(Path link, Path target) {
        step("folder", Disk.parent(link));
        step("file", link);
        step("link", target);
    }

    /** An entry for guest/session.sh. */
    public void step(String key, Object value) {
        steps.add(Map.entry(key, value));
    }

    void addTo(Plan plan) {
        for (var step : steps) {
            plan.add(step.getKey(), step.getValue());
        }
        for (var variable : variables.entrySet()) {
            plan.add("variable", variable.getKey() + "=" + variable.getValue());
        }
        plan.addAll("argument", command);
    }
}
