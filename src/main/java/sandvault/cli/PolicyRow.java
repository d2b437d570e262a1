package sandvault.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import sandvault.config.ApiKey;
import sandvault.config.Settings;
import sandvault.config.Subscription;
import sandvault.policy.Access;
import sandvault.policy.Allowance;
import sandvault.policy.Allowance.LaunchServices;
import sandvault.policy.Allowance.Listing;
import sandvault.policy.Caps;
import sandvault.policy.Inherited;
import sandvault.policy.Limits;
import sandvault.policy.Network;
import sandvault.policy.Policy;
import sandvault.policy.Restriction;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.policy.Summary;

/** One row of {@code sv policy}, and of the manual's table. */
record PolicyRow(String access, List<String> targets, String reason, String source) {
    static List<PolicyRow> all(Policy policy, Settings settings) {
        var rows = new ArrayList<PolicyRow>();
        for (Summary.Group group : Summary.groups(policy)) {
            Rule rule = group.rules().getFirst();
            rows.add(new PolicyRow(word(rule.access()), group.paths(), rule.reason(), rule.origin()));
        }
        rows.addAll(of(policy.allowances()));
        if (!policy.watched().isEmpty()) {
            rows.add(new PolicyRow(
                    "watch",
                    policy.watched().stream().map(Path::toString).toList(),
                    "the host's git uses it, and it cannot be read-only",
                    Source.SHARE_GIT_INPUT.label()));
        }
        String builtIn = Source.BUILT_IN.label();
        settings.github()
                .filter(github -> github.isEnabled()
                        && policy.gitHub().isEmpty()
                        && policy.network().mode() != Network.Mode.OFFLINE)
                .ifPresent(github -> rows.add(new PolicyRow(
                        "refuse",
                        List.of(github.url().toString()),
                        "no origin there is on record for this folder. github.origin names one",
                        github.origin())));
        rows.addAll(of(policy.network(), settings));
        for (Restriction restriction : policy.restrictions()) {
            rows.add(new PolicyRow(
                    "refuse", List.of(restriction.feature().label()), restriction.reason(), restriction.source()));
        }
        Limits limits = policy.limits();
        if (limits.processes() > 0) {
            rows.add(new PolicyRow(
                    "limit", List.of(limits.processes() + " processes"), "threads count too", limits.source()));
        }
        if (limits.temporaryMb() > 0 && !policy.temporaryFolders().isEmpty()) {
            rows.add(new PolicyRow(
                    "limit",
                    List.of(limits.temporaryMb() + " MB"),
                    "in each folder for temporary files",
                    limits.temporarySource()));
        }
        rows.addAll(of(limits.caps()));
        rows.add(new PolicyRow(
                "inherit",
                CommandLine.joined(Inherited.ALWAYS, Inherited.WHEN_SET),
                "the terminal and the locale",
                builtIn));
        rows.add(new PolicyRow("inherit", Inherited.PREFERENCES, "colours and other preferences", builtIn));
        rows.add(new PolicyRow("inherit", Inherited.TOOL_FOLDERS, "if the session can see that folder", builtIn));
        if (!policy.network().isRestricted()) {
            rows.add(new PolicyRow("inherit", Inherited.PROXIES, "unless they hold a password", builtIn));
        }
        rows.add(new PolicyRow(
                "inherit",
                CommandLine.joined(Inherited.FOLDERS, Inherited.CERTIFICATE_FILES),
                "certificates, and no key",
                builtIn));
        for (String name : settings.pass()) {
            rows.add(new PolicyRow("inherit", List.of(name), "the host's value", settings.origin("pass." + name)));
        }
        for (String name : settings.set().keySet()) {
            rows.add(new PolicyRow(
                    "inherit", List.of(name), "a value from the settings", settings.origin("set." + name)));
        }
        return rows;
    }

    static String word(Access access) {
        return access.name().toLowerCase(Locale.ROOT);
    }

    private static List<PolicyRow> of(Allowance.GitHub github) {
        var rows = new ArrayList<PolicyRow>();
        List<String> repositories = github.repositories().stream()
                .map(name -> github.url() + "/" + name)
                .toList();
        rows.add(new PolicyRow(
                "fetch", repositories, "git and gh read it with your token, which stays outside", github.source()));
        if (github.allowsWrites()) {
            rows.add(new PolicyRow(
                    "push", github.push(), "in " + github.origin() + ", and no deletion", github.source()));
            rows.add(new PolicyRow(
                    "edit",
                    List.of(repositories.getFirst()),
                    "pull requests, issues and comments, and no merge or approval",
                    github.source()));
        }
        rows.add(new PolicyRow(
                "query", List.of(github.url()), "GraphQL reads whatever the token can read", github.source()));
        return rows;
    }

    private static List<PolicyRow> of(Caps caps) {
        var rows = new ArrayList<PolicyRow>();
        if (caps.memoryMb() > 0) {
            rows.add(new PolicyRow(
                    "limit",
                    List.of(caps.memoryMb() + " MB"),
                    "of memory, for all processes together",
                    caps.memorySource()));
        }
        if (caps.cpuPercent() > 0) {
            rows.add(new PolicyRow(
                    "limit", List.of(caps.cpus() + " CPUs"), "for all processes together", caps.cpuSource()));
        }
        return rows;
    }

    private static List<PolicyRow> of(List<Allowance> allowances) {
        var rows = new ArrayList<PolicyRow>();
        var folders = new ArrayList<String>();
        for (Allowance allowance : allowances) {
            switch (allowance) {
                case Listing listing -> folders.add(listing.folder().toString());
                case Allowance.Symlink symlink ->
                    rows.add(new PolicyRow(
                            "link",
                            List.of(symlink.path().toString()),
                            "a symlink to " + symlink.target(),
                            Source.PROJECT.label()));
                case Allowance.PrivateGit git ->
                    rows.add(new PolicyRow(
                            "private",
                            List.of(git.repository().toString()),
                            Allowance.PrivateGit.REASON,
                            Source.PRIVATE_GIT.label()));
                case Allowance.GitHub github -> rows.addAll(of(github));
                case Allowance.Containers containers ->
                    rows.add(new PolicyRow(
                            "run",
                            List.of("containers"),
                            "with Podman, mount namespaces, subordinate ids and /dev/net/tun",
                            containers.source()));
                // Only SandVault's own sessions have this.
                case Allowance.ContainerFiles _ -> {}
                case LaunchServices _ ->
                    rows.add(new PolicyRow(
                            "reach", List.of(LaunchServices.SERVICE), LaunchServices.REASON, "--browser"));
            }
        }
        if (!folders.isEmpty()) {
            rows.addFirst(new PolicyRow("list", folders, Listing.REASON, Source.BUILT_IN.label()));
        }
        return rows;
    }

    private static List<PolicyRow> of(Network network, Settings settings) {
        var rows = new ArrayList<PolicyRow>();
        for (ApiKey key : network.mode() == Network.Mode.OFFLINE ? List.<ApiKey>of() : settings.keys()) {
            rows.add(new PolicyRow(
                    "key",
                    List.of(key.upstream().toString()),
                    key.subscription().map(one -> one.title() + ", ").orElse("") + "through a placeholder in "
                            + key.keyVariable(),
                    key.origin()));
            if (key.subscription().equals(Optional.of(Subscription.COPILOT))) {
                rows.add(new PolicyRow(
                        "key",
                        List.of(Subscription.COPILOT
                                .accountServer(key.upstream())
                                .toString()),
                        "only to read Copilot's plan and policy",
                        key.origin()));
            }
        }
        if (!network.isRestricted()) {
            rows.addFirst(
                    new PolicyRow("reach", List.of("*"), "any host, and this machine's loopback", network.source()));
            return rows;
        }
        var groups = new LinkedHashMap<List<String>, List<String>>();
        for (Network.Grant grant : network.listed()) {
            groups.computeIfAbsent(List.of(grant.reason(), grant.source()), _ -> new ArrayList<>())
                    .add(grant.pattern().toString());
        }
        groups.forEach((why, hosts) -> rows.add(new PolicyRow("reach", hosts, why.getFirst(), why.getLast())));
        for (Network.Port port : network.ports()) {
            List<String> address = List.of("127.0.0.1:" + port.number());
            rows.add(
                    switch (port.use()) {
                        case REACH ->
                            new PolicyRow("reach", address, "a port of this machine's loopback", port.source());
                        case OWN -> new PolicyRow("reach", address, "a service of the session's own", port.source());
                        case PUBLISH ->
                            new PolicyRow("publish", address, "a server inside, shown to the host", port.source());
                        case SIGN_IN ->
                            new PolicyRow("publish", address, "while the agent waits for a sign-in", port.source());
                    });
        }
        rows.add(new PolicyRow(
                "refuse",
                List.of("*"),
                network.mode() == Network.Mode.OFFLINE
                        ? "the session is offline"
                        : network.isLearning()
                                ? "local and private addresses that are not listed"
                                : "any other host, but for a running agent's own",
                network.source()));
        return rows;
    }
}
