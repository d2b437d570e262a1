package sandvault.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import sandvault.os.Text;

/** Rewrites a command line on which a program's own option or argument stands before {@code --}. */
final class Correction {
    private Correction() {}

    /**
     * Empty unless that word was typed after the name of an agent. Long options of sv's own stay
     * sv's wherever they stand, as moving one could lift a restriction.
     *
     * @param presetCount how many of the words come from SANDVAULT_ARGS
     * @param unknown the index of the first word that sv does not know
     * @param before the command and its operands up to there
     */
    static Optional<String> of(int presetCount, List<String> line, int unknown, List<String> before) {
        if (unknown < presetCount
                || before.isEmpty()
                || Command.named(before.getFirst()).isPresent()) {
            return Optional.empty();
        }
        return Optional.of(
                text(new ArrayList<>(line.subList(presetCount, unknown)), line.subList(unknown, line.size())));
    }

    /** For a program's arguments in the place of PATH. Empty if there are options, whose owner is not known. */
    static Optional<String> ofOperands(CommandLine line, Command command) {
        return command.has(Declaration.Trait.STARTS_SESSION) && line.options().isEmpty()
                ? Optional.of("sv " + quoted(line.words().subList(0, 1)) + " -- " + quoted(line.allWords()))
                : Optional.empty();
    }

    private static String text(List<String> own, List<String> rest) {
        var programs = new ArrayList<String>();
        int end = rest.contains("--") ? rest.indexOf("--") : rest.size();
        for (var words = rest.subList(0, end).iterator(); words.hasNext(); ) {
            String word = words.next();
            Optional<Option> option = Option.named(word)
                    .filter(one -> word.startsWith("--") && (Option.FOR_SESSIONS.contains(one) || one == Option.VAULT));
            (option.isPresent() ? own : programs).add(word);
            if (option.flatMap(Option::valueLabel).isPresent() && words.hasNext()) {
                own.add(words.next());
            }
        }
        programs.addAll(rest.subList(Math.min(end + 1, rest.size()), rest.size()));
        return "sv " + quoted(own) + " -- " + quoted(programs);
    }

    private static String quoted(List<String> words) {
        return words.stream().map(Text::shellWord).collect(Collectors.joining(" "));
    }
}
