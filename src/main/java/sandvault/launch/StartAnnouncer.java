package sandvault.launch;

import java.util.List;
import java.util.Optional;
import sandvault.os.Programs;
import sandvault.plan.Launch;
import sandvault.plan.SessionStep;
import sandvault.session.Service;
import sandvault.session.SupervisedDirectory;
import sandvault.tmux.Pane;
import sandvault.vault.SessionDirectory;

/** Tells the command that detached a session when the sandbox is on and the first snapshot is taken, or why nothing will run. */
final class StartAnnouncer implements Service {
    private static final long LOOK_AGAIN_MILLIS = 10;

    private final Pane pane;
    private final SupervisedDirectory directory;
    private final LateSteps lateSteps;
    private volatile boolean done;

    StartAnnouncer(Pane pane, SupervisedDirectory directory, LateSteps lateSteps) {
        this.pane = pane;
        this.directory = directory;
        this.lateSteps = lateSteps;
    }

    @Override
    public Launch start(Launch launch) {
        Thread.ofPlatform().daemon().start(() -> {
            while (!announce()) {
                Programs.pause(LOOK_AGAIN_MILLIS);
            }
        });
        return launch;
    }

    /** A short program may have ended between two looks. */
    @Override
    public synchronized void close() {
        var _ = announce();
        done = true;
    }

    /** Returns whether there is no more to tell. */
    private synchronized boolean announce() {
        Optional<List<SessionStep>> steps = lateSteps.steps();
        if (!done && steps.isPresent() && directory.hasStarted()) {
            steps.get().forEach(this::passOn);
            pane.started();
            done = true;
        }
        return done;
    }

    private void passOn(SessionStep step) {
        if (step instanceof SessionStep.Say(String text)) {
            pane.notice(text);
        } else if (step instanceof SessionStep.Refuse(String reason)) {
            pane.failed(reason);
        } else if (step instanceof SessionStep.Confirm) {
            pane.notice("the session waits for your answer. `sv attach " + SessionDirectory.shortId(directory.id())
                    + "` shows the question.");
        }
    }
}
