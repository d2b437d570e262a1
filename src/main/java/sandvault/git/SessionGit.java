package sandvault.git;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import sandvault.os.Background;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.session.VaultContext;
import sandvault.vault.UserPrograms;

/**
 * Runs git on one git directory, inside a session that has no working tree. A session may have damaged that directory, so no
 * command gets more than its time limit.
 */
record SessionGit(VaultContext context, Path gitFolder, Duration limit) implements Git {
    private static final Duration USUAL_LIMIT = Duration.ofSeconds(30);
    private static final Duration LONG_LIMIT = Duration.ofMinutes(10);

    SessionGit(VaultContext context, Path gitFolder) {
        this(context, gitFolder, USUAL_LIMIT);
    }

    /** For a command whose work grows with the size of the commits. */
    SessionGit patient() {
        return new SessionGit(context, gitFolder, LONG_LIMIT);
    }

    @Override
    public HostTools.Answer attempt(String input, List<String> words) throws IOException {
        Process process = builder(words).redirectInput(Redirect.PIPE).start();
        Background<Boolean> inTime = Background.start(() -> Programs.endsWithin(process, limit));
        HostTools.Answer answer = HostTools.answerOf(process, input);
        if (!inTime.await()) {
            throw new Failure("`git " + words.getFirst() + "` did not end within " + limit.toSeconds() + " seconds");
        }
        return answer;
    }

    private ProcessBuilder builder(List<String> words) throws IOException {
        UserPrograms programs = context.userPrograms();
        var arguments = new ArrayList<>(List.of("-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"));
        arguments.addAll(words);
        ProcessBuilder builder = programs.builder(
                programs.find("git").orElseThrow(() -> new Failure("the sandbox has no git")), arguments);
        Path empty = Files.createDirectories(Path.of(context.host().variable("TMPDIR"), "no-working-tree"));
        builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        builder.environment()
                .putAll(Map.of(
                        "GIT_DIR", gitFolder.toString(),
                        "GIT_WORK_TREE", empty.toString(),
                        "GIT_CONFIG_GLOBAL", "/dev/null",
                        "GIT_ALLOW_PROTOCOL", "none",
                        "GIT_NO_REPLACE_OBJECTS", "1"));
        return builder.directory(empty.toFile());
    }
}
