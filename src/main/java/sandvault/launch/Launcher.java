package sandvault.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.agentsview.Export;
import sandvault.container.Ownership;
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
import sandvault.tmux.TmuxFolder;
import sandvault.vault.Projects;
import sandvault.vault.SessionDescription;
import sandvault.vault.SessionDirectory;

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
        refuseCapsThatWouldNotHold(context, options.overSsh());
        new Notifier(context).checkCommand();
        context.warnOfShares(prompter);
        warnOfDetachedNeighbour();
        boolean filesAwaitBuild =
                Ownership.isPending(context.host()) && context.reasonToBuild().isPresent();
        new Setup(context, options.setup(), prompter).ensure();
        if (filesAwaitBuild) {
            new Ownership(context, prompter).restore();
        }
        new HostPreparation(context, options, prompter).ensure();
        new FirstInstall(this).ensure();
        new ContainerNeighbours(context, options, prompter).ensureConsent();
        return request;
    }

    /** Runs a detachable session, which the command that the user typed has prepared. */
    public Ending runIn(Pane pane) throws IOException {
        return supervise(pane.handover().sessionId(), request(), Optional.of(pane));
    }

    static void refuseCapsThatWouldNotHold(VaultContext context, boolean overSsh) throws IOException {
        Caps caps = context.settings().limits().caps();
        if (!caps.areSet()) {
            return;
        }
        Optional<String> obstacle = overSsh
                ? Optional.of("a session over SSH belongs to sshd")
                : context.platform().system().obstacleToCaps(caps);
        if (obstacle.isPresent()) {
            throw new Failure(caps.refusal(obstacle.get()));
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

    /** A session in the background is easily forgotten. */
    private void warnOfDetachedNeighbour() throws IOException {
        Optional<Path> project = context.vault().scope().project();
        for (TmuxFolder folder : project.isEmpty() ? List.<TmuxFolder>of() : TmuxFolder.served(context.vault())) {
            Optional<SessionDescription> other =
                    SessionDirectory.of(context.vault(), folder.shortId()).description();
            if (other.isPresent() && other.get().shares().contains(project.orElseThrow())) {
                prompter.notice(
                        "the detached session " + folder.shortId()
                                + " works in this project too, so each will count the other's changes as its own. --task keeps sessions apart.");
            }
        }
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
