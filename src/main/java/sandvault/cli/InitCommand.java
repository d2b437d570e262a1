package sandvault.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.os.Console;
import sandvault.os.Disk;
import sandvault.os.Json;
import sandvault.os.Table;
import sandvault.os.Text;
import sandvault.policy.Source;
import sandvault.project.NetworkProposal;
import sandvault.project.ProjectPlan;
import sandvault.project.ProjectPlanner;
import sandvault.session.VaultContext;
import sandvault.vault.FormerShares;
import sandvault.vault.Project;
import sandvault.vault.Share;

/** {@code sv init}. {@link StartCommand} offers its plan too. */
record InitCommand(Invocation invocation) {
    private static final int MAX_NAMED = 12;

    int run() throws IOException {
        VaultContext context = invocation.context();
        boolean isNamed = !invocation.line().allWords().isEmpty();
        Path folder = isNamed
                ? context.vault()
                        .resolveOutside(
                                context.host().resolve(invocation.line().onlyWord("`sv init` takes one folder.")))
                : ProjectPlanner.usualFolder(context);
        ProjectPlan plan = plan(folder);
        show(plan);
        if (!invocation.line().has(Option.YES)) {
            confirm();
        }
        carryOut(plan);
        if (invocation.line().has(Option.TRUST)) {
            new FormerShares(context.host()).forget(folder);
        }
        invocation.console().notice(Text.oneLine(folder) + " is a project. Start an agent there, as with `sv claude`.");
        return 0;
    }

    ProjectPlan plan(Path folder) throws IOException {
        Console console = invocation.console();
        try (var _ = console.progress("examining " + folder, Duration.ofSeconds(1))) {
            return new ProjectPlanner(invocation.context(), Invocation.SETTINGS, (_, _) -> {})
                    .plan(folder, networkWish());
        }
    }

    /** The options of a launch that offers the plan are for that one session. */
    private NetworkProposal.Wish networkWish() throws IOException {
        if (Grammar.command(invocation.line()) != Command.INIT) {
            return NetworkProposal.Wish.NONE;
        }
        CommandLine typed = invocation.typedLine();
        return new NetworkProposal.Wish(
                typed.has(Option.OPEN),
                new TypedOptions(typed).entries(typed.values(Option.ALLOW), Option.ALLOW.toString()));
    }

    void carryOut(ProjectPlan plan) throws IOException {
        plan.carryOut(invocation.setup());
        Optional<Share> replaced = plan.earlier()
                .filter(old -> old.isProject()
                        && !old.id().equals(plan.shares().getFirst().id()));
        if (replaced.isPresent()) {
            new ProjectCommits(
                            invocation, new Project(invocation.context().vault().name(), replaced.get(), plan.folder()))
                    .cleanUp();
        }
    }

    void show(ProjectPlan plan) throws IOException {
        boolean builds = invocation.context().reasonToBuild().isPresent();
        invocation.report(() -> table(plan, builds), () -> object(plan));
        plan.warnings().forEach(warning -> invocation.console().notice("warning: " + Text.oneLine(warning)));
    }

    void confirm() throws IOException {
        invocation.requireConsent("Set that up?", "nothing was changed");
    }

    private String table(ProjectPlan plan, boolean builds) {
        Path folder = plan.folder();
        var table = new Table(
                "project",
                Text.oneLine(folder)
                        + plan.movedFrom()
                                .map(old -> ", moved from " + Text.oneLine(old))
                                .orElse(""));
        table.add(
                "vault",
                invocation.context().vault().name()
                        + (builds ? " (a separate account, which sv now creates or upgrades)" : ""));
        table.add("writes", "the project and the sandbox's own home. Each session can be undone");
        List<Path> readOnly = plan.readOnly();
        if (!readOnly.isEmpty()) {
            table.add("read-only", names(readOnly, folder));
        }
        if (!plan.policy().privateGit().isEmpty()) {
            table.add("git", "the agent commits in a private git directory, and only its commits reach yours");
        }
        List<Path> hidden = plan.policy().pathsFrom(Source.SECRET);
        table.add("hidden", hidden.isEmpty() ? "no secrets were found" : names(hidden, folder));
        table.add("network", plan.network().description());
        plan.toolchains()
                .forEach((title, paths) -> table.add("toolchain", title + ", read-only: " + names(paths, folder)));
        if (plan.earlier().filter(share -> !share.isProject()).isPresent()) {
            table.add("share", "it is withdrawn, so other sessions no longer see the folder");
        }
        if (plan.sessionsToEnd() > 0) {
            table.add("ends", Text.count(plan.sessionsToEnd(), "running session"));
        }
        return table.toString();
    }

    private Object object(ProjectPlan plan) {
        var toolchains = new ArrayList<Object>();
        plan.toolchains().forEach((title, paths) -> toolchains.add(Json.object("name", title, "paths", texts(paths))));
        return Json.object(
                "path",
                plan.folder().toString(),
                "vault",
                invocation.context().vault().name().text(),
                "read_only",
                texts(plan.readOnly()),
                "hidden",
                texts(plan.policy().pathsFrom(Source.SECRET)),
                "toolchains",
                toolchains,
                "network",
                plan.network().mode().toString(),
                "allow",
                plan.network().allowed().hosts(),
                "warnings",
                plan.warnings());
    }

    private static List<String> texts(List<Path> paths) {
        return paths.stream().map(Path::toString).toList();
    }

    private String names(List<Path> paths, Path project) {
        Path home = Disk.real(invocation.context().host().home());
        return Text.some(
                paths.stream()
                        .map(path -> path.startsWith(project)
                                ? project.relativize(path).toString()
                                : path.startsWith(home) ? "~/" + home.relativize(path) : path.toString())
                        .toList(),
                MAX_NAMED);
    }
}
