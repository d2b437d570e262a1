package sandvault.network;

import java.io.IOException;
import java.util.List;
import sandvault.config.Subscription;
import sandvault.os.Failure;
import sandvault.session.VaultContext;

/** Gives one session the stored token of a subscription, and refreshes a ChatGPT login whose token was rejected. */
final class StoredSubscription implements Credential.Source {
    private final Subscription subscription;
    private final VaultContext context;
    private final StoredApiKeys stored;

    /** A session asks again only after the upstream has rejected this. */
    private String lastGiven = "";

    StoredSubscription(Subscription subscription, VaultContext context) {
        this.subscription = subscription;
        this.context = context;
        this.stored = new StoredApiKeys(context.host(), context.vault());
    }

    @Override
    public String fetch(boolean mayUseTerminal) throws IOException {
        try {
            lastGiven = lastGiven.isEmpty() ? tokens().getFirst() : stored.exclusively(this::renewed);
            return lastGiven;
        } catch (Failure | IOException e) {
            throw new Failure("cannot get the token of " + subscription.title() + ": " + Failure.textOf(e));
        }
    }

    /** A refresh token works once, so a session that finds another session's new token takes that. */
    private String renewed() throws IOException {
        List<String> tokens = tokens();
        if (subscription != Subscription.CODEX
                || tokens.size() < 2
                || !tokens.getFirst().equals(lastGiven)) {
            return tokens.getFirst();
        }
        ChatGptLogin login = new ChatGptRefresh(context).of(new ChatGptLogin(tokens.getFirst(), tokens.get(1)));
        stored.writeSubscription(subscription, login.lines());
        return login.accessToken;
    }

    private List<String> tokens() throws IOException {
        return stored.readSubscription(subscription);
    }
}
