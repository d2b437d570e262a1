package sandvault.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import sandvault.config.Agent;
import sandvault.config.Presets;
import sandvault.git.Tasks;
import sandvault.history.History;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.session.SessionRecord;

/** {@code sv completion SHELL} prints a script, and that script asks {@code sv completion words -- WORD...}. */
record CompletionCommand(Invocation invocation) {
    private static final int MAX_SESSIONS = 20;
    private static final Map<String, String> SCRIPTS = Map.of(
            "bash", "bash-completion/completions/sandvault",
            "zsh", "zsh/site-functions/_sandvault",
            "fish", "fish/vendor_completions.d/sandvault.fish");

    int run() throws IOException {
        String shell = invocation.line().operands().stream().findFirst().orElse("");
        List<String> typed = invocation.line().arguments();
        if (shell.equals("words") && !typed.isEmpty()) {
            List<String> found = candidates(typed.subList(0, typed.size() - 1), typed.getLast()).stream()
                    .filter(word -> word.startsWith(typed.getLast()))
                    .toList();
            found.forEach(word -> invocation.console().print(word + "\n"));
            return found.isEmpty() ? 1 : 0;
        }
        String script = SCRIPTS.get(shell);
        if (script == null || !typed.isEmpty()) {
            throw new Failure("use `sv completion bash`, `zsh` or `fish`.");
        }
        invocation
                .console()
                .print(Files.readString(Image.running().root().resolve("share").resolve(script)));
        return 0;
    }

    private List<String> candidates(List<String> before, String current) throws IOException {
        Optional<Option> open = before.reversed().stream()
                .findFirst()
                .flatMap(Option::named)
                .filter(option -> option.valueLabel().isPresent());
        if (open.isPresent()) {
            return values(open.get());
        }
        CommandLine line = CommandLine.parse(before, 0);
        if (before.contains("--")) {
            return Grammar.command(line) == Command.CLONE ? candidates(line.arguments(), current) : List.of();
        }
        Optional<Command> command = line.words().isEmpty() ? Optional.empty() : Optional.of(Grammar.command(line));
        if (current.startsWith("-")) {
            return command
                    .map(Command::options)
                    .orElse(Stream.of(Option.values())
                            .filter(option ->
                                    option.isGeneral() || option == Option.VERSION || option == Option.ENDPOINT)
                            .toList())
                    .stream()
                    .map(Option::toString)
                    .toList();
        }
        if (command.isEmpty() || line.words().equals(List.of("help"))) {
            return Command.firstWords(invocation.context().agents());
        }
        if (line.words().equals(List.of(VaultsCommand.PROFILES))
                && VaultsCommand.isCalledAsProfiles(line, invocation.context().agents())) {
            return List.of("list");
        }
        Declaration.Operands operands = command.get().declaration.operands();
        return line.operands().isEmpty() && !operands.firstWords().isEmpty()
                ? operands.firstWords()
                : names(operands.names());
    }

    private List<String> names(Declaration.Names kind) throws IOException {
        return switch (kind) {
            case FILES -> List.of();
            case AGENTS -> agents();
            case API_KEYS -> List.of("anthropic", "openai", "gemini", "claude", "codex", "copilot", "github");
            case PRESETS -> new Presets(Image.running()).names();
            case TASKS -> tasks();
            case SESSIONS -> sessions((_, _) -> true);
            case RUNNING_SESSIONS -> sessions((history, record) -> history.state(record) == History.State.RUNNING);
            case UNDOABLE_SESSIONS ->
                sessions((history, record) -> history.undoable().contains(record.id()));
        };
    }

    private List<String> values(Option option) throws IOException {
        return switch (option) {
            case VAULT, PROFILE ->
                invocation.context().vaults().all().stream()
                        .map(vault -> vault.name().text())
                        .toList();
            case TASK -> tasks();
            case SESSION -> names(Declaration.Names.SESSIONS);
            case PLATFORM -> List.of("linux", "macos");
            case ALLOW -> new Presets(Image.running()).names();
            default -> List.of();
        };
    }

    private List<String> tasks() throws IOException {
        return new Tasks(invocation.context(), (_, _) -> {}).names();
    }

    private List<String> agents() throws IOException {
        return invocation.context().agents().all().stream().map(Agent::name).toList();
    }

    private List<String> sessions(BiPredicate<History, SessionRecord> test) throws IOException {
        History history = invocation.history();
        return history.records().stream()
                .filter(record -> test.test(history, record))
                .limit(MAX_SESSIONS)
                .map(SessionRecord::shortId)
                .toList();
    }
}
