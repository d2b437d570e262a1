package sandvault.cli;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import sandvault.cli.Declaration.Trait;
import sandvault.config.Agents;
import sandvault.config.Spelling;
import sandvault.os.Failure;
import sandvault.os.Text;

/** Which words and options go together. It is checked before anything is changed. */
final class Grammar {
    private Grammar() {}

    /** Any word that is no command is taken for an agent, whose name the settings have yet to confirm. */
    static Command command(CommandLine line) {
        if (line.words().isEmpty() && !line.arguments().isEmpty()) {
            throw new Failure("a command is missing before `--`. Try `sv shell -- "
                    + line.arguments().getFirst() + "`.");
        }
        if (line.namesAgent()) {
            return Command.AGENT;
        }
        return line.words().isEmpty()
                ? Command.BUILD
                : Command.named(line.words().getFirst()).orElse(Command.AGENT);
    }

    static String unknownCommand(String word, Agents agents) throws IOException {
        return "unknown command " + word + "."
                + Spelling.near(word, Command.firstWords(agents))
                        .map(near -> " Did you mean " + near + "?")
                        .orElse("");
    }

    static void check(CommandLine line, Command command) {
        if (line.operands().size() > command.declaration.operands().most()) {
            throw new Failure("`sv " + line.words().getFirst() + "` has no use for the word "
                    + Text.shellWord(
                            line.operands().get(command.declaration.operands().most()))
                    + (command.has(Trait.STARTS_SESSION) ? ". A program's arguments follow `--`" : "")
                    + Correction.ofOperands(line, command)
                            .map(text -> ", as in:\n  " + text)
                            .orElse("."));
        }
        if (!command.has(Trait.TAKES_ARGUMENTS) && !line.arguments().isEmpty()) {
            throw new Failure("`sv " + command + "` starts no program, so it has no use for "
                    + line.arguments().getFirst());
        }
        for (Option option : line.options().keySet()) {
            if (!option.isGeneral() && !command.options().contains(option)) {
                throw new Failure(option + " goes with "
                        + Command.shown().stream()
                                .filter(one -> one.options().contains(option))
                                .map(one -> "`sv " + one + "`")
                                .collect(Collectors.joining(", "))
                        + " alone."
                        + (command.has(Trait.STARTS_SESSION) ? " A program's own options follow `--`." : ""));
            }
        }
        refuseBoth(line, Option.READ_ONLY, Option.WRITABLE_GIT);
        refuseBoth(line, Option.OFFLINE, Option.ALLOW);
        refuseBoth(line, Option.OFFLINE, Option.LEARN);
        for (Option restricting : List.of(Option.OFFLINE, Option.ALLOW, Option.LEARN)) {
            refuseBoth(line, Option.OPEN, restricting);
        }
        if (command.has(Trait.STARTS_SESSION) && line.has(Option.TIMEOUT) && line.has(Option.SSH)) {
            throw new Failure(
                    "--timeout cannot end what a session over SSH leaves running, so it does not go with --ssh.");
        }
        refuseBoth(line, Option.PATCH, Option.JSON);
        refuseBoth(line, Option.ALL, Option.TASK);
        if (command == Command.UNINSTALL) {
            refuseBoth(line, Option.ALL, Option.VAULT);
            refuseBoth(line, Option.ALL, Option.PROFILE);
        }
        refuseBoth(line, Option.NO_BUILD, Option.REBUILD);
        if (line.has(Option.NO_BUILD) && !line.has(Option.FIX_PERMISSIONS) && command.has(Trait.CHANGES_INSTALLATION)) {
            throw new Failure("--no-build forbids the changes that `sv " + command + "` makes.");
        }
    }

    private static void refuseBoth(CommandLine line, Option one, Option other) {
        if (line.has(one) && line.has(other)) {
            throw new Failure(one + " and " + other + " contradict each other.");
        }
    }
}
