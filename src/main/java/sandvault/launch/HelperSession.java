package sandvault.launch;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.agent.Launchers;
import sandvault.github.GitHubFeature;
import sandvault.home.GitIdentity;
import sandvault.home.UserSetup;
import sandvault.network.Credentials;
import sandvault.network.LiveAllowList;
import sandvault.network.NetworkAccess;
import sandvault.network.NetworkFeature;
import sandvault.network.Traffic;
import sandvault.os.Failure;
import sandvault.os.Parcel;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.plan.Feature;
import sandvault.policy.Network;
import sandvault.session.InternalSession;
import sandvault.session.Service;
import sandvault.session.VaultContext;

/** Has {@code guest/helper} do one task in a session. The sandbox wrote what comes back. */
public record HelperSession(VaultContext context, Reporter reporter) {
    /** With the user's set-up and network, so that the helper finds and can install the programs that a launch would. */
    public static String askAsLaunch(Launcher launcher, List<String> task) throws IOException {
        return askAsLaunch(launcher, task, List.of());
    }

    /** For a task that installs the launcher's agent. */
    public static String install(Launcher launcher, List<String> task) throws IOException {
        var install = new FirstInstall(launcher);
        return askAsLaunch(install.withoutProject(), task, install.grants());
    }

    private static String askAsLaunch(Launcher launcher, List<String> task, List<Network.Grant> more)
            throws IOException {
        VaultContext context = launcher.context();
        LaunchOptions options = launcher.options();
        NetworkFeature network = Planner.network(
                context, AgentNetwork.of(context.settings(), options.agent()).with(more, List.of()), false, false);
        List<Feature> features = List.of(
                new UserSetup(context.vault(), GitIdentity.read(context.host())),
                network,
                new Launchers(context, Optional.empty(), options.installInside(), true));
        List<Service> services = network.needsService()
                ? List.of(new NetworkAccess(
                        context,
                        LiveAllowList.fixed(network.network()),
                        Credentials.NONE,
                        false,
                        new Traffic(),
                        launcher.prompter()))
                : List.of();
        return new HelperSession(context, launcher.prompter())
                .run(InternalSession.of(context, "helper", task).with(features, services), List.of());
    }

    /** Gives a session of {@code sv verify} that network: with no API keys, whose commands might ask questions, and with no word on the refusals that the probes provoke. */
    public static InternalSession withQuietNetwork(
            InternalSession session, Network network, Optional<GitHubFeature> github) {
        var features = new ArrayList<Feature>(github.stream().toList());
        VaultContext context = session.context();
        features.add(Planner.network(context, network, github.isPresent(), false));
        return !network.isRestricted() && github.isEmpty()
                ? session
                : session.with(
                        features,
                        List.of(new NetworkAccess(
                                context,
                                LiveAllowList.fixed(network),
                                Credentials.NONE,
                                false,
                                new Traffic(),
                                (_, _) -> {})));
    }

    public String deliver(List<String> task, List<Parcel.Entry> parcel) throws IOException {
        return run(InternalSession.of(context, "helper", task), parcel);
    }

    /** Under the policy that the user's own session would get. */
    public String tryOut(List<String> task, boolean confined) throws IOException {
        return run(InternalSession.probing(context, task, confined), List.of());
    }

    private String run(InternalSession session, List<Parcel.Entry> parcel) throws IOException {
        Programs.Result result = session.capture(parcel, reporter);
        if (!result.succeeded()) {
            throw result.status() == 1
                    ? Failure.alreadyReported()
                    : new Failure("the work inside the sandbox ended with status " + result.status());
        }
        return result.output();
    }
}
