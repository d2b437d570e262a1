package sandvault.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sandvault.git.Cloner;
import sandvault.os.Console;
import sandvault.os.Failure;
import sandvault.os.Text;
import sandvault.session.VaultContext;
import sandvault.vault.Project;
import sandvault.vault.Vault;

/** {@code sv clone SOURCE [-- SV_ARGS]}: readies the clone, and runs {@code sv SV_ARGS} in it. */
record CloneCommand(Invocation invocation) {
    int run() throws IOException {
        CommandLine line = invocation.line();
        if (line.operands().isEmpty() || line.operands().getFirst().isEmpty()) {
            throw new Failure(
                    "a repository is missing.\n" + Usage.of(Command.CLONE).strip());
        }
        Invocation session = session();
        CommandLine next = session.line();
        Command command = Grammar.command(next);
        if (!command.has(Declaration.Trait.STARTS_SESSION)) {
            throw new Failure(
                    "what follows `--` has to start an agent or a shell, which `sv " + command + "` does not.");
        }
        if (!next.operands().isEmpty()) {
            throw new Failure("the session starts in the clone, so there is no use for "
                    + next.operands().getFirst() + ". A program's arguments follow a second `--`.");
        }
        var _ = session.checkedAgent();
        Vault vault = session.context().vault();
        if (vault.name().isDefault() && !Files.isDirectory(vault.workspace())) {
            throw new Failure(
                    "there is no workspace at " + vault.workspace() + ". Run `" + vault.command("build") + "`.");
        }
        var options = new HashMap<>(line.options());
        options.putAll(next.options());
        return cloneAndStart(
                line.operands().getFirst(),
                new CommandLine(line.words(), options, line.verbosity(), line.arguments(), line.vaults()),
                session);
    }

    /**
     * Readies the clone that the line's options ask for, and starts the session in it. If the session's invocation is that of a
     * project, the clone is that project's.
     */
    static int cloneAndStart(String source, CommandLine options, Invocation session) throws IOException {
        Console console = session.console();
        var request = new Cloner.Request(
                source,
                options.value(Option.TASK).map(Cloner::checkedTask).orElse(""),
                key(options),
                options.has(Option.WITH_CHANGES),
                options.has(Option.UPDATE),
                console.isTerminal() || console.verbosity() > 0);
        Optional<Path> project = session.context().vault().scope().projectOfSettings();
        // A URL that is typed in a project reads like a path in it, and must not get its settings.
        boolean isOfProject = project.isPresent()
                && Files.isDirectory(session.context().host().workingFolder().resolve(source));
        VaultContext context = session.context().in(Optional.empty(), List.of());
        var cloner = new Cloner(request, context, console);
        session.setup().ensure();
        Cloner.Result result = cloner.run(session.runningSessions());
        result.publicKey().ifPresent(key -> console.print(Text.printable(key) + "\n"));
        CommandLine line = session.line().withoutRebuild();
        var inClone = new Invocation(
                line.withWords(List.of(line.words().getFirst(), result.start().toString())), context, console);
        if (project.isPresent()) {
            inClone = inClone.in(isOfProject ? context.inClone(result.folder(), project.get()) : context);
        }
        return new StartCommand(inClone, inClone.checkedAgent()).launch();
    }

    /** The words after {@code --} may name the vault. Otherwise it is this command's, which a project may have chosen. */
    private Invocation session() throws IOException {
        VaultContext own = invocation.context();
        var commands = new HostCommands(own.host(), own.platform());
        CommandLine next = commands.withAgentsFirst(next(invocation.line()));
        VaultContext context = next.vault(own.host()).isEmpty() ? own : commands.context(next);
        Optional<Path> project = new FolderChoice(invocation.line(), own)
                .project()
                .filter(found -> found.vault().equals(context.vault().name()))
                .map(Project::path);
        return commands.invocation(next, context.in(project, List.of()));
    }

    /** The call that follows, with the options of this one that are not about cloning. */
    private static CommandLine next(CommandLine line) {
        CommandLine given = CommandLine.parse(line.arguments(), line.verbosity());
        if (given.has(Option.ENDPOINT) || given.has(Option.HELP) || given.has(Option.VERSION)) {
            throw new Failure("a program's own --help and --version follow a second `--`.");
        }
        var options = new HashMap<>(line.options());
        options.keySet().removeIf(option -> !option.isGeneral());
        if (given.has(Option.CONTAINERS) || given.has(Option.NO_CONTAINERS)) {
            options.keySet().removeAll(Set.of(Option.CONTAINERS, Option.NO_CONTAINERS));
        }
        given.options().forEach((option, values) -> options.merge(option, values, CommandLine::joined));
        return new CommandLine(
                given.words().isEmpty() ? List.of("shell") : given.words(),
                options,
                given.verbosity(),
                given.arguments(),
                CommandLine.joined(line.vaults(), given.vaults()));
    }

    private static Cloner.DeployKeyAccess key(CommandLine line) {
        if (line.has(Option.ALLOW_WRITE)) {
            return Cloner.DeployKeyAccess.WRITE;
        }
        return line.has(Option.DEPLOY_KEY) ? Cloner.DeployKeyAccess.READ : Cloner.DeployKeyAccess.NONE;
    }
}
