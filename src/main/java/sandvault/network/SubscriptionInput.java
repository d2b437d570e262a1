package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import sandvault.config.Subscription;
import sandvault.os.Failure;

/** What the user gave {@code sv key set} under the name of a subscription. It is no record, as it holds secrets. */
public final class SubscriptionInput {
    private static final int MAX_BYTES = 64 << 10;

    private final Subscription subscription;
    private final List<String> tokens;

    private SubscriptionInput(Subscription subscription, List<String> tokens) {
        this.subscription = subscription;
        this.tokens = tokens;
    }

    public static SubscriptionInput read(Subscription subscription, InputStream input) throws IOException {
        byte[] bytes = input.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new Failure("stdin holds more than " + MAX_BYTES + " bytes, which is too long for a login.");
        }
        String text = new String(bytes, UTF_8).strip();
        return new SubscriptionInput(
                subscription,
                subscription == Subscription.CODEX && text.startsWith("{")
                        ? ChatGptLogin.ofAuthFile(text).lines()
                        : List.of(Secret.read(new ByteArrayInputStream(bytes), "stdin")));
    }

    /** Whether the API key of that name is in fact the subscription's token. */
    public static boolean isStoredAs(String name, Subscription subscription, StoredApiKeys stored) throws IOException {
        return new SubscriptionInput(subscription, List.of(stored.read(name))).isSubscription();
    }

    /** Anything else may be the API key of a service that the user is about to define under this name. */
    public boolean isSubscription() {
        return switch (subscription) {
            case CLAUDE -> startsWith("sk-ant-oat");
            case CODEX -> tokens.size() == 2;
            case COPILOT -> startsWith("github_pat_") || startsWith("gho_") || startsWith("ghu_");
        };
    }

    /** Says why this is not the subscription's token, as a sentence. */
    public String mistake() {
        return switch (subscription) {
            case CLAUDE ->
                startsWith("sk-ant-api")
                        ? "This is an API key, which is billed by use, and belongs in `sv key set anthropic`."
                        : "This is not a token of `claude setup-token`, as those start with sk-ant-oat.";
            case CODEX ->
                startsWith("sk-")
                        ? "This is an API key, which is billed by use, and belongs in `sv key set openai`."
                        : "This is not the auth.json of `codex login`.";
            case COPILOT ->
                startsWith("ghp_")
                        ? "This is a classic token, and Copilot accepts only a fine-grained one."
                        : "This is not a GitHub token that Copilot accepts, as those start with github_pat_, gho_ or ghu_.";
        };
    }

    public void storeIn(StoredApiKeys stored) throws IOException {
        if (isSubscription()) {
            stored.setSubscription(subscription, tokens);
        } else {
            stored.write(subscription.keyName(), tokens.getFirst());
        }
    }

    private boolean startsWith(String prefix) {
        return tokens.getFirst().startsWith(prefix);
    }
}
