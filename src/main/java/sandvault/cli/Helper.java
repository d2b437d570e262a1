package sandvault.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import sandvault.agent.AgentStarts;
import sandvault.agent.FirstRun;
import sandvault.agent.Import;
import sandvault.agent.Installer;
import sandvault.agent.Launch;
import sandvault.agent.Status;
import sandvault.agentsview.Export;
import sandvault.config.Agent;
import sandvault.config.Settings;
import sandvault.git.Changes;
import sandvault.home.Dotfiles;
import sandvault.home.HostFiles;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.platform.Platform;
import sandvault.session.Sandbox;
import sandvault.vault.Host;
import sandvault.vault.VaultName;
import sandvault.verify.Attempt;
import sandvault.verify.Sight;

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
                    SettingsFile.load(Sandbox.of(Platform.current(), host, Image.running(), VaultName.DEFAULT)),
                    console);
            return 0;
        });
    }

    static void run(List<String> words, Sandbox sandbox, Console console) throws IOException {
        switch (words.getFirst()) {
            case "launch", "launch-built-in", "launch-usual" -> {
                String name = words.get(2);
                List<String> given = words.subList(3, words.size());
                // The image has a launcher even for a name that the settings use for an agent of their own.
                boolean bare = !words.getFirst().equals("launch")
                        && !sandbox.agents().builtInNames().contains(name);
                Sandbox source =
                        bare || words.getFirst().equals("launch-usual") ? sandbox.with(Settings.NONE) : sandbox;
                var launch = new Launch(source.agents().require(name), sandbox, console);
                Files.write(Path.of(words.get(1)), (bare ? launch.planBare(given) : launch.plan(given)).bytes());
            }
            case "announce" -> AgentStarts.announce(words.get(1), "", sandbox.host(), console);
            case "has" -> console.print("" + Status.isInstalled(sandbox.agents().require(words.get(1)), sandbox));
            case "list" ->
                console.print(AgentList.text(
                        sandbox.agents().all(), sandbox, words.get(1).equals("json")));
            case "update" -> {
                Agent agent = sandbox.agents().require(words.get(2));
                new Installer(agent, sandbox, console)
                        .update(words.stream().skip(3).findFirst());
                console.print(
                        AgentList.text(List.of(agent), sandbox, words.get(1).equals("json")));
            }
            case "import" ->
                Import.receive(System.in, sandbox.agents().require(words.get(1)), sandbox.vault(), console);
            case "cp" -> HostFiles.receive(System.in, sandbox.vault()).forEach(file -> console.print(file + "\0"));
            case "unpack" -> Changes.unpack(System.in, Path.of(words.get(1)));
            case "pack" -> Changes.pack(Path.of(words.get(1)), words.subList(2, words.size()), System.out);
            case "transcripts" -> Export.send(System.in, System.out, sandbox, console);
            case "probe" ->
                console.print(Attempt.answer(
                        words.subList(1, words.size()),
                        sandbox.host(),
                        sandbox.platform().namespaces()));
            case "look" -> console.print(Sight.of(Path.of(words.get(1))).text());
            case "dotfiles" -> new Dotfiles(sandbox.vault(), sandbox.agents().builtInNames(), console).copy();
            case "defaults" -> new FirstRun(sandbox, console).writeDefaults();
            default -> throw new Failure("the helper has no task " + words.getFirst());
        }
    }
}
