package sandvault.cli;

import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import sandvault.config.AgentSummary;
import sandvault.git.Tasks;
import sandvault.history.History;
import sandvault.history.SessionChoice;
import sandvault.launch.LaunchOptions;
import sandvault.launch.Launcher;
import sandvault.os.Console;
import sandvault.os.Failure;
import sandvault.os.Json;
import sandvault.os.Text;
import sandvault.session.SessionRecord;
import sandvault.session.VaultContext;
import sandvault.setup.SettingsLoader;
import sandvault.setup.Setup;
import sandvault.vault.Host;

/** One call of {@code sv}: what was typed, where, and who listens. It turns options into the values that lower packages take. */
record Invocation(CommandLine line, VaultContext context, Console console) {
    static final SettingsLoader SETTINGS = new SettingsLoader(Command.reservedWords());

    boolean isConfined() {
        return !line.has(Option.NO_SANDBOX);
    }

    /** Prints a result in the form that was asked for. */
    void report(Supplier<String> text, Supplier<Object> json) {
        console.print(line.has(Option.JSON) ? Json.document(json.get()) : Text.printable(text.get()));
    }

    /** The command line without the options of SANDVAULT_ARGS, which are meant for sessions and must not be stored. */
    CommandLine typedLine() {
        return line.without(CommandLine.parse(ShellSplitter.split(context.host().variable(Host.ARGUMENTS)), 0));
    }

    Setup setup() {
        return new Setup(context, new TypedOptions(line).setup(context), console);
    }

    LaunchOptions launchOptions(Optional<AgentSummary> agent) throws IOException {
        return new TypedOptions(line).launch(agent, context);
    }

    Launcher launcher(Optional<AgentSummary> agent) throws IOException {
        return new Launcher(context, launchOptions(agent), SETTINGS, console);
    }

    History history() throws IOException {
        // An id is unique, so the commands that sv prints with one work whatever the environment names.
        return new History(
                context,
                line.vault(context.host())
                        .filter(choice -> choice.typed() || line.operands().isEmpty())
                        .map(VaultChoice::name));
    }

    /** The same call, with the folders and settings that a session has in that context. */
    Invocation in(VaultContext other) throws IOException {
        return new HostCommands(other.host(), other.platform()).invocation(line, other);
    }

    Tasks.Sessions runningSessions() {
        return folder -> {
            var history = new History(context, Optional.empty());
            return history.records().stream()
                    .filter(record -> history.state(record) == History.State.RUNNING
                            && record.path(SessionRecord.Field.FOLDER)
                                    .filter(start -> start.startsWith(folder))
                                    .isPresent())
                    .map(SessionRecord::runningId)
                    .distinct()
                    .toList();
        };
    }

    SessionChoice sessionChoice(History history) {
        return new SessionChoice(context, history, line.operands().stream().findFirst(), console);
    }

    /** Refuses words that do not go together, and returns the agent that the first word names. */
    Optional<AgentSummary> checkedAgent() throws IOException {
        Command command = Grammar.command(line);
        Optional<AgentSummary> agent =
                command == Command.AGENT ? context.agents().summary(line.words().getFirst()) : Optional.empty();
        if (command == Command.AGENT && agent.isEmpty()) {
            throw new Failure(Grammar.unknownCommand(line.words().getFirst(), context.agents()) + " See `sv --help`.");
        }
        Grammar.check(line, command);
        return agent;
    }

    AgentSummary agentNamed(String word) throws IOException {
        return AgentSummary.of(context.agents().require(word));
    }

    /**
     * Asks the question, and refuses if the user declines or has no terminal. The caller looks at --yes.
     *
     * @param outcome how the refusal begins, as in "nothing was changed"
     */
    void requireConsent(String question, String outcome) throws IOException {
        if (!console.readsTerminal()) {
            throw new Failure(outcome + ". Run this in a terminal, or with --yes.");
        }
        if (!console.confirm(question)) {
            throw new Failure(outcome);
        }
    }
}
