package sandvault.cli;

import java.util.List;
import java.util.Set;

/**
 * All that the parser, the help, the completion and the man pages know of one command.
 *
 * @param names the name, then its aliases
 * @param options those that its help lists, besides the common ones
 */
record Declaration(
        Group group,
        List<String> names,
        String summary,
        String details,
        Operands operands,
        List<Option> options,
        List<String> examples,
        Set<Trait> traits) {
    enum Group {
        RUN("Run"),
        PROJECTS("Bring a project in"),
        SESSIONS("Sessions and undo"),
        SECURITY("Security"),
        INSTALLATION("Installation"),
        /** For programs to run, so the help leaves them out. */
        INTERNAL("");

        final String title;

        Group(String title) {
            this.title = title;
        }
    }

    enum Trait {
        STARTS_SESSION,
        /** It has a use for words after {@code --}, such as a path that starts with a hyphen. */
        TAKES_ARGUMENTS,
        /** Broken settings must not keep anyone from finding that out, or from taking access away. */
        IGNORES_SETTINGS,
        CHANGES_INSTALLATION,
        /** In a project it gets that project's folders and settings. Other commands only take their vault from it. */
        WORKS_IN_PROJECT,
        /** The folder in which it runs never chooses its vault. */
        IGNORES_PROJECT,
        /** Settings could name an agent so before there was this command, and such an agent keeps the name. */
        YIELDS_TO_AGENT,
        /** It can also be called as {@code sv-NAME}, which has a man page of its own. */
        HAS_OWN_PROGRAM
    }

    /** What the completion offers for an operand. */
    enum Names {
        FILES,
        AGENTS,
        API_KEYS,
        PRESETS,
        TASKS,
        SESSIONS,
        RUNNING_SESSIONS,
        UNDOABLE_SESSIONS
    }

    /** @param firstWords the fixed words that can come first, after which the names follow */
    record Operands(String synopsis, int most, List<String> firstWords, Names names) {}

    /** The names are parted by spaces. */
    static Declaration of(Group group, String names, String summary) {
        return new Declaration(
                group,
                List.of(names.split(" ")),
                summary,
                "",
                new Operands("", 0, List.of(), Names.FILES),
                List.of(),
                List.of(),
                Set.of());
    }

    Declaration details(String text) {
        return new Declaration(group, names, summary, text, operands, options, examples, traits);
    }

    Declaration operands(String synopsis, int most, Names offered, String... firstWords) {
        return new Declaration(
                group,
                names,
                summary,
                details,
                new Operands(synopsis, most, List.of(firstWords), offered),
                options,
                examples,
                traits);
    }

    Declaration options(Option... more) {
        return options(List.of(more));
    }

    Declaration options(List<Option> more) {
        return new Declaration(
                group, names, summary, details, operands, CommandLine.joined(options, more), examples, traits);
    }

    Declaration examples(String... lines) {
        return new Declaration(group, names, summary, details, operands, options, List.of(lines), traits);
    }

    Declaration traits(Trait... all) {
        return new Declaration(group, names, summary, details, operands, options, examples, Set.of(all));
    }
}
