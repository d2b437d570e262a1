package sandvault.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sandvault.agent.AgentChannel;
import sandvault.config.AgentSummary;
import sandvault.notify.Notifier;
import sandvault.os.Background;
import sandvault.os.Console;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Signals;
import sandvault.session.SessionIds;
import sandvault.session.VaultContext;
import sandvault.tmux.Handover;
import sandvault.tmux.Pane;
import sandvault.tmux.PaneStart;
import sandvault.tmux.Tmux;
import sandvault.tmux.TmuxFolder;
import sandvault.vault.Host;
import sandvault.vault.SessionDirectory;

/**
 * Starts a detachable session. The command that the user typed does all that may ask a question, and then hands the rest to a
 * second sv in a tmux pane, which supervises the session as it would on any terminal.
 */
record DetachedStart(Invocation invocation) {
    /** The first sv has dealt with these. */
    private static final Set<Option> NOT_FOR_THE_PANE = Set.of(
            Option.DETACH,
            Option.REBUILD,
            Option.FIX_PERMISSIONS,
            Option.VAULT,
            Option.PROFILE,
            Option.VERBOSE,
            Option.TASK,
            Option.UPDATE,
            Option.WITH_CHANGES);

    private static final Duration PATIENCE = Duration.ofSeconds(3);

    /** The setting leaves a session alone if any of its streams is redirected, as tmux would swallow that, or if tmux cannot draw on its terminal. */
    boolean isWanted() throws IOException {
        return invocation.line().has(Option.DETACH)
                || (context().settings().supervision().detachable()
                        && !Set.of("", "dumb").contains(context().host().variable("TERM"))
                        && invocation.console().isTerminal()
                        && invocation.console().hasOneDestination());
    }

    int start(Optional<AgentSummary> agent) throws IOException {
        String id = SessionIds.create();
        Tmux tmux = Tmux.of(context(), TmuxFolder.of(context().vault(), id));
        var _ = invocation.launcher(agent).prepare();
        try (PaneStart start = PaneStart.begin(
                tmux,
                agent.map(AgentSummary::name).orElse("shell"),
                List.of(Image.running().bin().resolve("sv").toString(), Command.TMUX_PANE.toString()),
                SessionDirectory.of(context().vault(), id).path().resolve(AgentChannel.PIPE_IN_SESSION_DIRECTORY),
                handover(id))) {
            return invocation.line().has(Option.DETACH)
                    ? leave(start, SessionDirectory.shortId(id))
                    : stay(start, tmux);
        }
    }

    /** {@code sv tmux-pane FOLDER}, the second sv. */
    int supervise() throws IOException {
        try (var pane =
                new Pane(new TmuxFolder(Path.of(invocation.line().onlyWord("only sv itself runs this command."))))) {
            try {
                return superviseIn(pane);
            } catch (Failure | IOException e) {
                pane.failed(Failure.textOf(e));
                throw e;
            }
        }
    }

    private int superviseIn(Pane pane) throws IOException {
        Handover handover = pane.handover();
        var commands = new HostCommands(pane.host(context().host()), context().platform());
        Invocation asked = commands.invocation(
                commands.withAgentsFirst(CommandLine.parse(handover.words(), handover.verbosity())));
        if (!scopeOf(asked.context()).equals(handover.scope())) {
            throw new Failure("the project has changed while the session was starting, so nothing ran. Try again.");
        }
        return asked.launcher(asked.checkedAgent()).runIn(pane).status();
    }

    private int leave(PaneStart start, String shortId) throws IOException {
        Console console = invocation.console();
        try (var _ = Signals.handle(List.of("INT", "TERM"), _ -> start.cancel());
                var _ = console.progress(
                        "session " + shortId + " is starting. `sv attach " + shortId + "` shows its screen",
                        PATIENCE)) {
            start.awaitStart(console);
        }
        console.print(shortId + "\n");
        if (console.isTerminal()) {
            console.notice(
                    "it runs in the background. `sv attach " + shortId + "` shows it, and Ctrl-\\ leaves it again.");
            new Notifier(context())
                    .obstacle()
                    .ifPresent(obstacle -> console.notice("you will get no notifications, as " + obstacle
                            + ". `command` under [notify] in the settings can send them."));
        }
        return 0;
    }

    /** Attaches at once, as the start may ask something, such as a password manager's question. */
    private int stay(PaneStart start, Tmux tmux) throws IOException {
        Background<Boolean> started = Background.start(() -> {
            start.awaitStart((_, _) -> {});
            return true;
        });
        tmux.attach();
        if (!tmux.isRunning()) {
            var _ = started.await();
        }
        return new AttachCommand(invocation).afterLeaving(tmux);
    }

    private Handover handover(String id) {
        var words = new ArrayList<>(
                List.of(Option.VAULT.toString(), context().vault().name().text()));
        if (!invocation.console().isTerminal()) {
            // A script is asked nothing, though the pane is a terminal.
            words.add(Option.YES.toString());
        }
        words.addAll(invocation.line().asWords(NOT_FOR_THE_PANE));
        Host host = context().host();
        return new Handover(
                id, scopeOf(context()), invocation.line().verbosity(), host.workingFolder(), host.variables(), words);
    }

    private static String scopeOf(VaultContext context) {
        return context.vault().scope().project() + " " + context.vault().scope().cloneOf();
    }

    private VaultContext context() {
        return invocation.context();
    }
}
