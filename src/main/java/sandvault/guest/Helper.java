package sandvault.guest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import sandvault.agent.AgentAnnouncement;
import sandvault.agent.AgentInstaller;
import sandvault.agent.AgentStart;
import sandvault.agent.AgentStatus;
import sandvault.agent.CachedPlan;
import sandvault.agent.FirstRun;
import sandvault.agent.ImportReceiver;
import sandvault.agent.Launchers;
import sandvault.agent.Logins;
import sandvault.agentsview.Export;
import sandvault.config.Agent;
import sandvault.config.Settings;
import sandvault.git.Changes;
import sandvault.git.PrivateGitSessions;
import sandvault.home.Dotfiles;
import sandvault.home.HostFiles;
import sandvault.os.Console;
import sandvault.os.EntryPoint;
import sandvault.os.Failure;
import sandvault.plan.PlanFormat;
import sandvault.plan.SessionVariables;
import sandvault.platform.detect.Platforms;
import sandvault.session.VaultContext;
import sandvault.vault.Host;
import sandvault.verify.Attempt;
import sandvault.verify.PathProbeResult;

/** The entry point of guest/helper, which runs confined. Its words are no interface for users. */
public final class Helper {
    private Helper() {}

    public static void main(String[] arguments) {
        EntryPoint.exitAfter(() -> {
            Host host = Host.current();
            List<String> words = List.of(arguments);
            // There the account is called root.
            boolean probesInContainer = words.getFirst().equals("probe")
                    && !host.variable(SessionVariables.CONTAINERS).isEmpty();
            if (!host.isInsideSession() && !probesInContainer) {
                throw new Failure("an agent's launcher works only inside a session, with that session's variables.");
            }
            var console = new Console(Console.verbosityOf(host.variable("SV_VERBOSE")));
            VaultContext context = SessionContext.of(Platforms.current(), host);
            // An announcement needs no settings, and an agent is waiting for it.
            run(words, words.getFirst().equals("announce") ? context : SessionContext.withSettings(context), console);
            return 0;
        });
    }

    public static void run(List<String> words, VaultContext context, Console console) throws IOException {
        switch (words.getFirst()) {
            case "plan-launch" ->
                planLaunch(
                        Path.of(words.get(1)),
                        words.get(2),
                        words.get(3),
                        words.subList(4, words.size()),
                        context,
                        console);
            case "announce" -> new AgentAnnouncement(words.get(1), words.get(2)).send(context.host(), console);
            case "has" ->
                console.print("" + AgentStatus.isInstalled(context.agents().require(words.get(1)), context));
            case "install" ->
                new AgentInstaller(context.agents().require(words.get(1)), context, console).installIfMissing();
            case "list" ->
                console.print(AgentList.text(
                        context.agents().all(), context, words.get(1).equals("json")));
            case "update" -> {
                Agent agent = context.agents().require(words.get(2));
                new AgentInstaller(agent, context, console)
                        .update(words.stream().skip(3).findFirst());
                console.print(
                        AgentList.text(List.of(agent), context, words.get(1).equals("json")));
            }
            case "import" ->
                ImportReceiver.receive(System.in, context.agents().require(words.get(1)), context.vault(), console);
            case "cp" -> HostFiles.receive(System.in, context.vault()).forEach(file -> console.print(file + "\0"));
            case "unpack" -> Changes.unpack(System.in, Path.of(words.get(1)));
            case "pack" -> Changes.pack(Path.of(words.get(1)), words.subList(2, words.size()), System.out);
            case PrivateGitSessions.OFFER, PrivateGitSessions.FOLLOW ->
                console.print(new PrivateGitSessions(context, console).answer(words.getFirst(), System.in));
            case "transcripts" -> Export.send(System.in, System.out, context, console);
            case "probe" ->
                console.print(Attempt.answer(
                        words.subList(1, words.size()),
                        context.host(),
                        context.platform().confinement().namespaces()));
            case "look" ->
                console.print(PathProbeResult.of(Path.of(words.get(1))).text());
            case "logins" ->
                Logins.among(words.subList(1, words.size()), context.vault().home())
                        .forEach(entry -> console.print(entry + "\0"));
            case "dotfiles" -> new Dotfiles(context.vault(), context.agents().builtInNames(), console).copy();
            case "defaults" -> new FirstRun(context, console).writeDefaults();
            default -> throw new Failure("the helper has no task " + words.getFirst());
        }
    }

    /**
     * Leaves the plan for an agent's start in that file.
     *
     * @param launcher which one was called: that of the settings, the built-in one, or the built-in one from within the settings' own wrapper
     */
    private static void planLaunch(
            Path file, String launcher, String name, List<String> arguments, VaultContext context, Console console)
            throws IOException {
        Instant began = Instant.now();
        // The image has a launcher even for a name that the settings use for an agent of their own.
        boolean bare =
                !launcher.equals("settings") && !context.agents().builtInNames().contains(name);
        VaultContext source = bare || launcher.equals("wrapped") ? context.with(Settings.NONE) : context;
        var start = new AgentStart(source.agents().require(name), context, console);
        AgentStart.Planned planned = bare ? start.planBare() : start.plan(arguments);
        Files.write(file, PlanFormat.text(planned.steps()).getBytes(UTF_8));
        planned.forCache()
                .ifPresent(steps -> new CachedPlan(
                                context.vault(),
                                launcher + "-" + name + context.host().variable(Launchers.PLAN_SUFFIX))
                        .write(steps, began, console));
    }
}
