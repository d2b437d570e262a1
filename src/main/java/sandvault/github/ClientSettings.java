package sandvault.github;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sandvault.config.GitHubSettings;
import sandvault.plan.Launch;
import sandvault.plan.SessionStep;
import sandvault.plan.SessionVariables;
import sandvault.policy.Allowance;
import sandvault.repository.ConfigText;

/**
 * Leads a session's git, Git LFS and gh to the gateway. The placeholder goes into files and not into GH_TOKEN, which other programs would
 * send to GitHub itself.
 *
 * @param port the supervisor's, on the session's loopback
 * @param bypassesProxy whether the session's NO_PROXY covers the server
 */
public record ClientSettings(
        GitHubSettings settings, Allowance.GitHub allowed, String placeholder, int port, boolean bypassesProxy) {
    private static final String LOOPBACK = "127.0.0.1";

    public Launch addTo(Launch base) {
        Path folder = base.places().temporaryFolder().resolve(".sv-github");
        Path socket = GitHubFeature.socket(base.places());
        Launch launch = base.with(new SessionStep.MakePrivateFolder(folder))
                .with(new SessionStep.WriteFile(folder.resolve("gitconfig"), forGit()))
                .with(new SessionStep.WriteFile(
                        folder.resolve("config.yml"),
                        "version: \"1\"\nhttp_unix_socket: " + ConfigText.quoted(socket.toString()) + "\n"))
                .with(new SessionStep.WriteFile(folder.resolve("hosts.yml"), loginsForGh()))
                .withKeptVariable("GH_CONFIG_DIR", folder)

                // The gateway would refuse these requests.
                .withKeptVariable("GH_NO_UPDATE_NOTIFIER", 1)
                .withKeptVariable("GH_TELEMETRY", 0)
                .withKeptVariable(SessionVariables.GITHUB, port + " " + placeholder + " " + socket);
        if (loginHosts().size() > 1) {
            // gh has no default then. Copilot reads this too, so it is not set needlessly.
            launch = launch.withKeptVariable("GH_HOST", hostInside());
        }
        return launch.with(launch.environment().withGitSetting("include.path", folder.resolve("gitconfig")));
    }

    /**
     * What takes the place of the server's address in git's URLs. It keeps the server's name where it can, and makes the gateway the proxy
     * for it, as gh and others find the repository by the remote's URL.
     */
    public String baseInside() {
        return "http://" + (bypassesProxy ? LOOPBACK + ":" + port : hostInside()) + "/";
    }

    /** The values of Host under which gh may ask for the API. Replies hold links that spell out the server's own address. */
    public Set<String> apiHosts() {
        var hosts = new LinkedHashSet<>(List.of(
                hostInside(),
                settings.url().getRawAuthority(),
                settings.apiUrl().getRawAuthority()));
        hosts.add("api." + hostInside());
        return hosts;
    }

    String forGit() {
        String host = settings.url().getHost();
        var spellings =
                new LinkedHashSet<>(List.of(settings.url() + "/", "git@" + host + ":", "ssh://git@" + host + "/"));
        if (!allowed.originPrefix().isEmpty()) {
            spellings.add(allowed.originPrefix());
        }
        // The longest match wins, so these beat the rules for the whole server or for an owner that the user's dotfiles
        // may have.
        var paths = new LinkedHashSet<>(List.of(
                "", allowed.origin().substring(0, allowed.origin().indexOf('/') + 1)));
        paths.addAll(allowed.repositories());
        var entries = new ArrayList<Map.Entry<String, String>>();
        for (String path : paths) {
            for (String spelling : spellings) {
                entries.add(Map.entry("url." + baseInside() + path + ".insteadOf", spelling + path));
                entries.add(Map.entry("url." + baseInside() + path + ".pushInsteadOf", spelling + path));
            }
        }
        entries.add(
                Map.entry("http." + baseInside() + ".proxy", bypassesProxy ? "" : "http://" + LOOPBACK + ":" + port));
        entries.add(Map.entry("http." + baseInside() + ".extraHeader", "Authorization: Bearer " + placeholder));
        return ConfigText.of(entries);
    }

    private String loginsForGh() {
        var text = new StringBuilder();
        for (String host : loginHosts()) {
            text.append(ConfigText.quoted(host) + ":\n    oauth_token: " + placeholder + "\n    git_protocol: https\n");
        }
        return text.toString();
    }

    /** gh itself takes api.NAME for NAME. */
    private List<String> loginHosts() {
        return apiHosts().stream()
                .filter(host -> !host.equals("api." + hostInside()))
                .toList();
    }

    private String hostInside() {
        return bypassesProxy ? LOOPBACK : settings.url().getHost();
    }
}
