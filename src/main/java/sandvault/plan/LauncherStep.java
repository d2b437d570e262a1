package sandvault.plan;

import java.nio.file.Path;
import java.util.List;

/** What {@code guest/launch} does to start an agent. The steps named {@code If...} are the conditions under which a cached plan still holds. When one fails, the launcher asks for a new plan. */
public sealed interface LauncherStep extends Step {
    /** In the steps that follow, this short id stands for that of the session which reads the plan. */
    record PlannedIn(String shortSessionId) implements LauncherStep {
        @Override
        public List<?> words() {
            return List.of("planned-in", shortSessionId);
        }
    }

    /** An empty value also matches an environment variable that is not set. */
    record IfVariableIs(String name, String value) implements LauncherStep {
        @Override
        public List<?> words() {
            return List.of("if-variable-is", name, value);
        }
    }

    /** The environment variable is not empty, and has that ending. */
    record IfVariableEndsWith(String name, String ending) implements LauncherStep {
        @Override
        public List<?> words() {
            return List.of("if-variable-ends-with", name, ending);
        }
    }

    /** No argument of the user is one of these words, or begins with one of them and an equals sign. */
    record IfNoArgumentIs(List<String> names) implements LauncherStep {
        @Override
        public List<?> words() {
            return List.of("if-no-argument-is", names);
        }
    }

    record IfMissing(List<Path> paths) implements LauncherStep {
        @Override
        public List<?> words() {
            return List.of("if-missing", paths);
        }
    }

    /** Both paths exist and lead to the same file. */
    record IfSameFile(Path path, Path other) implements LauncherStep {
        @Override
        public List<?> words() {
            return List.of("if-same-file", path, other);
        }
    }

    /** None has changed since the cached plan's time of modification. */
    record IfUnchanged(List<Path> files) implements LauncherStep {
        @Override
        public List<?> words() {
            return List.of("if-unchanged", files);
        }
    }

    record IfFileContains(Path file, List<String> texts) implements LauncherStep {
        @Override
        public List<?> words() {
            return List.of("if-file-contains", file, texts);
        }
    }

    /** Tells the supervisor of the start, and waits for any snapshot that is due. The version may be empty. */
    record Announce(String agent, String version) implements LauncherStep {
        @Override
        public List<?> words() {
            return List.of("announce", agent, version);
        }
    }

    record WriteNotes(Path file, String content) implements LauncherStep {
        @Override
        public List<?> words() {
            return List.of("write-notes", file, content);
        }
    }

    record Export(Environment variables) implements LauncherStep {
        @Override
        public List<?> words() {
            return List.of("export", variables.assignments());
        }
    }

    record Say(String notice) implements LauncherStep {
        @Override
        public List<?> words() {
            return List.of("say", notice);
        }
    }

    /** Adds words to the command. */
    record AddWords(List<String> added) implements LauncherStep {
        @Override
        public List<?> words() {
            return List.of("add-words", added);
        }
    }

    /** Adds one of the user's arguments by its index. The JVM cannot carry one that is not UTF-8. */
    record AddArgument(int index) implements LauncherStep {
        @Override
        public List<?> words() {
            return List.of("add-argument", index);
        }
    }

    record AddAllArguments() implements LauncherStep {
        @Override
        public List<?> words() {
            return List.of("add-all-arguments");
        }
    }
}
