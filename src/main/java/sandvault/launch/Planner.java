package sandvault.launch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.agent.AgentChannel;
import sandvault.agent.Launchers;
import sandvault.browser.Browser;
import sandvault.config.AgentSummary;
import sandvault.home.UserSetup;
import sandvault.network.NetworkFeature;
import sandvault.plan.Feature;
import sandvault.plan.Launch;
import sandvault.plan.ServiceSpec;
import sandvault.plan.ServiceSpec.Snapshots;
import sandvault.policy.Network;
import sandvault.session.BaseLaunch;
import sandvault.session.VaultContext;
import sandvault.ssh.SshSession;
import sandvault.vault.Vault;

/** Decides all about a user's session. It does no input or output, so {@code sv policy} shows what a launch would do. */
public final class Planner {
    private Planner() {}

    public static Launch plan(LaunchOptions options, Facts facts) {
        Launch launch = base(facts, features(options, facts));
        Path folder = facts.session().startIsVisible()
                ? facts.request().start().path()
                : facts.context().vault().workspace();
        Snapshots snapshots = snapshots(options, facts);
        String command = options.agent().map(AgentSummary::name).orElse("shell");
        // The recorder starts last, so that the record has the whole policy and the snapshot is as late as it can be.
        return new AgentChannel(snapshots, folder)
                .addTo(launch.policy().privateGit().isEmpty() ? launch : launch.with(new ServiceSpec.PrivateGit()))
                .with(new ServiceSpec.Recorder(command, folder, snapshots));
    }

    /** A plain SSH login has no supervisor, and so no service. */
    static Launch planLogin(Facts facts) {
        Vault vault = facts.context().vault();
        return base(
                facts,
                List.of(
                        new UserSetup(vault, facts.gitIdentity()),
                        facts.git(),
                        new Launchers(facts.context(), Optional.empty(), false, true),
                        new SshSession(vault, false)));
    }

    static NetworkFeature network(VaultContext context, Network network, boolean withApiKeys, boolean withBrowser) {
        return new NetworkFeature(
                network,
                withApiKeys,
                withBrowser,
                context.platform().confinement().hasNetworkNamespaces(),
                context.copy());
    }

    private static Launch base(Facts facts, List<Feature> features) {
        Launch launch = new BaseLaunch(facts.context(), facts.request(), facts.session()).plan();
        for (Feature feature : features) {
            launch = feature.addTo(launch);
        }
        return launch;
    }

    private static List<Feature> features(LaunchOptions options, Facts facts) {
        VaultContext context = facts.context();
        var features = new ArrayList<Feature>();
        features.add(new UserSetup(context.vault(), facts.gitIdentity()));
        features.add(facts.git());
        if (facts.github().isPresent()) {
            features.add(facts.github().get());
        }
        features.add(network(
                context,
                facts.network(),
                !context.settings().keys().isEmpty() || facts.github().isPresent(),
                options.browser().isPresent()));
        if (facts.containers().isPresent()) {
            features.add(facts.containers().get());
        }
        features.add(new Launchers(
                context,
                options.agent(),
                options.installInside(),
                options.setup().mayChange()));
        if (options.overSsh()) {
            features.add(new SshSession(context.vault(), facts.oneDestination()));
        }
        options.browser()
                .ifPresent(kind ->
                        features.add(new Browser(kind, context.platform().confinement())));
        options.simulator().ifPresent(simulator -> features.add(launch -> launch.with(simulator)));
        return features;
    }

    private static Snapshots snapshots(LaunchOptions options, Facts facts) {
        return switch (options.snapshot()) {
            case ALWAYS -> Snapshots.REQUIRED;
            case NEVER -> Snapshots.NEVER;
            case USUAL ->
                options.agent().isPresent()
                                || facts.commandIsAgent()
                                || facts.context().vault().scope().project().isPresent()
                        ? Snapshots.AT_START
                        : Snapshots.WHEN_AN_AGENT_STARTS;
        };
    }
}
