package sandvault.cli;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import sandvault.config.Spelling;
import sandvault.os.Failure;
import sandvault.vault.Host;

/**
 * {@code sv [options] COMMAND [OPERANDS] [-- ARGUMENTS]}, read from left to right. picocli would double the start-up
 * time, and combines short options where this grammar does not.
 *
 * @param words the command and its operands
 * @param arguments all that follows the first {@code --}
 * @param vaults each --vault and --profile, in order
 * @param namesAgent whether the first word means an agent of the settings, though a command has that name too
 */
record CommandLine(
        List<String> words,
        Map<Option, List<String>> options,
        int verbosity,
        List<String> arguments,
        List<VaultChoice> vaults,
        boolean namesAgent) {
    private static final Set<Option> BROWSERS = Set.of(Option.BROWSER, Option.CHROME, Option.LIGHTPANDA);

    CommandLine(
            List<String> words,
            Map<Option, List<String>> options,
            int verbosity,
            List<String> arguments,
            List<VaultChoice> vaults) {
        this(words, options, verbosity, arguments, vaults, false);
    }

    static CommandLine parse(List<String> typed, int startingVerbosity) {
        return parse(List.of(), typed, startingVerbosity);
    }

    /** The preset words are those of SANDVAULT_ARGS. */
    static CommandLine parse(List<String> preset, List<String> typed, int startingVerbosity) {
        List<String> line = joined(preset, typed);
        var words = new ArrayList<String>();
        var vaults = new ArrayList<VaultChoice>();
        var options = new EnumMap<Option, List<String>>(Option.class);
        int verbosity = startingVerbosity;
        int end = line.contains("--") ? line.indexOf("--") : line.size();
        for (var rest = line.subList(0, end).listIterator(); rest.hasNext(); ) {
            String word = rest.next();
            if (!word.startsWith("-")) {
                words.add(word);
            } else if (word.equals("-vv") || word.equals("-vvv")) {
                verbosity += word.length() - 1;
            } else {
                Option option = Option.named(word)
                        .orElseThrow(() ->
                                refusal(word, words, Correction.of(preset.size(), line, rest.previousIndex(), words)));
                if (option == Option.ENDPOINT || option == Option.HELP || option == Option.VERSION) {
                    return new CommandLine(words, Map.of(option, List.of()), verbosity, List.of(), vaults);
                }
                if (option.valueLabel().isPresent() && !rest.hasNext()) {
                    throw new Failure(word + " needs a " + option.valueLabel().get() + " after it.");
                }
                if (option == Option.SNAPSHOT || option == Option.NO_SNAPSHOT) {
                    // The last one counts, as the first may come from SANDVAULT_ARGS.
                    options.keySet().removeAll(Set.of(Option.SNAPSHOT, Option.NO_SNAPSHOT));
                }
                if (option == Option.CONTAINERS || option == Option.NO_CONTAINERS) {
                    options.keySet().removeAll(Set.of(Option.CONTAINERS, Option.NO_CONTAINERS));
                }
                if (BROWSERS.contains(option)) {
                    options.keySet().removeAll(BROWSERS);
                }
                List<String> value = option.valueLabel().isPresent() ? List.of(rest.next()) : List.of();
                options.merge(option, value, CommandLine::joined);
                if (option.namesVault()) {
                    vaults.add(new VaultChoice(value.getFirst(), word, rest.previousIndex() >= preset.size()));
                }
                verbosity += option == Option.VERBOSE ? 1 : 0;
            }
        }
        return new CommandLine(
                words, options, verbosity, line.subList(Math.min(end + 1, line.size()), line.size()), vaults);
    }

    boolean has(Option option) {
        return options.containsKey(option);
    }

    /** The last that was given. */
    Optional<String> value(Option option) {
        return values(option).reversed().stream().findFirst();
    }

    List<String> values(Option option) {
        return options.getOrDefault(option, List.of());
    }

    static <T> List<T> joined(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    Optional<VaultChoice> vault(Host host) {
        return VaultChoice.among(vaults, host.variable(Host.PROFILE));
    }

    CommandLine withWords(List<String> others) {
        return new CommandLine(others, options, verbosity, arguments, vaults, namesAgent);
    }

    CommandLine namingAgent() {
        return new CommandLine(words, options, verbosity, arguments, vaults, true);
    }

    /** For what follows a step that has done the rebuild. */
    CommandLine withoutRebuild() {
        var others = new HashMap<>(options);
        others.remove(Option.REBUILD);
        return new CommandLine(words, others, verbosity, arguments, vaults, namesAgent);
    }

    /** Takes away the options that came first, from the preset words. */
    CommandLine without(CommandLine preset) {
        var others = new HashMap<>(options);
        preset.options.forEach((option, given) -> others.computeIfPresent(
                option, (_, all) -> all.size() > given.size() ? all.subList(given.size(), all.size()) : null));
        return new CommandLine(words, others, verbosity, arguments, vaults, namesAgent);
    }

    /** Returns words that parse to this line, but for its verbosity and the options that are left out. */
    List<String> asWords(Set<Option> leftOut) {
        var all = new ArrayList<>(words);
        options.forEach((option, values) -> {
            if (!leftOut.contains(option) && values.isEmpty()) {
                all.add(option.toString());
            } else if (!leftOut.contains(option)) {
                values.forEach(value -> all.addAll(List.of(option.toString(), value)));
            }
        });
        all.add("--");
        return joined(all, arguments);
    }

    List<String> operands() {
        return words.isEmpty() ? words : words.subList(1, words.size());
    }

    /** The operands, and what follows {@code --}, for a command that starts no program. */
    List<String> allWords() {
        return joined(operands(), arguments);
    }

    String onlyWord(String otherwise) {
        if (allWords().size() != 1 || allWords().getFirst().isEmpty()) {
            throw new Failure(otherwise);
        }
        return allWords().getFirst();
    }

    private static Failure refusal(String word, List<String> before, Optional<String> corrected) {
        String forProgram = "A program's own options follow `--`"
                + corrected.map(line -> ", as in:\n  " + line).orElse(". See `sv --help`.");
        if (word.equals("-c") || word.equals("--clone")) {
            return new Failure(word + " is retired. Use sv-clone." + (before.isEmpty() ? "" : " " + forProgram));
        }
        String[] nameAndValue = word.split("=", 2);
        if (Option.named(nameAndValue[0]).flatMap(Option::valueLabel).isPresent()) {
            return new Failure(nameAndValue[0] + " takes its value as the next word, with no \"=\".");
        }
        Optional<Command> withoutProgram = before.stream()
                .findFirst()
                .flatMap(Command::named)
                .filter(command -> !command.has(Declaration.Trait.STARTS_SESSION));
        return new Failure("unknown option " + word + ". " + suggestion(word)
                + withoutProgram
                        .map(command -> "See `sv " + command + " --help`.")
                        .orElse(forProgram));
    }

    /** A mistyped --offline must not look like an option for the agent, which would then run with an open network. */
    private static String suggestion(String word) {
        List<String> known = Stream.of(Option.values())
                .map(option -> option.toString().replaceFirst("^-+", ""))
                .toList();
        return Spelling.near(word.replaceFirst("^-+", ""), known)
                .filter(_ -> word.startsWith("--"))
                .map(near -> "Did you mean --" + near + "? ")
                .orElse("");
    }
}
