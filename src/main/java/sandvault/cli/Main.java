package sandvault.cli;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import sandvault.browser.BrowserEndpoint;
import sandvault.config.Agent;
import sandvault.config.Agents;
import sandvault.config.Settings;
import sandvault.os.Console;
import sandvault.os.EntryPoint;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.os.Text;
import sandvault.platform.Platform;
import sandvault.platform.detect.Platforms;
import sandvault.vault.Host;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Programs.warmUp();
        EntryPoint.exitAfter(work(List.of(arguments)));
    }

    public static EntryPoint.Work work(List<String> arguments) {
        return () -> run(arguments, Host.current(), Platforms.current());
    }

    public static int run(List<String> arguments, Host host, Platform platform) throws IOException {
        List<String> preset = ShellSplitter.split(host.variable(Host.ARGUMENTS));
        for (String word : CommandLine.joined(preset, arguments)) {
            Text.requireUtf8(word, "an argument");
        }
        var line = CommandLine.parse(preset, arguments, Console.verbosityOf(host.variable("SV_VERBOSE")));
        var console = new Console(line.verbosity());
        Commands commands =
                host.isInsideSession() ? new SessionCommands(host, platform) : new HostCommands(host, platform);
        if (line.has(Option.VERSION)) {
            console.print("sv version " + Image.version() + "\n");
        } else if (line.has(Option.ENDPOINT)) {
            console.print(Text.printable(BrowserEndpoint.of(host)) + "\n");
        } else if (asksForHelp(line)) {
            console.print(Text.printable(help(line, commands, console)));
        } else {
            return commands.run(commands.withAgentsFirst(line));
        }
        return 0;
    }

    private static boolean asksForHelp(CommandLine line) {
        return line.has(Option.HELP)
                || line.words().indexOf("help") == 0
                || (line.words().isEmpty() && line.arguments().isEmpty() && !line.has(Option.FIX_PERMISSIONS));
    }

    private static String help(CommandLine line, Commands commands, Console console) throws IOException {
        String topic = line.words().stream()
                .filter(word -> !word.equals("help"))
                .findFirst()
                .orElse("");
        Optional<Command> command = topic.equals(Command.AGENT.toString())
                ? Optional.of(Command.AGENT)
                : Command.named(topic).filter(Command.shown()::contains);
        if (command.isPresent()) {
            return Usage.of(command.get())
                    + (command.get() == Command.AGENTSVIEW ? AgentsviewCommand.files(commands.context(line)) : "");
        }
        var agents = new Agents(Image.running(), Settings.NONE);
        try {
            agents = topic.isEmpty()
                    ? agents
                    : commands.withSettings(commands.context(line)).agents();
        } catch (Failure brokenSettings) {
            // The help for a built-in agent does without them.
        }
        Optional<Agent> agent = topic.isEmpty() ? Optional.empty() : agents.find(topic);
        if (agent.isEmpty() && !topic.isEmpty() && !topic.equals(VaultsCommand.PROFILES)) {
            console.notice(Grammar.unknownCommand(topic, agents));
        }
        return agent.isPresent() ? Usage.of(agent.get()) : Usage.overview(agents.builtInNames());
    }
}
