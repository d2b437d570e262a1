package sandvault.ios;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.os.Programs;
import sandvault.session.VaultContext;
import sandvault.vault.TrustedPath;

/** Runs simctl and iosef as the host user, with no shell, in a folder that is the bridge's alone. */
record Tool(VaultContext context, Path folder) {
    static final Duration SIMCTL_LIMIT = Duration.ofMinutes(2);
    private static final int TIMED_OUT = 124;
    private static final int MISSING = 127;
    private static final int MAX_OUTPUT = 16 << 20;

    record Result(int status, String out, String err) {
        boolean succeeded() {
            return status == 0;
        }

        String complaint() {
            // iosef gives its reasons on stdout.
            return Stream.of(err, out)
                    .map(String::strip)
                    .filter(text -> !text.isEmpty())
                    .findFirst()
                    .orElse("the tool ended with exit code " + status);
        }
    }

    Result simctl(String... words) throws IOException {
        return simctl(SIMCTL_LIMIT, List.of(words));
    }

    Result simctl(Duration limit, List<String> words) throws IOException {
        return run(
                limit,
                Stream.concat(Stream.of("xcrun", "simctl"), words.stream()).toList());
    }

    Result iosef(Duration limit, String device, String action, List<String> words) throws IOException {
        var command =
                new ArrayList<>(find("iosef").isPresent() ? List.of("iosef") : List.of("uv", "tool", "run", "iosef"));
        command.addAll(List.of(action, "--local", "--device", device));
        command.addAll(words);
        return run(limit, command);
    }

    Optional<TrustedPath> find(String program) {
        var folders = new ArrayList<>(context.platform().system().systemPath());
        // uv installs its tools here.
        folders.add(context.host().home().resolve(".local/bin"));
        return context.userPrograms().find(program, folders);
    }

    Result run(Duration limit, List<String> command) throws IOException {
        Optional<TrustedPath> program = find(command.getFirst());
        if (program.isEmpty()) {
            return new Result(MISSING, "", command.getFirst() + " is not installed on the host");
        }
        ProcessBuilder builder = context.userPrograms().builder(program.get(), command.subList(1, command.size()));
        // The tool ignores Ctrl-C, which is meant for the session's program.
        builder.command().addAll(0, List.of("/bin/sh", "-c", "trap '' INT; exec \"$@\"", "sv"));
        Path out = Files.createTempFile(folder, "out", "");
        Path err = Files.createTempFile(folder, "err", "");
        try {
            Process process = builder.directory(folder.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            return Programs.endsWithin(process, limit)
                    ? new Result(process.exitValue(), text(out), text(err))
                    : new Result(
                            TIMED_OUT,
                            text(out),
                            command.getFirst() + " gave no answer in " + limit.toSeconds() + " s");
        } finally {
            Files.deleteIfExists(out);
            Files.deleteIfExists(err);
        }
    }

    private static String text(Path file) throws IOException {
        try (var input = Files.newInputStream(file)) {
            return new String(input.readNBytes(MAX_OUTPUT), UTF_8);
        }
    }
}
