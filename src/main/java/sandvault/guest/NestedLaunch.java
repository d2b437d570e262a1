package sandvault.guest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.agent.AgentChannel;
import sandvault.agent.Launchers;
import sandvault.browser.Browser;
import sandvault.git.GitInSession;
import sandvault.launch.LaunchOptions;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Prompter;
import sandvault.plan.Environment;
import sandvault.plan.Launch;
import sandvault.plan.PlanFormat;
import sandvault.plan.SessionPlaces;
import sandvault.plan.SessionStep;
import sandvault.plan.SessionVariables;
import sandvault.platform.Confinement;
import sandvault.session.BaseLaunch;
import sandvault.session.CallerEnvironment;
import sandvault.session.SessionFacts;
import sandvault.session.SessionRequest;
import sandvault.session.StartFolder;
import sandvault.session.VaultContext;
import sandvault.vault.Host;
import sandvault.vault.SessionDirectory;

/**
 * A launch from inside a session. There is nothing to confine or supervise: this leaves a plan for {@code bin/sv}, which
 * becomes the program.
 */
public record NestedLaunch(VaultContext context, LaunchOptions options, Prompter prompter) {
    private static final List<String> OF_THE_OUTER_SESSION = List.of(
            "SV_BROWSER_ENDPOINT",
            "SV_IOS_SIMULATOR_ENDPOINT",
            "TMUX_TMPDIR",
            "SCREENDIR",
            SessionVariables.SETTINGS,
            SessionVariables.POLICY);

    public void leavePlan() throws IOException {
        SessionRequest request =
                options.request(StartFolder.resolve(options.startFolder(), context), prompter.isTerminal());
        refuseWhatNeedsTheHost();
        Host host = context.host();
        Path file = Path.of(host.variable("SV_NESTED_PLAN"));
        Confinement confinement = context.platform().confinement();
        String id = host.variable(SessionVariables.ID);
        var facts = new SessionFacts(
                new SessionPlaces(id, SessionDirectory.of(context.vault(), id).path(), Disk.parent(file)),
                confinement.policy(context.vault(), host, context.copy(), false),
                CallerEnvironment.read(context, request.command(), Optional::of),
                true,
                Optional.empty(),
                List.of());
        Launch launch = withOuterVariables(new BaseLaunch(context, request, facts).planNested())
                .with(new SessionStep.ReadDotfiles());
        launch = new Launchers(
                        context,
                        options.agent(),
                        options.installInside() || Launchers.wantsInside(host),
                        options.setup().mayChange())
                .addToNested(launch);
        launch = GitInSession.addToNested(launch, context);
        if (options.browser().isPresent()) {
            launch = new Browser(options.browser().get(), confinement).addTo(launch);
        }
        if (options.snapshot() == LaunchOptions.SnapshotMode.NEVER) {
            launch = AgentChannel.withoutSnapshots(launch);
        }
        launch.notices().forEach(prompter::notice);
        Files.writeString(file, PlanFormat.text(launch.stepsToStart()));
    }

    private void refuseWhatNeedsTheHost() {
        if (options.simulator().isPresent()) {
            throw new Failure(
                    context.platform().system().hasSimulators()
                            ? "a session cannot start a simulator. Start the session itself with --ios."
                            : "the iOS Simulator exists only on macOS.");
        }
        if (options.snapshot() == LaunchOptions.SnapshotMode.ALWAYS) {
            throw new Failure("a session cannot take a snapshot. Start the session itself with --snapshot.");
        }
    }

    private Launch withOuterVariables(Launch launch) {
        Host host = context.host();
        Environment environment = launch.environment();
        for (String name : OF_THE_OUTER_SESSION) {
            if (!host.variable(name).isEmpty() && !context.settings().set().containsKey(name)) {
                environment = environment.with(name, host.variable(name));
            }
        }
        for (String name : host.variable(SessionVariables.KEPT).split(" ", -1)) {
            if (!host.variable(name).isEmpty()) {
                environment = environment.keeping(name, host.variable(name));
            }
        }
        return launch.with(environment);
    }
}
