package sandvault.config;

import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * An agent's subscription, whose token stays on the host as an API key does. Such a token often opens more than the
 * models, and can even obtain other credentials, so it is sent only with requests for the listed paths.
 */
public enum Subscription {
    /** Its base URL has a variable of its own, as other programs may need ANTHROPIC_BASE_URL for an API key. */
    CLAUDE(
            "Claude",
            "https://api.anthropic.com",
            "CLAUDE_CODE_OAUTH_TOKEN",
            "CLAUDE_SUBSCRIPTION_URL",
            List.of("/v1/messages", "/v1/messages/count_tokens", "/v1/models")),
    CODEX(
            "ChatGPT",
            "https://chatgpt.com/backend-api/codex",
            "CODEX_SUBSCRIPTION_TOKEN",
            "CODEX_SUBSCRIPTION_URL",
            List.of("/responses", "/responses/compact", "/models")),
    COPILOT(
            "Copilot",
            "https://api.githubcopilot.com",
            "COPILOT_GITHUB_TOKEN",
            "COPILOT_API_URL",
            List.of(
                    "/chat/completions",
                    "/responses",
                    "/v1/messages",
                    "/models",
                    "/models/session",
                    "/models/session/intent",
                    "/auto"));

    /** Copilot reads the user's plan and the organisation's policy there, and blocks MCP servers if it cannot. */
    private static final List<String> COPILOT_ACCOUNT_PATHS = List.of(
            "/copilot_internal/user",
            "/copilot_internal/managed_settings",
            "/copilot_internal/team_customizations",
            "/copilot_internal/content_exclusion",
            "/copilot/mcp_registry");

    private final String product;
    final String upstream;
    final String keyVariable;
    final String urlVariable;

    @SuppressWarnings("ImmutableEnumChecker") // Each comes from List.of.
    private final List<String> modelPaths;

    Subscription(String product, String upstream, String keyVariable, String urlVariable, List<String> modelPaths) {
        this.product = product;
        this.upstream = upstream;
        this.keyVariable = keyVariable;
        this.urlVariable = urlVariable;
        this.modelPaths = modelPaths;
    }

    public static Optional<Subscription> named(String name) {
        for (Subscription subscription : values()) {
            if (subscription.keyName().equals(name)) {
                return Optional.of(subscription);
            }
        }
        return Optional.empty();
    }

    /** The name for {@code sv key set}, which is also the agent's. */
    public String keyName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String title() {
        return "the " + product + " subscription";
    }

    /** Copilot ignores a token that does not look like one of GitHub's. */
    public String placeholderPrefix() {
        return this == COPILOT ? "github_pat_" : "";
    }

    public boolean isModelPath(String path) {
        return modelPaths.contains(path);
    }

    /** Whether a session may read that path at the {@link #accountServer}. */
    public boolean isAccountPath(String path) {
        return this == COPILOT && COPILOT_ACCOUNT_PATHS.contains(path);
    }

    /** An upstream of the user's own choice gets these requests too, as the token may not be meant for github.com. */
    public URI accountServer(URI modelServer) {
        return String.valueOf(modelServer.getHost()).endsWith(".githubcopilot.com")
                ? URI.create("https://api.github.com")
                : modelServer;
    }
}
