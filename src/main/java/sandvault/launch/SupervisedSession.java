package sandvault.launch;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import sandvault.network.Traffic;
import sandvault.notify.Notifier;
import sandvault.os.Failure;
import sandvault.os.ObservedPrompter;
import sandvault.os.Prompter;
import sandvault.plan.Launch;
import sandvault.project.ProjectWarnings;
import sandvault.secret.RememberedSecrets;
import sandvault.session.Ending;
import sandvault.session.SessionRecord;
import sandvault.session.SessionRequest;
import sandvault.session.SessionRunner;
import sandvault.session.SupervisedDirectory;
import sandvault.session.TimeLimit;
import sandvault.session.Transport;
import sandvault.session.VaultContext;
import sandvault.tmux.Pane;

/** One session of the user's, from its plan to the last word on how it ended. */
final class SupervisedSession {
    private final ClosingMessages messages = new ClosingMessages();
    private final Traffic traffic = new Traffic();
    private final Launcher launcher;
    private final VaultContext context;
    private final LaunchOptions options;
    private final Prompter prompter;
    private final Optional<Pane> pane;
    private final TimeLimit timeLimit;
    private final Notifier notifier;

    /** The pane is there if the session is detachable. */
    SupervisedSession(Launcher asked, Optional<Pane> pane) {
        this.context = asked.context();
        this.options = asked.options();
        this.pane = pane;
        this.prompter = new ObservedPrompter(asked.prompter(), this::observe);
        this.launcher = new Launcher(context, options, asked.settings(), prompter);
        this.timeLimit = new TimeLimit(options.timeout());
        this.notifier = new Notifier(context);
    }

    Ending run(String id, SessionRequest request, Transport transport) throws IOException {
        Ending ending;
        try (var signals = new DeferredSignals(prompter);
                var directory = new SupervisedDirectory(context, id, options.overSsh(), Services.PIPES)) {
            Facts facts =
                    Facts.gather(context, options, request, id, options.overSsh() && prompter.hasOneDestination());
            new RememberedSecrets(context.host()).addFrom(facts.session().policy(), prompter);
            new ProjectWarnings(context, facts.session().policy())
                    .about(request.start().path())
                    .forEach(prompter::notice);
            ending = signals.applyTo(carryOut(Planner.plan(options, facts), directory, transport, signals));
        }
        if (pane.isEmpty() && !options.assumeYes() && ending.interrupt() == Ending.Interrupt.NOBODY) {
            learnedHosts(id).ask();
        }
        return ending;
    }

    private Ending carryOut(Launch launch, SupervisedDirectory directory, Transport transport, DeferredSignals signals)
            throws IOException {
        launch.notices().forEach(prompter::notice);
        var services = new Services(launcher, launch, directory, transport, traffic, notifier);

        var runner = new SessionRunner(
                context,
                directory,
                services.transport(),
                timeLimit,
                context.platform().entry().standardStreams(options.confined()),
                prompter,
                ending -> programHasEnded(ending, signals),
                _ -> {});
        int status = 1;
        try {
            if (!services.mayStartSlowly()) {
                services.recorder().beginSnapshot(launch);
            }
            Ending ending = runner.run(launch, services.all(pane));
            status = ending.status();
            return ending;
        } catch (Failure | IOException e) {
            // The caller prints it, after the record has ended.
            messages.begin();
            messages.add(Failure.textOf(e));
            throw e;
        } finally {
            finish(services, status, directory.id());
        }
    }

    private void programHasEnded(Ending ending, DeferredSignals signals) throws IOException {
        signals.begin();
        if (ending.outputStalled() && prompter.hasOneDestination()) {
            prompter.mute();
        }
        if (pane.isPresent()) {
            pane.get().saveScreen(context);
        }
        messages.begin();
        if (timeLimit.wasReached()) {
            prompter.notice("the session was ended, as it reached the time that --timeout gave it");
        }
    }

    /** The record ends first, so that an undo can follow soon. It gains each later message before the user is told of the end. */
    private void finish(Services services, int status, String id) throws IOException {
        learnedHosts(id).list();
        services.events().stopWriting();
        services.recorder().finish(status, messages::all);
        services.commits().finish();
        recordLaterMessages(services.recorder());
        services.events()
                .notifyOfEnd(options.agent().isEmpty() && options.arguments().isEmpty(), timeLimit.wasReached());
        notifier.problem().ifPresent(problem -> prompter.notice("warning: " + problem));
        recordLaterMessages(services.recorder());
    }

    private void recordLaterMessages(Recorder recorder) {
        List<String> all = messages.all();
        if (!all.isEmpty()) {
            recorder.amend(record -> record.withAll(SessionRecord.Field.MESSAGES, all));
        }
    }

    private LearnedHosts learnedHosts(String id) {
        return new LearnedHosts(context, id, traffic.learned(), prompter);
    }

    private void observe(String notice) {
        messages.add(notice);
        if (pane.isPresent()) {
            pane.get().notice(notice);
        }
    }
}
