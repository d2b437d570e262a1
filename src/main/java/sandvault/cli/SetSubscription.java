package sandvault.cli;

import java.io.IOException;
import java.util.Optional;
import sandvault.config.ApiKey;
import sandvault.config.Subscription;
import sandvault.network.StoredApiKeys;
import sandvault.network.SubscriptionInput;
import sandvault.os.Console;
import sandvault.os.Failure;
import sandvault.vault.Vault;

/** {@code sv key set} for the name of a subscription. */
record SetSubscription(Invocation invocation, Subscription subscription) {
    /** @param where names the vault, if that needs saying */
    void run(StoredApiKeys stored, String where) throws IOException {
        Console console = invocation.console();
        if (console.readsTerminal()) {

            console.notice(instructions());
        }
        var input = SubscriptionInput.read(
                subscription, console.secretInput("The token of " + subscription.title() + ": "));
        if (!input.isSubscription() && stored.holds(subscription)) {
            throw new Failure("the stored token of " + subscription.title() + " stays as it is. " + input.mistake());
        }
        input.storeIn(stored);
        Optional<ApiKey> key = Invocation.SETTINGS.load(invocation.context()).settings().keys().stream()
                .filter(one -> one.name().equals(name()))
                .findFirst();
        if (input.isSubscription()) {
            console.notice("stored the token of " + subscription.title() + where + ". " + use(key));
        } else if (key.isPresent()) {
            console.notice("stored the API key " + name() + where + ". " + input.mistake() + " " + use(key));
        } else {
            console.notice("stored the API key " + name() + where + ", but it is not used unless [keys." + name()
                    + "] in the settings defines a service of your own. " + input.mistake() + " " + instructions());
        }
    }

    private String use(Optional<ApiKey> key) {
        if (key.isEmpty()) {
            return "It is not used, as a [keys] table of the settings already has one of its environment variables.";
        }
        if (!(key.get().from() instanceof ApiKey.From.Stored)) {
            return "It is not used, as " + key.get().origin() + " names another source.";
        }
        return "`" + vault().command(name()) + "` now uses it, through a placeholder in "
                + key.get().keyVariable() + "."
                + (subscription == Subscription.CODEX
                        ? " Delete the auth.json that it came from, without `codex logout`, which would revoke the login."
                        : "");
    }

    private String instructions() {
        return switch (subscription) {
            case CLAUDE ->
                "To get a subscription's token, run `claude setup-token` on a machine that has Claude Code, and sign in. "
                        + "It prints a token that lasts for a year.";
            case CODEX ->
                "Sign in once more for sv, as two programs cannot share a ChatGPT login: `d=$(mktemp -d) && "
                        + "CODEX_HOME=$d codex login && " + vault().command("key set codex")
                        + " <$d/auth.json; rm -r $d`.";
            case COPILOT ->
                "To get a subscription's token, create a fine-grained token with only the permission Copilot Requests at "
                        + "https://github.com/settings/personal-access-tokens/new.";
        };
    }

    private String name() {
        return subscription.keyName();
    }

    private Vault vault() {
        return invocation.context().vault();
    }
}
