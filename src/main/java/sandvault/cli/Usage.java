package sandvault.cli;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import sandvault.config.Agent;
import sandvault.config.Agents;
import sandvault.config.Settings;
import sandvault.os.Image;

final class Usage {
    static final List<Map.Entry<String, String>> VARIABLES = List.of(
            Map.entry("SANDVAULT_ARGS", "Words that go before the real arguments. Quotes and backslashes work."),
            Map.entry("SV_PROFILE", "The vault to use where you give no --vault or --profile."),
            Map.entry("SV_VERBOSE", "The verbosity to start from."));

    private Usage() {}

    static final List<Option> OF_CLONE = List.of(
            Option.TASK,
            Option.WITH_CHANGES,
            Option.DEPLOY_KEY,
            Option.ALLOW_WRITE,
            Option.VAULT,
            Option.PROFILE,
            Option.VERBOSE,
            Option.HELP);

    /** Of one command, or of all where most options apply. */
    static String of(Optional<Command> asked) throws IOException {
        if (asked.isEmpty() || asked.get().startsSession() || asked.get() == Command.BUILD) {
            return text(new Agents(Image.running(), Settings.NONE).all());
        }
        Command command = asked.get();
        List<Option> options = Stream.of(Option.values())
                .filter(option -> option.namesVault()
                        || Grammar.onlyWith(option).contains(command)
                        || (option == Option.YES
                                && List.of(Command.UNDO, Command.UNINSTALL, Command.UNSHARE)
                                        .contains(command)))
                .toList();
        return command == Command.CLONE
                ? ofClone()
                : ("Usage: sv " + command + " [options] " + command.operands()).strip() + "\n" + command.help()
                        + "\n\nOptions:\n" + help(options).optionList() + "\n`sv --help` has the rest.\n";
    }

    /** The words that can come first. */
    static List<String> commands(Agents agents) throws IOException {
        var words = new LinkedHashSet<String>();
        agents.all().forEach(agent -> words.add(agent.name()));
        for (Command command : Command.values()) {
            if (command != Command.AGENT && !command.help().isEmpty()) {
                words.add(command.toString());
            }
        }
        words.add(VaultsCommand.PROFILES);
        return List.copyOf(words);
    }

    static String ofClone() {
        return """
                Usage: sv-clone [options] URL_OR_PATH [-- SV_ARGS...]
                Clones a repository into the workspace, or fetches into its clone, and runs `sv SV_ARGS` there.
                The default is a shell. `sv pull` or `git fetch sandvault` gets the commits back.

                Example: sv-clone . -- claude -- --model opus

                Options:
                %s""".formatted(help(OF_CLONE).optionList());
    }

    static String text(List<Agent> agents) {
        Help help = help(List.of(Option.values()));
        var commands = new LinkedHashMap<String, String>();
        for (Command command : Command.values()) {
            if (!command.help().isEmpty()) {
                commands.put(String.join(", ", command.names()) + " " + command.operands(), command.help());
            }
        }
        var variables = new LinkedHashMap<String, String>();
        VARIABLES.forEach(variable -> variables.put(variable.getKey(), variable.getValue()));
        var names = new LinkedHashMap<String, String>();
        for (Agent agent : agents) {
            names.put(
                    Stream.concat(Stream.of(agent.name()), agent.aliases().stream())
                            .collect(Collectors.joining(", ")),
                    agent.title());
        }
        return """
                Usage: sv [options] COMMAND [PATH] [-- ARGS...]

                Runs a coding agent or a shell as a separate account, under a kernel sandbox.
                ARGS reach the program unchanged.

                Commands:
                %s
                Agents, besides those of ~/.config/sandvault/config.toml:
                %s
                Options:
                %s
                Variables:
                %s""".formatted(
                        help.createTextTable(commands),
                        help.createTextTable(names),
                        help.optionList(),
                        help.createTextTable(variables));
    }

    private static Help help(List<Option> options) {
        CommandSpec spec = CommandSpec.create().name("sv");
        for (Option option : options) {
            var builder =
                    OptionSpec.builder(option.names().toArray(String[]::new)).description(option.help());
            option.valueLabel()
                    .ifPresent(label ->
                            builder.paramLabel(label).type(String.class).arity("1"));
            spec.addOption(builder.build());
        }
        spec.parser().separator(" ");
        spec.usageMessage().sortOptions(false).width(100);
        return new Help(spec, Help.defaultColorScheme(Help.Ansi.OFF));
    }
}
