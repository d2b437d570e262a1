package sandvault.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import sandvault.agentsview.Export;
import sandvault.notify.Notifier;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Prompter;
import sandvault.plan.Launch;
import sandvault.policy.Caps;
import sandvault.session.Ending;
import sandvault.session.SessionIds;
import sandvault.session.SessionRequest;
import sandvault.session.StartFolder;
import sandvault.session.SudoTransport;
import sandvault.session.Transport;
import sandvault.session.VaultContext;
import sandvault.setup.SettingsLoader;
import sandvault.setup.Setup;
import sandvault.ssh.SshTransport;
import sandvault.tmux.Pane;
import sandvault.vault.Projects;

/**
 * Carries out what the user asked for, from the check of the installation to the last snapshot.
 *
 * @param context with the settings, and the options for the network laid over them
 * @param settings reads them again, so that an edit of the allow-list counts at once
 */
public record Launcher(VaultContext context, LaunchOptions options, SettingsLoader settings, Prompter prompter) {
    public Ending run() throws IOException {
        return supervise(SessionIds.create(), prepare(), Optional.empty());
    }

    /** Does all that may ask the user for a password or consent, and refuses what could not start. */
    public SessionRequest prepare() throws IOException {
        SessionRequest request = request();
        if (options.simulator().isPresent() && !context.platform().system().hasSimulators()) {
            throw new Failure("the iOS Simulator exists only on macOS.");
        }
        if (options.overSsh()) {
            refuseCapsOverSsh(context);
        }
        new Notifier(context).checkCommand();
        context.warnOfShares(prompter);
        new Setup(context, options.setup(), prompter).ensure();
        new HostPreparation(context, options, prompter).ensure();
        new FirstInstall(this).ensure();
        return request;
    }

    /** Runs a detachable session, which the command that the user typed has prepared. */
    public Ending runIn(Pane pane) throws IOException {
        return supervise(pane.handover().sessionId(), request(), Optional.of(pane));
    }

    static void refuseCapsOverSsh(VaultContext context) {
        Caps caps = context.settings().limits().caps();
        if (caps.areSet()) {
            throw new Failure(caps.refusal("a session over SSH belongs to sshd"));
        }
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

    private SessionRequest request() throws IOException {
        return options.request(
                StartFolder.resolve(options.startFolder(), context), prompter.isTerminal() || isMeantToStartHere());
    }

    private Ending supervise(String id, SessionRequest request, Optional<Pane> pane) throws IOException {
        Ending ending = new SupervisedSession(this, pane).run(id, request, transport());
        exportTranscripts();
        return ending;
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
