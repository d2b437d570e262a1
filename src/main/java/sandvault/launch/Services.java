package sandvault.launch;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.agent.AgentChannel;
import sandvault.agent.AgentListener;
import sandvault.browser.BrowserPort;
import sandvault.config.AgentSummary;
import sandvault.config.ApiKey;
import sandvault.container.Ownership;
import sandvault.ios.Simulator;
import sandvault.network.AllowedFile;
import sandvault.network.Credentials;
import sandvault.network.LiveAllowList;
import sandvault.network.NetworkAccess;
import sandvault.network.Traffic;
import sandvault.notify.Notifier;
import sandvault.plan.Launch;
import sandvault.plan.ServiceSpec;
import sandvault.policy.Caps;
import sandvault.policy.Network;
import sandvault.session.Service;
import sandvault.session.SupervisedDirectory;
import sandvault.session.Transport;
import sandvault.session.VaultContext;
import sandvault.tmux.Pane;
import sandvault.vault.SessionDirectory;

/** Makes the services that a launch names. None has started yet. */
final class Services {
    static final List<String> PIPES = List.of(AgentChannel.PIPE_IN_SESSION_DIRECTORY, LateSteps.PIPE);

    private final Launcher launcher;
    private final SupervisedDirectory directory;
    private final Launch launch;
    private final Traffic traffic;
    private final LateSteps lateSteps;
    private final SessionEvents events;
    private final Recorder recorder;
    private final CommitExchange commits;
    private final Transport transport;

    Services(
            Launcher launcher,
            Launch launch,
            SupervisedDirectory directory,
            Transport uncapped,
            Traffic traffic,
            Notifier notifier)
            throws IOException {
        this.traffic = traffic;
        this.lateSteps = new LateSteps(directory);
        this.launcher = launcher;
        this.directory = directory;
        this.launch = launch;
        this.commits = new CommitExchange(launcher.context(), launcher.prompter());
        var recorded = (ServiceSpec.Recorder) launch.services().getLast();
        this.recorder =
                new Recorder(launcher.context(), launcher.options(), recorded, traffic, lateSteps, launcher.prompter());
        this.events = new SessionEvents(recorder, traffic, notifier);
        Caps caps = launch.policy().limits().caps();
        this.transport = caps.areSet()
                ? new CappedTransport(
                        uncapped,
                        launcher.context().platform().system().cap(caps, SessionDirectory.shortId(directory.id())),
                        caps,
                        events,
                        launcher.prompter())
                : uncapped;
    }

    /** It outlasts the others, as it needs the session's status and their last word on its traffic. */
    Recorder recorder() {
        return recorder;
    }

    CommitExchange commits() {
        return commits;
    }

    SessionEvents events() {
        return events;
    }

    /** Starts the session, under its caps if it has any. */
    Transport transport() {
        return transport;
    }

    List<Service> all(Optional<Pane> pane) {
        var services = new ArrayList<Service>();
        for (ServiceSpec spec : launch.services()) {
            services.add(service(spec));
        }
        if (transport instanceof CappedTransport capped) {
            services.add(capped);
        }
        if (pane.isPresent()) {
            services.add(new StartAnnouncer(pane.get(), directory, lateSteps));
        }
        return services;
    }

    /** Whether one that starts before the recorder can take minutes, as an API key's command that asks for a password can. */
    boolean mayStartSlowly() {
        return launcher.options().simulator().isPresent()
                || launcher.context().settings().keys().stream()
                        .anyMatch(key -> key.from() instanceof ApiKey.From.Command)
                || (launch.policy().gitHub().isPresent()
                        && launcher.context().settings().github().orElseThrow().from() instanceof ApiKey.From.Command);
    }

    /** Not a switch, for which the JVM would generate a class at every launch. */
    private Service service(ServiceSpec spec) {
        if (spec instanceof ServiceSpec.NetworkAccess network) {
            return network(network);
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
        if (spec instanceof ServiceSpec.ContainerOwnership) {
            return new Ownership(launcher.context(), launcher.prompter());
        }
        if (spec instanceof ServiceSpec.AgentStarts) {
            return new AgentListener(directory, recorder, events::report);
        }
        if (spec instanceof ServiceSpec.Recorder) {
            return recorder;
        }
        throw new IllegalArgumentException("no service for " + spec);
    }

    private NetworkAccess network(ServiceSpec.NetworkAccess spec) {
        VaultContext context = launcher.context();
        var ofSession = AllowedFile.of(new SessionDirectory(directory.path()), context.host());
        var list = new LiveAllowList(
                launch.policy().network(),
                List.of(context.host().settingsFile(), AllowedFile.of(context).path(), ofSession.path()),
                () -> ofSession.read().addTo(presentNetwork()));
        return new NetworkAccess(
                context,
                list,
                spec.withApiKeys()
                        ? new Credentials(
                                context.settings().keys(), launcher.options().agent(), true)
                        : Credentials.NONE,
                spec.withBrowser(),
                traffic,
                launcher.prompter());
    }

    private Network presentNetwork() throws IOException {
        Optional<AgentSummary> agent = launcher.options().agent();
        VaultContext now =
                launcher.options().network().overChanged(launcher.settings().load(launcher.context()));
        return AgentNetwork.of(
                now.settings(),
                agent.isEmpty() ? agent : now.agents().summary(agent.get().name()));
    }
}
