package sandvault.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import sandvault.agent.AgentInstaller;
import sandvault.agent.AgentStart;
import sandvault.agent.AgentStarts;
import sandvault.agent.AgentStatus;
import sandvault.agent.FirstRun;
import sandvault.agent.Import;
import sandvault.agentsview.Export;
import sandvault.config.Agent;
import sandvault.config.Settings;
import sandvault.git.Changes;
import sandvault.home.Dotfiles;
import sandvault.home.HostFiles;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.platform.Platform;
import sandvault.session.VaultContext;
import sandvault.vault.Host;
import sandvault.vault.VaultName;
import sandvault.verify.Attempt;
import sandvault.verify.PathProbeResult;

/** The entry point of guest/helper, which runs confined. Its words are no interface for users. */
public final class Helper {
    private Helper() {}

    public static void main(String[] arguments) {
        Main.exitAfter(() -> {
            Host host = Host.current();
            if (!host.isInsideSession()) {
                throw new Failure("an agent's launcher works only inside a session, with that session's variables.");
            }
            var console = new Console(CommandLine.startingVerbosity(host.variable("SV_VERBOSE")));
            run(
                    List.of(arguments),
                    SettingsFile.load(VaultContext.of(Platform.current(), host, Image.running(), VaultName.DEFAULT)),
                    console);
            return 0;
        });
    }

    static void run(List<String> words, VaultContext context, Console console) throws IOException {
        switch (words.getFirst()) {
            case "launch", "launch-built-in", "launch-usual" -> {
                String name = words.get(2);
                List<String> given = words.subList(3, words.size());
                // The image has a launcher even for a name that the settings use for an agent of their own.
                boolean bare = !words.getFirst().equals("launch")
                        && !context.agents().builtInNames().contains(name);
                VaultContext source =
                        bare || words.getFirst().equals("launch-usual") ? context.with(Settings.NONE) : context;
                var launch = new AgentStart(source.agents().require(name), context, console);
                Files.write(Path.of(words.get(1)), (bare ? launch.planBare(given) : launch.plan(given)).bytes());
            }
            case "announce" -> AgentStarts.announce(words.get(1), "", context.host(), console);
            case "has" ->
                console.print("" + AgentStatus.isInstalled(context.agents().require(words.get(1)), context));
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
                Import.receive(System.in, context.agents().require(words.get(1)), context.vault(), console);
            case "cp" -> HostFiles.receive(System.in, context.vault()).forEach(file -> console.print(file + "\0"));
            case "unpack" -> Changes.unpack(System.in, Path.of(words.get(1)));
            case "pack" -> Changes.pack(Path.of(words.get(1)), words.subList(2, words.size()), System.out);
            case "transcripts" -> Export.send(System.in, System.out, context, console);
            case "probe" ->
                console.print(Attempt.answer(
                        words.subList(1, words.size()),
                        context.host(),
                        context.platform().namespaces()));
            case "look" ->
                console.print(PathProbeResult.of(Path.of(words.get(1))).text());
            case "dotfiles" -> new Dotfiles(context.vault(), context.agents().builtInNames(), console).copy();
            case "defaults" -> new FirstRun(context, console).writeDefaults();
            default -> throw new Failure("the helper has no task " + words.getFirst());
        }
    }
}
