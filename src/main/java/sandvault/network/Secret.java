package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import sandvault.config.ApiKey;
import sandvault.config.GitHubSettings;
import sandvault.config.Settings;
import sandvault.os.Failure;
import sandvault.session.VaultContext;
import sandvault.vault.Host;

/** Gets an API key's real value. No message shows any of it. */
public final class Secret {
    static final String GITHUB_TOKEN = "the GitHub token";
    static final int MAX_BYTES = 8192;

    /** A shorter API key is a dummy, such as local servers accept, and would match ordinary text. */
    private static final int SHORTEST = 12;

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
                : keptOut(
                        settings,
                        GITHUB_TOKEN,
                        github.get().from(),
                        mayUseTerminal ->
                                withoutName(source(github.get(), context).fetch(mayUseTerminal)),
                        context.host());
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

    /** The secret for a git server may be NAME:TOKEN. */
    static String withoutName(String secret) {
        return secret.substring(secret.indexOf(':') + 1);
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
        return new SecretSource(title(key) + " (" + key.origin() + ")", key.name(), key.from(), context);
    }

    static Credential.Source source(GitHubSettings github, VaultContext context) {
        return new SecretSource(
                GITHUB_TOKEN + " (" + github.origin() + ")", GitHubSettings.KEY_NAME, github.from(), context);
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
}
