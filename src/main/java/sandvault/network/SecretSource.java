package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import sandvault.config.ApiKey;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.session.VaultContext;

/** Gets one secret from an environment variable, a command or the user's stored secrets. */
final class SecretSource implements Credential.Source {
    /** The limit is long enough to unlock a password manager. */
    private static final Duration COMMAND_LIMIT = Duration.ofMinutes(2);

    /** The JDK cannot start a program with no controlling terminal, and macOS has no setsid program. */
    private static final List<String> WITHOUT_TERMINAL =
            List.of("perl", "-MPOSIX", "-e", "setsid; exec { $ARGV[0] } @ARGV; exit 127", "--");

    private final String title;
    private final String storedName;
    private final ApiKey.From from;
    private final VaultContext context;
    private volatile @Nullable Process running;

    SecretSource(String title, String storedName, ApiKey.From from, VaultContext context) {
        this.title = title;
        this.storedName = storedName;
        this.from = from;
        this.context = context;
    }

    @Override
    public String fetch(boolean mayUseTerminal) throws IOException {
        try {
            return switch (from) {
                case ApiKey.From.Variable(String name) ->
                    Secret.read(
                            new ByteArrayInputStream(
                                    context.host().variable(name).getBytes(UTF_8)),
                            "the environment variable " + name);
                case ApiKey.From.Command(List<String> words) -> run(words, mayUseTerminal);
                case ApiKey.From.Stored() -> new StoredApiKeys(context.host(), context.vault()).read(storedName);
            };
        } catch (Failure | IOException e) {
            throw new Failure("cannot get " + title + ": " + Failure.textOf(e));
        }
    }

    @Override
    public void cancel() {
        Process process = running;
        if (process != null) {
            var _ = Programs.endsWithin(process, Duration.ZERO);
        }
    }

    private String run(List<String> words, boolean mayUseTerminal) throws IOException {
        ProcessBuilder builder = context.userPrograms()
                .builder(words)
                .redirectError(mayUseTerminal ? Redirect.INHERIT : Redirect.DISCARD);
        if (!mayUseTerminal) {
            // The session reads that terminal too, and could catch a passphrase that is typed for the command.
            builder.command().addAll(0, Programs.builder(WITHOUT_TERMINAL).command());
            builder.environment().remove("GPG_TTY");
        }
        Process process = builder.start();
        running = process;
        var output = new FutureTask<>(() -> {
            try (var stream = process.getInputStream()) {
                return stream.readNBytes(Secret.MAX_BYTES + 1);
            }
        });
        Thread.ofPlatform().daemon().start(output);
        boolean ended = Programs.endsWithin(process, COMMAND_LIMIT);
        if (!ended || process.exitValue() != 0) {
            throw new Failure(words.getFirst()
                    + (ended ? " ended with status " + process.exitValue() : " did not end within 2 minutes") + ".");
        }
        try {
            return Secret.read(
                    new ByteArrayInputStream(output.get(5, TimeUnit.SECONDS)), "the output of " + words.getFirst());
        } catch (ExecutionException | InterruptedException | TimeoutException e) {
            throw new Failure(words.getFirst() + " left its output open.");
        }
    }
}
