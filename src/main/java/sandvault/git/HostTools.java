package sandvault.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.session.VaultContext;
import sandvault.vault.TrustedPath;
import sandvault.vault.UserPrograms;

/**
 * Runs git and gh as the user, with the user's settings and credentials.
 *
 * @param settings git settings, which are passed in environment variables that {@code ps} does not show
 */
record HostTools(VaultContext context, Reporter reporter, Map<String, String> settings) {
    /**
     * None of the user's hooks is meant for sv's steps, and in a share they could run a session's code. By default git does not flush
     * refs, and a power cut would leave one of ours empty in the user's repository.
     */
    static final Map<String, String> USUAL_SETTINGS =
            Map.of("core.hooksPath", "/dev/null", "core.fsmonitor", "", "core.fsync", "committed");

    private static final int MAX_OUTPUT = 256 << 20;
    /** These environment variables, which are set when sv runs from a hook, would point git at another repository. */
    private static final Pattern PLACES = Pattern.compile(
            "GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|PREFIX|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|CONFIG)");

    /** A command's exit status, stdout and stderr. */
    record Answer(int status, String output, String complaint) {
        boolean succeeded() {
            return status == 0;
        }

        /** Splits the output of a command that ends each item with a NUL. */
        List<String> items() {
            return itemsOf(output);
        }
    }

    HostTools(VaultContext context, Reporter reporter) throws IOException {
        this(context, reporter, USUAL_SETTINGS);
        GitGuard.of(Path.of("/"), context).sayWhatIsLeftOut(reporter);
    }

    HostTools with(Map<String, String> more) {
        var all = new HashMap<>(settings);
        all.putAll(more);
        return new HostTools(context, reporter, all);
    }

    Git in(Path folder) {
        return (input, words) -> run(builder("git", folder, words), input);
    }

    /** The output of a git command that has to succeed, without its last line break. */
    String git(Path folder, String... words) throws IOException {
        return in(folder).run(words);
    }

    /** Returns a git command's output, or empty if it fails or prints nothing. */
    Optional<String> ask(Path folder, String... words) throws IOException {
        return Optional.of(tryGit(folder, words))
                .filter(Answer::succeeded)
                .map(Answer::output)
                .filter(text -> !text.isEmpty());
    }

    /** Runs a git command that ends each item with a NUL, and returns the items. */
    List<String> list(Path folder, String... words) throws IOException {
        return itemsOf(git(folder, words));
    }

    private static List<String> itemsOf(String output) {
        return Arrays.stream(output.split("\0", -1))
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /**
     * Runs git check-ignore. The answer's items are the ignored paths, with "./" in front so that a leading colon is
     * not pathspec magic.
     */
    Answer checkIgnore(Path top, List<String> paths, String... options) throws IOException {
        var words = new ArrayList<>(List.of("check-ignore", "-z", "--stdin"));
        words.addAll(List.of(options));
        return run(
                builder("git", top, words),
                paths.stream().map(path -> "./" + path + "\0").collect(Collectors.joining()));
    }

    Answer tryGit(Path folder, String... words) throws IOException {
        return run(builder("git", folder, List.of(words)), "");
    }

    /**
     * Runs git with its progress and questions going straight to the terminal. Use it only for a source that the user
     * named.
     */
    boolean show(Path folder, List<String> words) throws IOException {
        return Programs.await(builder("git", folder, words)
                        .redirectOutput(Redirect.DISCARD)
                        .redirectError(Redirect.INHERIT)
                        .start())
                == 0;
    }

    boolean has(String program) {
        return context.userPrograms().find(program).isPresent();
    }

    /** Every call comes through here, and gh runs git too. */
    ProcessBuilder builder(String program, Path folder, List<String> words) throws IOException {
        GitGuard guard = GitGuard.of(folder, context);
        var all = new HashMap<>(guard.settings());
        all.putAll(settings);
        UserPrograms user = context.userPrograms();
        TrustedPath file =
                user.find(program).orElseThrow(() -> new Failure(program + " is missing. Install it and try again."));
        reporter.detail("running " + program + " " + String.join(" ", words));
        ProcessBuilder builder = user.builder(file, words).directory(folder.toFile());
        Map<String, String> variables = builder.environment();
        variables.keySet().removeIf(name -> PLACES.matcher(name).matches());

        variables.putAll(guard.variables());
        // This keeps git from refreshing the index when it only reads the user's repository.
        variables.put("GIT_OPTIONAL_LOCKS", "0");
        String given = variables.getOrDefault("GIT_CONFIG_COUNT", "");
        int count = given.matches("\\d{1,6}") ? Integer.parseInt(given) : 0;
        for (var setting : all.entrySet()) {
            variables.put("GIT_CONFIG_KEY_" + count, setting.getKey());
            variables.put("GIT_CONFIG_VALUE_" + count++, setting.getValue());
        }
        variables.put("GIT_CONFIG_COUNT", Integer.toString(count));
        return builder;
    }

    static Answer run(ProcessBuilder builder, String input) throws IOException {
        return answerOf(builder.redirectInput(Redirect.PIPE).start(), input);
    }

    static Answer answerOf(Process process, String input) throws IOException {
        var complaint = new ByteArrayOutputStream();
        Thread.ofPlatform().daemon().start(() -> {
            try (var stream = process.getOutputStream()) {
                stream.write(input.getBytes(UTF_8));
            } catch (IOException e) {
                // The exit status tells why the program stopped reading.
            }
        });
        Thread listener = Thread.ofPlatform().daemon().start(() -> {
            try (var stream = process.getErrorStream()) {
                complaint.writeBytes(stream.readNBytes(1 << 16));
                stream.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                // The exit status is still available.
            }
        });
        String output;
        try (var stream = process.getInputStream()) {
            output = new String(stream.readNBytes(MAX_OUTPUT), UTF_8);
        }
        int status = Programs.await(process);
        Programs.join(listener);
        return new Answer(
                status,
                output.endsWith("\n") ? output.substring(0, output.length() - 1) : output,
                complaint.toString(UTF_8).strip());
    }
}
