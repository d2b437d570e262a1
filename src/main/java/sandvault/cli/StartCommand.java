package sandvault.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import sandvault.config.AgentSummary;
import sandvault.git.Tasks;
import sandvault.os.Failure;
import sandvault.os.Signals;
import sandvault.os.Text;
import sandvault.project.ProjectPlan;
import sandvault.project.ProjectPlanner;
import sandvault.project.StartChoices;
import sandvault.project.StartChoices.Choice;
import sandvault.session.Ending;
import sandvault.session.VaultContext;
import sandvault.vault.Project;

/**
 * Starts an agent or a shell. Before that it sees to a project that has moved, and offers an agent's user the ways to bring in a
 * repository that the sandbox cannot see.
 */
record StartCommand(Invocation invocation, Optional<AgentSummary> agent) {
    int run() throws IOException {
        // A mistyped time must not cost a clone or a question first.
        var _ = new TypedOptions(invocation.line()).timeout();
        Optional<Project> project = new FolderChoice(invocation.line(), context()).project();
        if (project.isPresent() && !project.get().isInPlace()) {
            return afterMove(project.get());
        }
        if (Option.FOR_TASKS.stream().anyMatch(invocation.line()::has)) {
            return inTask();
        }
        if (project.isPresent()) {
            return launch();
        }
        Optional<Path> inClone = new FolderChoice(invocation.line(), context()).amongClones();
        if (inClone.isPresent()
                && (agent.isPresent() || invocation.console().isTerminal())
                && !invocation.line().has(Option.REBUILD)) {
            new Tasks(context(), invocation.console()).sayIfBehind(inClone.get(), invocation.setup()::ensure);
        }
        Optional<Path> repository = mayOffer() ? hiddenRepository() : Optional.empty();
        return repository.isPresent() ? offer(repository.get()) : launch();
    }

    int launch() throws IOException {
        Optional<Path> project = context().vault().scope().project();
        if (project.isPresent()
                && context().vault().scope().cloneOf().isEmpty()
                && context().vault().shares().stream()
                        .noneMatch(share -> share.path().equals(project.get()))) {
            context().warnOfShares(invocation.console());
            throw new Failure("no session can start in " + project.get() + ". `"
                    + context().vault().command("doctor") + "` gives the remedy.");
        }
        var detached = new DetachedStart(invocation);
        if (detached.isWanted()) {
            return detached.start(agent);
        }
        Ending ending = invocation.launcher(agent).run();
        if (ending.interrupt() != Ending.Interrupt.NOBODY) {
            Signals.dieOfInterrupt(ending.interrupt() == Ending.Interrupt.THE_CALLERS_JOB);
        }
        return ending.status();
    }

    private int inTask() throws IOException {
        CommandLine line = invocation.line();
        if (!line.has(Option.TASK)) {
            throw new Failure((line.has(Option.UPDATE) ? Option.UPDATE : Option.WITH_CHANGES) + " needs " + Option.TASK
                    + " NAME, or `sv clone`.");
        }
        return CloneCommand.cloneAndStart(line.operands().stream().findFirst().orElse("."), line, invocation);
    }

    private int afterMove(Project project) throws IOException {
        if (!mayAsk() || !project.vault().equals(context().vault().name())) {
            throw new Failure(project.change() + ", so nothing ran. " + project.remedy());
        }
        invocation.console().notice(project.change());
        var init = new InitCommand(invocation);
        ProjectPlan plan = init.plan(project.place());
        init.show(plan);
        init.confirm();
        return inNewProject(plan);
    }

    private boolean mayOffer() {
        return agent.isPresent() && invocation.line().operands().isEmpty() && invocation.isConfined() && mayAsk();
    }

    private boolean mayAsk() {
        return !invocation.line().has(Option.YES)
                && !invocation.line().has(Option.NO_BUILD)
                && invocation.console().isTerminal();
    }

    private Optional<Path> hiddenRepository() throws IOException {
        Path here = context().host().workingFolder();
        if (context().vault().holds(here) || context().vault().belongsToAnother(here)) {
            return Optional.empty();
        }
        Optional<Path> repository =
                ProjectPlanner.repositoryAround(here, context().host());
        return repository.isEmpty() || context().policy(true).shows(here) ? Optional.empty() : repository;
    }

    private int offer(Path repository) throws IOException {
        var choices = new StartChoices(context().host());
        Optional<Choice> remembered = choices.of(repository);
        if (remembered.isPresent()) {
            invocation
                    .console()
                    .notice("you chose " + (remembered.get() == Choice.CLONE ? "a clone" : "the workspace")
                            + " for this repository. `sv init` makes it a project, and `sv unshare "
                            + Text.shellWord(repository.toString()) + "` forgets the choice.");
            return start(remembered.get());
        }
        var init = new InitCommand(invocation);
        Optional<ProjectPlan> plan = Optional.empty();
        invocation.console().notice("the sandbox cannot see " + repository + " yet.");
        try {
            plan = Optional.of(init.plan(repository));
            init.show(plan.get());
        } catch (Failure failure) {
            invocation.console().notice(failure.text());
        }
        String answer = plan.isPresent()
                ? invocation
                        .console()
                        .choose(
                                "Work in this project, in a clone of it, or in the sandbox's own workspace?",
                                List.of("project", "clone", "workspace"))
                : invocation
                        .console()
                        .choose(
                                "Work in a clone of it, or in the sandbox's own workspace?",
                                List.of("clone", "workspace"));
        if (answer.equals("project")) {
            return inNewProject(plan.orElseThrow());
        }
        Choice choice = Choice.valueOf(answer.toUpperCase(Locale.ROOT));
        choices.remember(repository, choice);
        return start(choice);
    }

    private int start(Choice choice) throws IOException {
        if (choice == Choice.WORKSPACE) {
            return launch();
        }
        invocation.setup().ensure();
        var built = new Invocation(invocation.line().withoutRebuild(), context(), invocation.console());
        return CloneCommand.cloneAndStart(".", built.line(), built);
    }

    private int inNewProject(ProjectPlan plan) throws IOException {
        new InitCommand(invocation).carryOut(plan);
        Invocation again = new HostCommands(context().host(), context().platform())
                .invocation(invocation.line().withoutRebuild());
        return new StartCommand(again, again.checkedAgent()).run();
    }

    private VaultContext context() {
        return invocation.context();
    }
}
