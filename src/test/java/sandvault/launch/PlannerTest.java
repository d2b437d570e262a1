package sandvault.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sandvault.Golden;
import sandvault.browser.Browser;
import sandvault.config.AgentSummary;
import sandvault.config.Agents;
import sandvault.config.Settings;
import sandvault.git.GitInSession;
import sandvault.launch.LaunchOptions.SnapshotMode;
import sandvault.os.Image;
import sandvault.plan.Launch;
import sandvault.plan.ServiceSpec;
import sandvault.plan.ServiceSpec.Snapshots;
import sandvault.plan.SessionPlaces;
import sandvault.plan.SessionStep;
import sandvault.platform.Platform;
import sandvault.platform.linux.Linux;
import sandvault.platform.macos.Mac;
import sandvault.policy.Allowance;
import sandvault.policy.Destination;
import sandvault.policy.HostPattern;
import sandvault.policy.Network;
import sandvault.policy.Policy;
import sandvault.session.CallerEnvironment;
import sandvault.session.SessionFacts;
import sandvault.session.SessionPlan;
import sandvault.session.SessionRequest;
import sandvault.session.StartFolder;
import sandvault.session.VaultContext;
import sandvault.setup.SetupOptions;
import sandvault.vault.Host;
import sandvault.vault.SessionDirectory;
import sandvault.vault.Vault;
import sandvault.vault.VaultName;

/** Plans for a machine that is the same everywhere. */
class PlannerTest {
    private static final String ID = "1d1d1d1d-0000-4000-8000-000000000000";

    private final Map<String, String> variables =
            new HashMap<>(Map.of("TERM", "xterm", "LANG", "C.UTF-8", "SECRET", "stays"));
    private Platform platform = Linux.platform(false);
    private Optional<AgentSummary> agent = Optional.empty();
    private Optional<Browser.Kind> browser = Optional.empty();
    private SnapshotMode snapshot = SnapshotMode.USUAL;
    private NetworkOptions network = NetworkOptions.NONE;
    private Optional<Path> start = Optional.empty();
    private boolean confined = true;
    private boolean overSsh;

    @ParameterizedTest
    @CsvSource({
        "linux, shell",
        "linux, agent",
        "linux, ssh",
        "linux, unconfined",
        "linux, allow-list",
        "macos, shell",
        "macos, agent",
        "macos, allow-list"
    })
    void theWholePlanIsAsRecorded(String system, String kind) throws IOException {
        platform = system.equals("linux") ? platform : Mac.platform();
        agent = kind.equals("agent") ? agent("claude") : Optional.empty();
        browser = Optional.of(Browser.Kind.CHROME).filter(_ -> agent.isPresent());
        network = kind.equals("allow-list") ? allowing("example.com") : network;
        confined = !kind.equals("unconfined");
        overSsh = kind.equals("ssh");
        Launch launch = plan();

        String text = readable(SessionPlan.text(context(), launch, overSsh, List.of()))
                + launch.services().stream().map(service -> service + "\n").collect(Collectors.joining());

        Golden.assertMatches(
                "plan-" + system + "-" + kind, text.replace(ID, "ID").replace("1d1d1d1d", "ID"));
    }

    @Test
    void anAgentsOwnHostsAndSignInPortAreInItsPolicyAndNotInAShells() throws IOException {
        network = allowing("example.com");
        Destination api = new Destination("api.openai.com", 443);
        assertThat(plan().policy().network().grantFor(api)).isEmpty();

        agent = agent("codex");

        assertThat(plan().policy().network().grantFor(api))
                .get()
                .extracting(Network.Grant::source)
                .isEqualTo("sv codex");
        assertThat(plan().policy().network().numbers(Network.Use.SIGN_IN)).containsExactly(1455);
    }

    @ParameterizedTest
    @CsvSource({
        "false, USUAL, WHEN_AN_AGENT_STARTS",
        "true, USUAL, AT_START",
        "false, ALWAYS, REQUIRED",
        "true, NEVER, NEVER"
    })
    void theRecorderStartsLastAndKnowsWhenToTakeASnapshot(boolean isAgent, SnapshotMode wish, Snapshots expected)
            throws IOException {
        agent = isAgent ? agent("claude") : Optional.empty();
        snapshot = wish;
        network = allowing("example.com");

        assertThat(plan().services().getLast())
                .isEqualTo(new ServiceSpec.Recorder(
                        isAgent ? "claude" : "shell", context().vault().workspace(), expected));
    }

    @Test
    void anOfflineSessionHasNoProxyAndNoRelay() throws IOException {
        variables.put("HTTPS_PROXY", "http://proxy.example:3128");
        assertThat(plan().environment().get("HTTPS_PROXY")).isEqualTo("http://proxy.example:3128");

        network = new NetworkOptions(List.of(), List.of(), NetworkOptions.Wish.OFFLINE);

        assertThat(plan().environment().variables()).doesNotContainKeys("HTTPS_PROXY", "https_proxy", "SV_PROXY");
        assertThat(plan().steps()).noneMatch(step -> step instanceof SessionStep.StartRelay);
    }

    @Test
    void theProxyGivesWayToAPortThatTheUserAsksFor() throws IOException {
        network = new NetworkOptions(
                allowing("example.com").allowed(),
                List.of(new Network.Port(28_128, Network.Use.PUBLISH, "--publish")),
                NetworkOptions.Wish.AS_USUAL);

        assertThat(plan().environment().get("HTTPS_PROXY")).isEqualTo("http://127.0.0.1:28129");
    }

    @Test
    void aProxysPasswordStaysOutsideAndTheUserIsTold() throws IOException {
        variables.put("HTTPS_PROXY", "http://me:password@proxy.example");

        assertThat(plan().environment().namesHolding("password")).isEmpty();
        assertThat(plan().notices()).singleElement().asString().contains("HTTPS_PROXY", "stays outside");
    }

    @Test
    void aStartFolderThatIsHiddenGivesWayToTheWorkspace() throws IOException {
        start = Optional.of(Path.of("/home/u/private"));

        assertThat(plan().steps())
                .contains(new SessionStep.StartIn(context().vault().workspace(), "", ""));
        assertThat(plan().environment().get("INITIAL_DIR")).isEqualTo("/home/u/private");
        assertThat(plan().notices()).singleElement().asString().contains("cannot see /home/u/private");
    }

    @ParameterizedTest
    @CsvSource({"CHROME, true", "ANY, true", "LIGHTPANDA, false"})
    void onAMacOnlyChromeMayRegisterAsAnApplication(Browser.Kind kind, boolean allowed) throws IOException {
        platform = Mac.platform();
        browser = Optional.of(kind);

        assertThat(plan().policy().allowances().contains(new Allowance.LaunchServices()))
                .isEqualTo(allowed);
    }

    private VaultContext context() {
        Vault vault = platform.layout().vault("u", VaultName.DEFAULT);
        Path home = vault.home().resolveSibling("u");
        return network.over(new VaultContext(
                platform, new Host("u", home, home, variables, 022), vault, vault.copy("BUILD"), Settings.NONE));
    }

    private Launch plan() throws IOException {
        VaultContext context = context();
        Vault vault = context.vault();
        var options = new LaunchOptions(
                agent,
                List.of("a word", "--flag"),
                Optional.empty(),
                confined,
                overSsh,
                snapshot,
                browser,
                Optional.empty(),
                Optional.empty(),
                network,
                Optional.empty(),
                false,
                new SetupOptions(false, true, false, Optional.empty(), Optional.empty()),
                false,
                0);
        SessionRequest request = options.request(new StartFolder(start.orElse(vault.workspace()), false), true);
        Policy policy = context.policy(confined);
        var places = new SessionPlaces(
                ID,
                SessionDirectory.of(vault, ID).path(),
                platform.confinement().temporaryFolder(vault, policy, ID));
        var caller = new CallerEnvironment(
                Optional.of(Path.of("/bin/zsh")),
                List.of("/opt/tools"),
                Set.of(),
                Map.of(),
                Map.of(),
                Map.of(),
                Optional.empty());
        var session = new SessionFacts(
                places, policy, caller, policy.shows(request.start().path()), Optional.empty(), List.of());
        return Planner.plan(
                options,
                new Facts(
                        context,
                        request,
                        session,
                        AgentNetwork.of(context.settings(), agent),
                        "",
                        new GitInSession(Path.of("/wrapper"), List.of(), Map.of(), List.of()),
                        Optional.empty(),
                        Optional.empty(),
                        false,
                        true));
    }

    private static Optional<AgentSummary> agent(String name) throws IOException {
        return new Agents(new Image(Path.of("src/main/resources")), Settings.NONE)
                .find(name)
                .map(AgentSummary::of);
    }

    private static NetworkOptions allowing(String host) {
        return new NetworkOptions(
                List.of(new Network.Grant(HostPattern.parse(host).orElseThrow(), "listed", "--allow")),
                List.of(),
                NetworkOptions.Wish.AS_USUAL);
    }

    /** A line for each step, and one for each option or field below it. */
    private static String readable(String plan) {
        var words = new ArrayDeque<>(List.of(plan.split("\0", -1)));
        var text = new StringBuilder();
        while (words.size() > 1) {
            String name = words.remove();
            var step = new StringBuilder(name);
            for (int count = Integer.parseInt(words.remove()); count > 0; count--) {
                String field = words.remove()
                        .replace("\n", "\n    ")
                        .replace("/usr/local/bin:/usr/local/sbin", "BREW")
                        .replace("/opt/homebrew/bin:/opt/homebrew/sbin", "BREW");
                step.append(name.equals("bubblewrap-options") && !field.startsWith("--") ? " " : "\n  ")
                        .append(field);
            }
            // These depend on the machine's programs and its settings for ssh.
            text.append(Set.of("bubblewrap", "copy-file").contains(name) ? "" : step + "\n");
        }
        return text.toString().replaceAll("(?m) +$", "");
    }
}
