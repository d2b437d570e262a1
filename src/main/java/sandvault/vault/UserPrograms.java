package sandvault.vault;

import java.io.File;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import sandvault.os.Failure;

/**
 * Finds and starts the user's own programs, such as git, on the host. A shared project's folders are often on the
 * user's PATH or in other environment variables, so those are skipped.
 */
public record UserPrograms(Host host, Trust trust) {
    /** A relative entry in these environment variables means the working folder, which may be a share. */
    private static final Set<String> SEARCH_PATHS = Set.of("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH");

    public Optional<TrustedPath> find(String name) {
        return find(name, List.of());
    }

    /** Finds a program on the user's PATH, or else in {@code moreFolders}. */
    public Optional<TrustedPath> find(String name, List<Path> moreFolders) {
        var folders = new ArrayList<>(host.pathFolders());
        folders.addAll(moreFolders);
        return folders.stream()
                .flatMap(folder -> trust.check(folder.resolve(name)).stream())
                .filter(program -> Files.isRegularFile(program.real()) && Files.isExecutable(program.real()))
                .findFirst();
    }

    /** Prepares a process that starts in {@code /}, with no input and with the {@link #variables}. */
    public ProcessBuilder builder(TrustedPath program, List<String> arguments) {
        var builder = new ProcessBuilder(program.toString());
        builder.command().addAll(arguments);
        builder.environment().clear();
        builder.environment().putAll(variables());
        return builder.directory(new File("/")).redirectInput(Redirect.from(new File("/dev/null")));
    }

    /** Prepares a command of the settings. It fails if a session could have written the program or a file that an argument names. */
    public ProcessBuilder builder(List<String> command) {
        List<String> arguments = command.subList(1, command.size());
        for (String word : arguments) {
            if (trust.isUntrustedIn(word, host.home())) {
                throw new Failure("an argument of " + command.getFirst() + " names a file that a sandbox can change.");
            }
        }
        ProcessBuilder builder = builder(program(command.getFirst()), arguments);
        builder.environment().put("PWD", "/");
        return builder;
    }

    private TrustedPath program(String name) {
        if (!name.contains("/")) {
            return find(name).orElseThrow(() -> new Failure(name + " is not on your PATH."));
        }
        Path file = host.home().resolve(name.replaceFirst("^~/", ""));
        TrustedPath program = trust.require(file, file + " lies where a sandbox can change it.");
        if (!Files.isExecutable(program.real())) {
            throw new Failure("the program " + file + " is missing. Install it and try again.");
        }
        return program;
    }

    /** The user's environment variables, without the paths in them that a session could have written. */
    public Map<String, String> variables() {
        var variables = new HashMap<String, String>();
        host.variablesForChildren().forEach((name, value) -> {
            var kept = new ArrayList<>(List.of(value.split(":", -1)));
            kept.removeIf(entry ->
                    entry.startsWith("/") ? trust.check(Path.of(entry)).isEmpty() : SEARCH_PATHS.contains(name));
            // A command or options can name such a path too, as in GIT_SSH_COMMAND or NODE_OPTIONS.
            if (trust.isUntrustedIn(String.join(":", kept), host.home())) {
                kept.clear();
            }
            // git stops if a numbered value is missing.
            if (!kept.isEmpty() || name.startsWith("GIT_CONFIG_VALUE_")) {
                variables.put(name, String.join(":", kept));
            }
        });
        // An empty PATH would mean the working folder.
        variables.putIfAbsent("PATH", "/usr/bin:/bin");
        return variables;
    }
}
