package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import sandvault.config.ApiKey;
import sandvault.config.GitHubSettings;
import sandvault.config.Settings;
import sandvault.os.Failure;
import sandvault.os.Programs;
import sandvault.session.VaultContext;
import sandvault.vault.Host;

/** Gets an API key's real value. No message shows any of it. */
public final class Secret {
    static final String GITHUB_TOKEN = "the GitHub token";
    private static final int MAX_BYTES = 8192;

    /** A shorter API key is a dummy, such as local servers accept, and would match ordinary text. */
    private static final int SHORTEST = 12;

    /** The limit is long enough to unlock a password manager. */
    private static final Duration COMMAND_LIMIT = Duration.ofMinutes(2);

    private Secret() {}

    /**
     * Returns the settings without the passed environment variables that hold an API key. That applies to sessions that
     * get no placeholder too.
     */
    public static Settings keptOut(VaultContext context) throws IOException {
        Settings settings = context.settings();
        for (ApiKey key : settings.keys()) {
            settings = keptOut(settings, title(key), key.from(), source(key, context), context.host());
        }
        Optional<GitHubSettings> github = settings.github();
        return github.isEmpty()
                ? settings
                : keptOut(settings, GITHUB_TOKEN, github.get().from(), source(github.get(), context), context.host());
    }

    private static Settings keptOut(
            Settings settings, String title, ApiKey.From from, Credential.Source source, Host host) throws IOException {
        String secret;
        try {
            // A command may ask questions, so it runs only when its API key is needed.
            secret = from instanceof ApiKey.From.Command ? "" : source.fetch(true);
        } catch (Failure missing) {
            return settings;
        }
        if (!isWorthHiding(secret)) {
            return settings;
        }
        refuseInSettings(title, secret, settings);
        return settings.passing(name -> !host.variable(name).contains(secret));
    }

    static boolean isWorthHiding(String secret) {
        return secret.length() >= SHORTEST;
    }

    static String title(ApiKey key) {
        return key.subscription().map(one -> "the token of " + one.title()).orElse("the API key " + key.name());
    }

    static void refuseInSettings(String title, String secret, Settings settings) {
        if (settings.forSession().contains(secret)) {
            throw new Failure("the settings hold " + title
                    + " where sessions can read it, as under [env] or [agents]. Remove it there.");
        }
    }

    static Credential.Source source(ApiKey key, VaultContext context) {
        if (key.subscription().isPresent() && key.from() instanceof ApiKey.From.Stored) {
            return new StoredSubscription(key.subscription().get(), context);
        }
        return source(title(key) + " (" + key.origin() + ")", key.name(), key.from(), context);
    }

    static Credential.Source source(GitHubSettings github, VaultContext context) {
        return source(GITHUB_TOKEN + " (" + github.origin() + ")", GitHubSettings.KEY_NAME, github.from(), context);
    }

    /** The name is the one that {@code sv key set} stores it under. */
    private static Credential.Source source(String title, String name, ApiKey.From from, VaultContext context) {
        return mayPrint -> {
            try {
                return switch (from) {
                    case ApiKey.From.Variable(String variable) ->
                        read(
                                new ByteArrayInputStream(
                                        context.host().variable(variable).getBytes(UTF_8)),
                                "the environment variable " + variable);
                    case ApiKey.From.Command(List<String> words) -> run(words, mayPrint, context);
                    case ApiKey.From.Stored() -> new StoredApiKeys(context.host(), context.vault()).read(name);
                };
            } catch (Failure | IOException e) {
                throw new Failure("cannot get " + title + ": " + Failure.textOf(e));
            }
        };
    }

    static String read(InputStream input, String source) throws IOException {
        byte[] bytes = input.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new Failure(source + " holds more than " + MAX_BYTES + " bytes, which is too long for an API key.");
        }
        String text = new String(bytes, UTF_8).replaceFirst("^\ufeff", "").strip();
        if (text.isEmpty()) {
            throw new Failure(source + " is empty.");
        }
        if (!text.chars().allMatch(c -> c >= ' ' && c <= '~')) {
            throw new Failure(source
                    + (text.indexOf(0) >= 0
                            ? " holds NUL bytes, as UTF-16 does."
                            : " holds more than one line, or a character that is not plain ASCII."));
        }
        return text;
    }

    private static String run(List<String> words, boolean mayPrint, VaultContext context) throws IOException {
        Process process = context.userPrograms()
                .builder(words)
                .redirectError(mayPrint ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.DISCARD)
                .start();
        var output = new FutureTask<>(() -> {
            try (var stream = process.getInputStream()) {
                return stream.readNBytes(MAX_BYTES + 1);
            }
        });
        Thread.ofPlatform().daemon().start(output);
        boolean ended = Programs.endsWithin(process, COMMAND_LIMIT);
        if (!ended || process.exitValue() != 0) {
            throw new Failure(words.getFirst()
                    + (ended ? " ended with status " + process.exitValue() : " did not end within 2 minutes") + ".");
        }
        try {
            return read(new ByteArrayInputStream(output.get(5, TimeUnit.SECONDS)), "the output of " + words.getFirst());
        } catch (ExecutionException | InterruptedException | TimeoutException e) {
            throw new Failure(words.getFirst() + " left its output open.");
        }
    }
}
