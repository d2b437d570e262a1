package sandvault.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.handler.codec.http.HttpMethod;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sandvault.config.ApiKey;
import sandvault.config.Subscription;

class KeyRouteTest {
    private static final List<ApiKey> KEYS = Stream.of(Subscription.values())
            .map(subscription -> ApiKey.builtIn(subscription, List.of()).orElseThrow())
            .toList();

    @ParameterizedTest
    @CsvSource({
        "POST, /claude/v1/messages?beta=true, api.anthropic.com/v1/messages?beta=true",
        "GET, /codex/models?client_version=1, chatgpt.com/backend-api/codex/models?client_version=1",
        "POST, /copilot/chat/completions, api.githubcopilot.com/chat/completions",
        "GET, /copilot_internal/user, api.github.com/copilot_internal/user",
        "GET, /copilot/copilot_internal/team_customizations, api.github.com/copilot_internal/team_customizations",
        "GET, /copilot/mcp_registry, api.github.com/copilot/mcp_registry"
    })
    void whatAnAgentNeedsGoesToItsService(String method, String target, String address) throws Refusal {
        KeyRoute route = KeyRoute.of(KEYS, HttpMethod.valueOf(method), target);

        assertThat(route.key().upstream().getHost() + route.target()).isEqualTo(address);
    }

    @ParameterizedTest
    @CsvSource({
        "POST, /claude/api/oauth/claude_cli/create_api_key",
        "POST, /claude/v1/messages/batches",
        "DELETE, /claude/v1/messages",
        "GET, /claude/copilot_internal/user",
        "GET, /codex/models/../../conversations",
        "GET, /copilot_internal/v2/token",
        "GET, /copilot/copilot_internal/v2/token",
        "POST, /copilot_internal/user",
        "POST, /copilot/mcp",
        "GET, /copilot/user/repos"
    })
    void aSubscriptionsTokenGoesNowhereElse(String method, String target) {
        assertThatThrownBy(() -> KeyRoute.of(KEYS, HttpMethod.valueOf(method), target))
                .isInstanceOf(Refusal.class);
    }

    @Test
    void aTokenForAnotherUpstreamIsNotSentToGitHub() throws Refusal {
        ApiKey key = KEYS.getLast().at(URI.create("https://gateway.test"));

        assertThat(KeyRoute.of(List.of(key), HttpMethod.GET, "/copilot_internal/user")
                        .key()
                        .upstream())
                .hasHost("gateway.test");
    }
}
