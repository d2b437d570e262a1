package sandvault.launch;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.agent.AgentChannel;
import sandvault.agent.AgentListener;
import sandvault.browser.BrowserPort;
import sandvault.config.AgentSummary;
import sandvault.config.ApiKey;
import sandvault.ios.Simulator;
import sandvault.network.LiveAllowList;
import sandvault.network.NetworkAccess;
import sandvault.network.Traffic;
import sandvault.plan.Launch;
import sandvault.plan.ServiceSpec;
import sandvault.policy.Network;
import sandvault.session.Service;
import sandvault.session.SupervisedDirectory;
import sandvault.session.VaultContext;

/** Makes the services that a launch names. None has started yet. */
final class Services {
    static final List<String> PIPES = List.of(AgentChannel.PIPE_IN_SESSION_DIRECTORY, LateSteps.PIPE);

    private final Launcher launcher;
    private final SupervisedDirectory directory;
    private final Launch launch;
    private final Traffic traffic = new Traffic();
    private final Recorder recorder;
    private final CommitExchange commits;

    Services(Launcher launcher, Launch launch, SupervisedDirectory directory) {
        this.launcher = launcher;
        this.directory = directory;
        this.launch = launch;
        this.commits = new CommitExchange(launcher.context(), launcher.prompter());
        var recorded = (ServiceSpec.Recorder) launch.services().getLast();
        this.recorder = new Recorder(
                launcher.context(),
                launcher.options(),
                recorded,
                traffic,
                new LateSteps(directory),
                launcher.prompter());
    }

    /** It outlasts the others, as it needs the session's status and their last word on its traffic. */
    Recorder recorder() {
        return recorder;
    }

    CommitExchange commits() {
        return commits;
    }

    List<Service> all() {
        var services = new ArrayList<Service>();
        for (ServiceSpec spec : launch.services()) {
            services.add(service(spec));
        }
        return services;
    }

    /** Whether one that starts before the recorder can take minutes, as an API key's command that asks for a password can. */
    boolean mayStartSlowly() {
        return launcher.options().simulator().isPresent()
                || launcher.context().settings().keys().stream()
                        .anyMatch(key -> key.from() instanceof ApiKey.From.Command);
    }

    /** Not a switch, for which the JVM would generate a class at every launch. */
    private Service service(ServiceSpec spec) {
        if (spec instanceof ServiceSpec.NetworkAccess network) {
            return network(launcher, launch.policy().network(), network, traffic);
        }
        if (spec instanceof ServiceSpec.Simulator simulator) {
            return new Simulator(
                    launcher.context(),
                    simulator.showsWindow(),
                    launcher.options().setup().mayChange(),
                    launcher.prompter());
        }
        if (spec instanceof ServiceSpec.BrowserPort) {
            return new BrowserPort();
        }
        if (spec instanceof ServiceSpec.PrivateGit) {
            return commits;
        }
        if (spec instanceof ServiceSpec.AgentStarts) {
            return new AgentListener(directory, recorder);
        }
        if (spec instanceof ServiceSpec.Recorder) {
            return recorder;
        }
        throw new IllegalArgumentException("no service for " + spec);
    }

    static NetworkAccess network(Launcher launcher, Network network, ServiceSpec.NetworkAccess spec, Traffic traffic) {
        VaultContext context = launcher.context();
        Optional<AgentSummary> agent = launcher.options().agent();
        LiveAllowList.Source present = () -> {
            VaultContext now =
                    launcher.options().network().over(launcher.settings().load(context));
            return AgentNetwork.of(
                    now.settings(),
                    agent.isEmpty() ? agent : now.agents().summary(agent.get().name()));
        };
        return new NetworkAccess(
                context,
                network,
                present,
                spec.withApiKeys() ? context.settings().keys() : List.of(),
                spec.withBrowser(),
                traffic,
                launcher.prompter());
    }
}
