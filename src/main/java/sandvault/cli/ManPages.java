package sandvault.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import sandvault.config.Agent;
import sandvault.config.Agents;
import sandvault.config.Settings;
import sandvault.os.EntryPoint;
import sandvault.os.Image;

/** Writes the man pages into a folder, from the declarations of the commands. scripts/package runs it. */
public final class ManPages {
    private ManPages() {}

    public static void main(String[] arguments) {
        EntryPoint.exitAfter(() -> {
            Path folder = Files.createDirectories(Path.of(arguments[0]));
            Files.writeString(folder.resolve("sv.1"), ofSv());
            for (Command command : Command.shown()) {
                if (command.has(Declaration.Trait.HAS_OWN_PROGRAM)) {
                    Files.writeString(folder.resolve("sv-" + command + ".1"), ofOwnProgram(command));
                }
            }
            return 0;
        });
    }

    private static String ofSv() throws IOException {
        var page = new StringBuilder(head(
                "sv",
                "run a coding agent as a separate account under a kernel sandbox",
                "[options] COMMAND [PATH] [-- ARGS...]"));
        page.append(section("DESCRIPTION")).append(escaped("""
                The agent runs with its permission prompts off. It sees the system's programs, a home of its own, a workspace,
                and the folders that you share with it. ARGS reach it unchanged. sandvault is a second name for sv.
                """));
        page.append(section("COMMANDS"));
        for (Command command : Command.shown()) {
            Declaration declared = command.declaration;
            String own = declared.options().stream().map(Option::toString).collect(Collectors.joining(", "));
            page.append(item(
                            String.join(", ", declared.names()) + " "
                                    + declared.operands().synopsis(),
                            description(command) + (own.isEmpty() ? "" : " Options: " + own + ".")))
                    .append(examples(command));
        }
        page.append(section("AGENTS"));
        for (Agent agent : new Agents(Image.running(), Settings.NONE).all()) {
            page.append(item(
                    String.join(", ", CommandLine.joined(List.of(agent.name()), agent.aliases())), agent.title()));
        }
        page.append(options(List.of(Option.values()))).append(section("ENVIRONMENT"));
        Usage.VARIABLES.forEach(variable -> page.append(item(variable.getKey(), variable.getValue())));
        return page
                + section("EXIT STATUS")
                + "A session returns its program's. Every refusal or failure of sv itself returns 1.\n"
                + section("FILES")
                + item("~/.config/sandvault/config.toml", "The settings.")
                + item("~/.local/state/sandvault", "Snapshots, stored API keys and the records of sessions.")
                + section("SEE ALSO")
                + escaped(
                        "sv-clone(1), sv-agentsview-setup(1), and the manual in the package's share/doc/sandvault.\n");
    }

    private static String ofOwnProgram(Command command) {
        return head(
                        "sv-" + command,
                        "a second name for sv " + command,
                        "[options] " + command.declaration.operands().synopsis())
                + section("DESCRIPTION") + escaped(description(command)) + "\n" + options(command.options())
                + section("EXAMPLES") + examples(command) + section("SEE ALSO") + "sv(1)\n";
    }

    private static String description(Command command) {
        return (command.declaration.summary() + " " + command.declaration.details()).strip();
    }

    private static String examples(Command command) {
        return ".IP\n.nf\n" + escaped(String.join("\n", command.declaration.examples())) + "\n.fi\n";
    }

    private static String head(String name, String summary, String synopsis) {
        return ".TH " + escaped(name.toUpperCase(Locale.ROOT)) + " 1 \"\" \"SandVault "
                + Image.version() + "\"\n" + section("NAME")
                + escaped(name + " - " + summary) + "\n" + section("SYNOPSIS")
                + escaped(name + " " + synopsis).strip() + "\n";
    }

    private static String options(List<Option> options) {
        return section("OPTIONS")
                + options.stream()
                        .map(option -> item(
                                String.join(", ", option.names()) + " "
                                        + option.valueLabel().orElse(""),
                                option.help()))
                        .collect(Collectors.joining());
    }

    private static String section(String name) {
        return ".SH " + name + "\n";
    }

    private static String item(String term, String text) {
        return ".TP\n\\fB" + escaped(term.strip()) + "\\fR\n" + escaped(text) + "\n";
    }

    private static String escaped(String text) {
        return text.replace("\\", "\\e")
                .replace("-", "\\-")
                .replace("~", "\\(ti")
                .replace("`", "");
    }
}
