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
import sandvault.os.Image;

/** Writes the man pages into a folder, from the tables that the parser and the help read. scripts/package runs it. */
public final class ManPages {
    private ManPages() {}

    public static void main(String[] arguments) {
        Main.exitAfter(() -> {
            Path folder = Files.createDirectories(Path.of(arguments[0]));
            Files.writeString(folder.resolve("sv.1"), ofSv());
            Files.writeString(
                    folder.resolve("sv-clone.1"), ofSecondName(Command.CLONE, " [-- SV_ARGS...]", Usage.OF_CLONE));
            Files.writeString(
                    folder.resolve("sv-agentsview-setup.1"),
                    ofSecondName(Command.AGENTSVIEW, "", List.of(Option.VAULT, Option.PROFILE)));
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
        for (Command command : Command.values()) {
            page.append(
                    command.help().isEmpty()
                            ? ""
                            : item(String.join(", ", command.names()) + " " + command.operands(), command.help()));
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
                + item("~/.local/state/sandvault", "Snapshots, stored keys and the records of sessions.")
                + section("SEE ALSO")
                + escaped(
                        "sv-clone(1), sv-agentsview-setup(1), and the manual in the package's share/doc/sandvault.\n");
    }

    private static String ofSecondName(Command command, String more, List<Option> options) {
        return head("sv-" + command, "a second name for sv " + command, "[options] " + command.operands() + more)
                + section("DESCRIPTION") + escaped(command.help()) + "\n" + options(options) + section("SEE ALSO")
                + "sv(1)\n";
    }

    private static String head(String name, String summary, String synopsis) {
        return ".TH " + escaped(name.toUpperCase(Locale.ROOT)) + " 1 \"\" \"SandVault "
                + Main.class.getPackage().getImplementationVersion() + "\"\n" + section("NAME")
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
