package sandvault.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sandvault.config.AgentSummary;
import sandvault.container.Ownership;
import sandvault.git.CloneScope;
import sandvault.os.Console;
import sandvault.os.Image;
import sandvault.platform.Platform;
import sandvault.project.Additions;
import sandvault.session.VaultContext;
import sandvault.snapshot.SessionSnapshotter;
import sandvault.vault.Host;
import sandvault.vault.Project;
import sandvault.vault.VaultName;

/** Carries out a command on the host. */
record HostCommands(Host host, Platform platform) implements Commands {
    /** Before these, sv finishes the work on containers' files that a killed sv has left. */
    private static final Set<Command> READ_WORKING_FILES = Set.of(
            Command.AGENT,
            Command.CLONE,
            Command.CONTAINERS,
            Command.DIFF,
            Command.INIT,
            Command.PULL,
            Command.SHARE,
            Command.SHELL,
            Command.TASKS,
            Command.UNDO);

    @Override
    public VaultContext context(CommandLine line) throws IOException {
        Optional<VaultChoice> choice = line.vault(host);
        VaultContext context = VaultContext.of(
                platform, host, Image.running(), choice.map(VaultChoice::vault).orElse(VaultName.DEFAULT));
        Project project = new FolderChoice(line, context).project().orElse(null);
        if (project == null) {
            Optional<Path> folder = Grammar.command(line).has(Declaration.Trait.WORKS_IN_PROJECT)
                    ? new FolderChoice(line, context).amongClones()
                    : Optional.empty();
            return folder.isEmpty() ? context : new CloneScope(context).startingIn(folder.get());
        }
        if (!project.vault().equals(context.vault().name())) {
            if (choice.isPresent()) {
                return context.with(context.vault().named());
            }
            context = VaultContext.of(platform, host, Image.running(), project.vault());
        }
        return Grammar.command(line).has(Declaration.Trait.WORKS_IN_PROJECT) && project.isInPlace()
                ? context.in(Optional.of(project.path()), List.of())
                : context;
    }

    @Override
    public VaultContext withSettings(VaultContext context) throws IOException {
        return Invocation.SETTINGS.load(context);
    }

    @Override
    public int run(CommandLine line) throws IOException {
        Command command = Grammar.command(line);
        if ((command == Command.AGENT && !line.has(Option.NO_SNAPSHOT))
                || line.has(Option.SNAPSHOT)
                || command == Command.UNDO
                || command == Command.INIT) {
            SessionSnapshotter.warmUp();
        }
        // This comes first, as a project counts as replaced while a container's user owns its top folder.
        if (READ_WORKING_FILES.contains(command) && Ownership.isPending(host)) {
            new Ownership(context(line), new Console(line.verbosity())).restore();
        }
        Invocation invocation = invocation(line);
        if (line.vaults().isEmpty()) {
            invocation.context().warnOfIgnoredVariable(invocation.console());
        }
        return run(invocation);
    }

    Invocation invocation(CommandLine line) throws IOException {
        return invocation(line, context(line));
    }

    /** The context is yet to get its settings. */
    Invocation invocation(CommandLine line, VaultContext context) throws IOException {
        var console = new Console(line.verbosity());
        if (Grammar.command(line).has(Declaration.Trait.IGNORES_SETTINGS)) {
            return new Invocation(line, context, console);
        }
        VaultContext configured = withSettings(context);
        return VaultsCommand.isCalledAsProfiles(line, configured.agents())
                ? invocation(line.withWords(List.of(Command.VAULTS.toString())), context)
                : new Invocation(line, withOptions(line, configured), console);
    }

    /** Lays the options of a session over the settings. */
    private static VaultContext withOptions(CommandLine line, VaultContext configured) throws IOException {
        var options = new TypedOptions(line);
        VaultContext context = options.passingVariables(options.network().over(configured));
        return Grammar.command(line).options().contains(Option.WITH)
                ? new Additions(context).with(line.values(Option.WITH), Option.WITH.toString())
                : context;
    }

    static int run(Invocation invocation) throws IOException {
        Optional<AgentSummary> agent = invocation.checkedAgent();
        if (Set.of(Command.POLICY, Command.WHY, Command.VERIFY).contains(Grammar.command(invocation.line()))) {
            new FolderChoice(invocation.line(), invocation.context()).refuseMovedProject();
        }
        return switch (Grammar.command(invocation.line())) {
            case AGENT, SHELL -> new StartCommand(invocation, agent).run();
            case AGENTS -> new AgentsCommand(invocation).runOnHost();
            case CP -> new CopyCommand(invocation).run();
            case INIT -> new InitCommand(invocation).run();
            case PROJECTS -> new ProjectsCommand(invocation).run();
            case SHARE -> new ShareCommand(invocation).share();
            case UNSHARE -> new ShareCommand(invocation).unshare();
            case CLONE -> new CloneCommand(invocation).run();
            case PULL -> new PullCommand(invocation).run();
            case TASKS -> new TasksCommand(invocation).run();
            case GIT_SERVE -> new PullCommand(invocation).serve();
            case PS -> new PsCommand(invocation).run();
            case ATTACH -> new AttachCommand(invocation).run();
            case TMUX_PANE -> new DetachedStart(invocation).supervise();
            case ALLOW -> new AllowCommand(invocation).run();
            case KILL -> new KillCommand(invocation).run();
            case LOG -> new LogCommand(invocation).run();
            case DIFF -> new DiffCommand(invocation).run();
            case UNDO -> new UndoCommand(invocation).run();
            case POLICY -> new PolicyCommand(invocation, new HostViewpoint(invocation)).run();
            case WHY -> new WhyCommand(invocation, new HostViewpoint(invocation)).run();
            case VERIFY -> new VerifyCommand(invocation).run();
            case KEY -> new KeyCommand(invocation).run();
            case BUILD -> new BuildCommand(invocation).run();
            case DOCTOR -> new DoctorCommand(invocation).run();
            case CONTAINERS -> new ContainersCommand(invocation).run();
            case VAULTS -> new VaultsCommand(invocation).run();
            case COMPLETION -> new CompletionCommand(invocation).run();
            case AGENTSVIEW -> new AgentsviewCommand(invocation).run();
            case UNINSTALL -> new UninstallCommand(invocation).run();
        };
    }
}
