package sandvault.cli;

import java.util.List;
import java.util.stream.Collectors;
import sandvault.os.Failure;
import tools.jackson.jr.ob.JSON;

/** Which words and options go together. It is checked before anything is changed. */
final class Grammar {
    private Grammar() {}

    /** Any word that is no command is taken for an agent, whose name the settings have yet to confirm. */
    static Command command(CommandLine line) {
        if (line.words().isEmpty() && !line.arguments().isEmpty()) {
            throw new Failure("a command is missing before `--`. Try `sv shell -- "
                    + line.arguments().getFirst() + "`.");
        }
        return line.words().isEmpty()
                ? Command.BUILD
                : Command.named(line.words().getFirst()).orElse(Command.AGENT);
    }

    static void check(CommandLine line, Command command) {
        if (line.operands().size() > command.maxOperands()) {
            throw new Failure("`sv " + line.words().getFirst() + "` has no use for the word "
                    + line.operands().get(command.maxOperands())
                    + (command.startsSession() ? ". A program's arguments follow `--`." : "."));
        }
        if (!command.startsSession()
                && !command.takesMore()
                && !line.arguments().isEmpty()) {
            throw new Failure("`sv " + command + "` starts no program, so it has no use for "
                    + line.arguments().getFirst());
        }
        for (Option option : line.options().keySet()) {
            List<Command> commands = onlyWith(option);
            if (!commands.isEmpty() && !commands.contains(command)) {
                throw new Failure(option + " goes with "
                        + commands.stream().map(one -> "`sv " + one + "`").collect(Collectors.joining(", ")) + " alone."
                        + (command.startsSession() ? " A program's own options follow `--`." : ""));
            }
        }
        refuseBoth(line, Option.READ_ONLY, Option.WRITABLE_GIT);
        refuseBoth(line, Option.OFFLINE, Option.ALLOW);
        refuseBoth(line, Option.PATCH, Option.JSON);
        refuseBoth(line, Option.ALL, Option.VAULT);
        refuseBoth(line, Option.ALL, Option.PROFILE);
        refuseBoth(line, Option.NO_BUILD, Option.REBUILD);
        if (line.has(Option.NO_BUILD)
                && !line.has(Option.FIX_PERMISSIONS)
                && List.of(Command.BUILD, Command.UNINSTALL, Command.SHARE, Command.UNSHARE)
                        .contains(command)) {
            throw new Failure("--no-build forbids the changes that `sv " + command + "` makes.");
        }
    }

    /** Empty for an option that any command takes, as it may come from SANDVAULT_ARGS. */
    static List<Command> onlyWith(Option option) {
        return switch (option) {
            case NATIVE, PLATFORM -> List.of(Command.POLICY);
            case FIX_PERMISSIONS -> List.of(Command.BUILD);
            case REPORT -> List.of(Command.DOCTOR);
            case HOST -> List.of(Command.WHY);
            case PATCH -> List.of(Command.DIFF);
            case ALL -> List.of(Command.UNINSTALL);
            case READ_ONLY, WRITABLE_GIT -> List.of(Command.SHARE);
            case TRUST -> List.of(Command.SHARE, Command.UNSHARE);
            case TASK -> List.of(Command.CLONE, Command.PULL);
            case WITH_CHANGES, DEPLOY_KEY, ALLOW_WRITE -> List.of(Command.CLONE);
            case JSON ->
                List.of(
                        Command.PULL,
                        Command.AGENTS,
                        Command.CP,
                        Command.POLICY,
                        Command.WHY,
                        Command.VERIFY,
                        Command.DOCTOR,
                        Command.VAULTS,
                        Command.KEY,
                        Command.PS,
                        Command.LOG,
                        Command.DIFF,
                        Command.UNDO);
            default -> List.of();
        };
    }

    private static void refuseBoth(CommandLine line, Option one, Option other) {
        if (line.has(one) && line.has(other)) {
            throw new Failure(one + " and " + other + " contradict each other.");
        }
    }
}
