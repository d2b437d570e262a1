package sandvault.cli;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import sandvault.config.Agent;

/** The help, from the declarations of the commands. picocli lays it out. */
final class Usage {
    static final List<Map.Entry<String, String>> VARIABLES = List.of(
            Map.entry("SANDVAULT_ARGS", "Words that go before the real arguments. Quotes and backslashes work."),
            Map.entry("SV_PROFILE", "The vault to use where you give no --vault or --profile."),
            Map.entry("SV_VERBOSE", "The verbosity to start from."));

    /** Those that the overview lists. */
    private static final List<Option> MAIN_OPTIONS = List.of(
            Option.ALLOW,
            Option.OFFLINE,
            Option.VAULT,
            Option.PROFILE,
            Option.ENDPOINT,
            Option.VERBOSE,
            Option.HELP,
            Option.VERSION);

    private static final int WIDTH = 100;

    private Usage() {}

    static String overview(List<String> agents) {
        var text = new StringBuilder("""
                Usage: sv [options] COMMAND [PATH] [-- ARGS...]
                Runs a coding agent or a shell as a separate account, under a kernel sandbox.
                """);
        Declaration.Group group = Declaration.Group.INTERNAL;
        for (Command command : Command.shown()) {
            Declaration declared = command.declaration;
            if (declared.group() != group) {
                group = declared.group();
                text.append("\n" + group.title + ":\n");
            }
            text.append("  %-18s%s\n".formatted(String.join(", ", declared.names()), declared.summary()));
            if (command == Command.AGENT) {
                text.append(" ".repeat(20) + String.join(", ", agents) + "\n");
            }
        }
        var variables = new LinkedHashMap<String, String>();
        VARIABLES.forEach(variable -> variables.put(variable.getKey(), variable.getValue()));
        return text + "\nOptions:\n" + help(MAIN_OPTIONS).optionList() + "\nEnvironment variables:\n"
                + help(List.of()).createTextTable(variables)
                + "\n`sv help COMMAND` shows the options of a command or an agent, with examples.\n";
    }

    static String of(Command command) {
        Declaration declared = command.declaration;
        return page(command, declared.names(), declared.summary() + " " + declared.details());
    }

    static String of(Agent agent) {
        List<String> switches = agent.switches().args().stream()
                .filter(word -> word.startsWith("-"))
                .toList();
        String summary = "Start " + agent.title() + " with its permission prompts off"
                + (switches.isEmpty() ? ". " : ", by " + String.join(" ", switches) + ". ");
        return page(
                Command.AGENT,
                CommandLine.joined(List.of(agent.name()), agent.aliases()),
                summary + Command.AGENT.declaration.details());
    }

    private static String page(Command command, List<String> names, String description) {
        Declaration declared = command.declaration;
        String aliases =
                names.size() == 1 ? "" : " Also called " + String.join(", ", names.subList(1, names.size())) + ".";
        var paragraph = Help.TextTable.forColumnWidths(Help.defaultColorScheme(Help.Ansi.OFF), WIDTH);
        paragraph.indentWrappedLines = 0;
        paragraph.addRowValues(description.strip() + aliases);
        String program = command.has(Declaration.Trait.HAS_OWN_PROGRAM) ? "sv-" + command : "sv " + names.getFirst();
        return ("Usage: " + program + " [options] " + declared.operands().synopsis()).strip() + "\n" + paragraph
                + "\nExamples:\n"
                + declared.examples().stream()
                        .map(line -> "  " + line.replace("AGENT", names.getFirst()) + "\n")
                        .collect(Collectors.joining())
                + "\nOptions:\n" + help(command.options()).optionList();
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
        spec.usageMessage().sortOptions(false).width(WIDTH);
        return new Help(spec, Help.defaultColorScheme(Help.Ansi.OFF));
    }
}
