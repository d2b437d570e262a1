package sandvault.network;

import java.util.List;
import java.util.Optional;
import sandvault.config.AgentSummary;
import sandvault.config.ApiKey;

/**
 * The secrets that a session gets placeholders for.
 *
 * @param agent empty for a shell
 * @param fetchesAtStart is false for a session of sv's own, in which no command of the user's may ask questions
 */
public record Credentials(List<ApiKey> keys, Optional<AgentSummary> agent, boolean fetchesAtStart) {
    public static final Credentials NONE = new Credentials(List.of(), Optional.empty(), false);

    /** Whether the session would be of no use without that API key. An agent that has a subscription uses no other. */
    boolean needs(ApiKey key) {
        return isForAgent(key)
                && (key.subscription().isPresent()
                        || keys.stream().noneMatch(other -> other.subscription().isPresent() && isForAgent(other)));
    }

    /** Whether the program that uses that API key is the session's agent, or one that its shell may start. */
    boolean mayBeUsed(ApiKey key) {
        return agent.isEmpty() || isForAgent(key);
    }

    private boolean isForAgent(ApiKey key) {
        return agent.isPresent() && agent.get().keyVariables().contains(key.keyVariable());
    }
}
