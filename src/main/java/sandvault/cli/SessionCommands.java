package sandvault.cli;

import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import sandvault.config.AgentSummary;
import sandvault.guest.NestedLaunch;
import sandvault.guest.SessionContext;
import sandvault.os.Console;
import sandvault.os.Failure;
import sandvault.plan.SessionVariables;
import sandvault.platform.Platform;
import sandvault.session.VaultContext;
import sandvault.vault.Host;

/** Carries out a command inside a session. A command that is not named here needs the host. */
record SessionCommands(Host host, Platform platform) implements Commands {
    private static final Set<Command> POSSIBLE = Set.of(
            Command.AGENT,
            Command.SHELL,
            Command.AGENTS,
            Command.POLICY,
            Command.WHY,
            Command.BUILD,
            Command.COMPLETION);

    @Override
    public VaultContext context(CommandLine line) {
        VaultContext context = SessionContext.of(platform, host);
        Optional<VaultChoice> other = line.vault(host)
                .filter(choice -> !choice.vault().equals(context.vault().name()));
        if (other.isPresent()) {
            throw new Failure("a session cannot enter another vault (" + other.get() + "). Run this on the host.");
        }
        return context;
    }

    @Override
    public VaultContext withSettings(VaultContext context) throws IOException {
        return SessionContext.withSettings(context);
    }

    @Override
    public int run(CommandLine line) throws IOException {
        Command command = Grammar.command(line);
        VaultContext context = withSettings(context(line));
        boolean listsVaults = VaultsCommand.isCalledAsProfiles(line, context.agents());
        if (!POSSIBLE.contains(command) || listsVaults) {
            throw new Failure("a session cannot run `sv " + (listsVaults ? Command.VAULTS : command)
                    + "`. Run this on the host.");
        }
        if (new TypedOptions(line).changesNetwork()) {
            throw new Failure("a session cannot change its network. Give such options on the host.");
        }
        if (Option.FOR_TASKS.stream().anyMatch(line::has)) {
            throw new Failure("a session cannot start a task. Run this on the host, or use `git worktree add`.");
        }
        if (line.has(Option.DETACH) || line.has(Option.TIMEOUT)) {
            throw new Failure("a session within a session has no supervisor. Give "
                    + (line.has(Option.DETACH) ? Option.DETACH : Option.TIMEOUT) + " on the host.");
        }
        if (line.has(Option.WITH)) {
            throw new Failure("a session cannot add folders to itself. Give " + Option.WITH + " on the host.");
        }
        if (line.has(host.variable(SessionVariables.CONTAINERS).isEmpty() ? Option.CONTAINERS : Option.NO_CONTAINERS)) {
            throw new Failure("a session cannot turn containers on or off. Give such options on the host.");
        }
        var invocation =
                new Invocation(line, new TypedOptions(line).passingVariables(context), new Console(line.verbosity()));
        Optional<AgentSummary> agent = invocation.checkedAgent();
        return switch (command) {
            case POLICY -> new PolicyCommand(invocation, new SessionViewpoint(context)).run();
            case WHY -> new WhyCommand(invocation, new SessionViewpoint(context)).run();
            case COMPLETION -> new CompletionCommand(invocation).run();
            default -> runWithoutBuilding(command, invocation, agent);
        };
    }

    /** On the host these would first make the installation fit. */
    private static int runWithoutBuilding(Command command, Invocation invocation, Optional<AgentSummary> agent)
            throws IOException {
        if (invocation.line().has(Option.REBUILD)) {
            throw new Failure("a session cannot rebuild its sandbox. Run this on the host.");
        }
        switch (command) {
            case AGENTS -> new AgentsCommand(invocation).runInSession();
            case BUILD -> invocation.console().step(BuildCommand.READY);
            default ->
                new NestedLaunch(invocation.context(), invocation.launchOptions(agent), invocation.console())
                        .leavePlan();
        }
        return 0;
    }
}
