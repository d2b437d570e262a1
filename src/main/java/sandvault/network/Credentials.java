package sandvault.network;

import java.util.List;
import sandvault.config.ApiKey;

/**
 * The secrets that a session gets placeholders for.
 *
 * @param neededVariables those in which the session's agent looks for its API key
 * @param fetchesAtStart is false for a session of sv's own, in which no command of the user's may ask questions
 */
public record Credentials(List<ApiKey> keys, List<String> neededVariables, boolean fetchesAtStart) {
    public static final Credentials NONE = new Credentials(List.of(), List.of(), false);

    /** Whether the session would be of no use without that API key. An agent that has a subscription uses no other. */
    boolean needs(ApiKey key) {
        return isForAgent(key)
                && (key.subscription().isPresent()
                        || keys.stream().noneMatch(other -> other.subscription().isPresent() && isForAgent(other)));
    }

    private boolean isForAgent(ApiKey key) {
        return neededVariables.contains(key.keyVariable());
    }
}
