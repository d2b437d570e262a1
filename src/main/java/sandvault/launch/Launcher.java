package sandvault.launch;

import java.io.IOException;
import java.nio.file.Path;
import sandvault.agentsview.Export;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Prompter;
import sandvault.plan.Launch;
import sandvault.project.ProjectWarnings;
import sandvault.secret.RememberedSecrets;
import sandvault.session.Ending;
import sandvault.session.SessionIds;
import sandvault.session.SessionRequest;
import sandvault.session.SessionRunner;
import sandvault.session.StartFolder;
import sandvault.session.SudoTransport;
import sandvault.session.SupervisedDirectory;
import sandvault.session.Transport;
import sandvault.session.VaultContext;
import sandvault.setup.SettingsLoader;
import sandvault.setup.Setup;
import sandvault.ssh.SshTransport;
import sandvault.vault.Projects;

/**
 * Carries out what the user asked for, from the check of the installation to the last snapshot.
 *
 * @param context with the settings, and the options for the network laid over them
 * @param settings reads them again, so that an edit of the allow-list counts at once
 */
public record Launcher(VaultContext context, LaunchOptions options, SettingsLoader settings, Prompter prompter) {
    public Ending run() throws IOException {
        SessionRequest request = options.request(
                StartFolder.resolve(options.startFolder(), context), prompter.isTerminal() || isMeantToStartHere());
        if (options.simulator().isPresent() && !context.platform().system().hasSimulators()) {
            throw new Failure("the iOS Simulator exists only on macOS.");
        }
        context.warnOfShares(prompter);
        new Setup(context, options.setup(), prompter).ensure();
        new HostPreparation(context, options, prompter).ensure();
        Transport transport = transport();
        Ending ending;
        try (var signals = new DeferredSignals(prompter);
                var directory =
                        new SupervisedDirectory(context, SessionIds.create(), options.overSsh(), Services.PIPES)) {
            Facts facts = Facts.gather(
                    context, options, request, directory.id(), options.overSsh() && prompter.hasOneDestination());
            new RememberedSecrets(context.host()).addFrom(facts.session().policy(), prompter);
            new ProjectWarnings(context, facts.session().policy())
                    .about(request.start().path())
                    .forEach(prompter::notice);
            ending = signals.applyTo(run(Planner.plan(options, facts), directory, transport, signals));
        }
        exportTranscripts();
        return ending;
    }

    /** What {@link #run} would plan in the workspace. Nothing is changed. */
    public Launch preview() throws IOException {
        SessionRequest request = options.request(new StartFolder(context.vault().workspace(), false), false);
        return Planner.plan(options, Facts.gather(context, options, request, SessionIds.NONE, false));
    }

    /**
     * Whether a script is told that its session cannot start in the current folder. Scripts start shells from anywhere, and
     * agents from the home, and then expect the workspace and no notice.
     */
    private boolean isMeantToStartHere() {
        Path here = context.host().workingFolder();
        return !context.vault().holds(here)
                && (options.agent().isPresent()
                        ? !Disk.real(context.host().home()).startsWith(here)
                        : new Projects(context.vault()).around(here).isPresent());
    }

    private Ending run(Launch launch, SupervisedDirectory directory, Transport transport, DeferredSignals signals)
            throws IOException {
        launch.notices().forEach(prompter::notice);
        var services = new Services(this, launch, directory);
        var runner = new SessionRunner(
                context,
                directory,
                transport,
                context.platform().entry().standardStreams(options.confined()),
                prompter,
                signals::begin);
        int status = 1;
        try {
            if (!services.mayStartSlowly()) {
                services.recorder().beginSnapshot(launch);
            }
            Ending ending = runner.run(launch, services.all());
            status = ending.status();
            if (ending.outputStalled() && prompter.hasOneDestination()) {
                prompter.mute();
            }
            return ending;
        } finally {
            services.recorder().finish(status);
            services.commits().finish();
        }
    }

    private Transport transport() throws IOException {
        if (!options.overSsh()) {
            return new SudoTransport(context);
        }
        boolean terminal = (options.agent().isPresent() || options.arguments().isEmpty()) && prompter.readsTerminal();
        return new SshTransport(context, terminal, options.setup().mayChange());
    }

    private void exportTranscripts() {
        try {
            var export = new Export(context);
            if (export.choice().orElse(false)) {
                export.refresh(prompter);
            }
        } catch (IOException | Failure e) {
            // The status is the program's.
            prompter.notice("cannot copy the transcripts for agentsview: " + e.getMessage());
        }
    }
}
