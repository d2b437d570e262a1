package sandvault.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import sandvault.os.Digests;
import sandvault.os.Failure;
import sandvault.os.Json;
import sandvault.os.Programs;
import sandvault.vault.Host;

/** Runs programs inside a session, with that session's PATH and variables. */
record Tools(Host host, Map<String, String> overrides) {
    private static final Duration DOWNLOAD_LIMIT = Duration.ofMinutes(20);
    private static final String MAX_DOWNLOAD = "500M";
    private static final int LINES_SHOWN = 12;

    Tools(Host host) {
        this(host, Map.of());
    }

    Tools with(Map<String, String> variables) {
        var all = new HashMap<>(overrides);
        all.putAll(variables);
        return new Tools(host, all);
    }

    Tools withFirstOnPath(Path folder) {
        return with(Map.of("PATH", folder + ":" + searchPath()));
    }

    List<Path> findAll(String name) {
        return places(name).stream().filter(Tools::isProgram).toList();
    }

    /** Where a program of that name could be. Relative folders are left out, or a project could supply the agent. */
    List<Path> places(String name) {
        return Arrays.stream(searchPath().split(":", -1))
                .filter(folder -> folder.startsWith("/"))
                .map(folder -> Path.of(folder, name).normalize())
                .toList();
    }

    static boolean isProgram(Path file) {
        return Files.isRegularFile(file) && Files.isExecutable(file);
    }

    /** The first bytes of a program, if it can be read. */
    static String start(Path program) throws IOException {
        if (!Files.isReadable(program)) {
            return "";
        }
        try (var input = Files.newInputStream(program)) {
            return new String(input.readNBytes(80), ISO_8859_1);
        }
    }

    /** An address without its user name and password. */
    static String shown(String address) {
        return address.replaceFirst("//[^/]*@", "//");
    }

    Programs.Result run(List<String> command, Duration limit) throws IOException {
        var words = new ArrayList<>(command);
        if (!command.getFirst().startsWith("/")) {
            words.set(
                    0,
                    findAll(command.getFirst()).stream()
                            .findFirst()
                            .orElseThrow(() -> new Failure(command.getFirst() + " is missing. Install it on the host."))
                            .toString());
        }
        // A file, as a pipe would stay open in whatever the program leaves running.
        Path log = Files.createTempFile("sv-", ".log");
        try {
            // Not in the project, whose .npmrc could name any registry.
            var builder = new ProcessBuilder(words).directory(new File("/")).redirectErrorStream(true);
            builder.environment().clear();
            builder.environment().putAll(host.variablesForChildren());
            builder.environment().putAll(overrides);
            Process process = builder.redirectInput(Redirect.from(new File("/dev/null")))
                    .redirectOutput(log.toFile())
                    .start();
            boolean ended = Programs.endsWithin(process, limit);
            String output = new String(Files.readAllBytes(log), UTF_8).strip();
            return new Programs.Result(
                    Programs.await(process), ended ? output : output + "\n(stopped after " + limit.toSeconds() + " s)");
        } finally {
            Files.delete(log);
        }
    }

    /** Returns the output of a step that has to succeed. */
    String check(String step, List<String> command, Duration limit) throws IOException {
        Programs.Result result = run(command, limit);
        if (!result.succeeded()) {
            List<String> lines = result.output().lines().toList();
            throw new Failure(step + " failed with status " + result.status() + ":\n"
                    + String.join("\n", lines.subList(Math.max(0, lines.size() - LINES_SHOWN), lines.size())));
        }
        return result.output();
    }

    /** Fetches all of a file or fails, and returns its SHA-256. curl heeds the variables for a proxy and a CA. */
    String download(String address, Path file) throws IOException {
        var curl = new ArrayList<>(List.of("curl", "--fail", "--silent", "--show-error", "--location"));
        curl.addAll(List.of("--proto-redir", "=https", "--connect-timeout", "20", "--max-filesize", MAX_DOWNLOAD));
        // In a file, as arguments show in ps, and a mirror's address may hold a password.
        Path settings = Files.writeString(Files.createTempFile("sv-", ".curl"), "url = " + Json.line(address) + "\n");
        curl.addAll(List.of("--output", file.toString(), "--config", settings.toString()));
        try {
            check("downloading " + shown(address), curl, DOWNLOAD_LIMIT);
        } finally {
            Files.delete(settings);
        }
        return HexFormat.of().formatHex(Digests.sha256().digest(Files.readAllBytes(file)));
    }

    private String searchPath() {
        return overrides.getOrDefault("PATH", host.variable("PATH"));
    }
}
