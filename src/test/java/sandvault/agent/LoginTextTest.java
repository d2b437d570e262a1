package sandvault.agent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoginTextTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            .claude/.credentials.json           | {"claudeAiOauth": {"accessToken": "sk-ant-oat01-x", "expiresAt": 1}}
            .claude.json#primaryApiKey          | {"numStartups": 3, "primaryApiKey": "sk-ant-api03-x"}
            .codex/auth.json                    | {"OPENAI_API_KEY": null, "tokens": {"refresh_token": "rt.1"}}
            .codex/auth.json                    | {"OPENAI_API_KEY": "sk-proj-x"}
            .copilot/config.json#authTokens     | // Managed.\\n{"authTokens": {"https://github.com:me": {"token": "gho_x"}}}
            .copilot/config.json#copilot_tokens | {"copilot_tokens": {"https://github.com:me": "gho_x"}}
            .gemini/mcp-oauth-tokens.json       | [{"serverName": "a", "token": {"accessToken": "x"}}]
            .gemini/gemini-credentials.json     | 0a1b:2c3d:4e5f
            .pi/agent/auth.json                 | {"anthropic": {"type": "oauth", "access": "x", "refresh": "y"}}
            .local/share/opencode/auth.json     | {"openai": {"type": "api", "key": "sk-x"}}
            .config/gh/hosts.yml                | github.com:\\n    user: me\\n    oauth_token: gho_x
            .git-credentials                    | https://me@example.com\\nhttps://me:secret@example.com
            .netrc                              | machine example.com\\n  login me\\n  password secret
            """)
    void aSecretIsALogin(String entry, String text) {
        assertThat(LoginText.holdsLogin(entry, text.replace("\\n", "\n"))).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            .claude/.credentials.json       | {"mcpOAuth": {"a": {"serverUrl": "https://a.test", "accessToken": ""}}}
            .claude.json#primaryApiKey      | {"oauthAccount": {"emailAddress": "a@b.test"}, "cached": {"key": "tip"}}
            .codex/auth.json                | {"OPENAI_API_KEY": "sk-sv-1-sandvault-placeholder", "auth_mode": "apikey"}
            .codex/auth.json                | {"tokens":
            .codex/auth.json                | ` `
            .copilot/config.json#authTokens | // Managed.\\n{"authTokens": {}, "loggedInUsers": [{"login": "me"}]}
            .gemini/google_accounts.json    | {"active": "a@b.test", "old": ["c@b.test"]}
            .gemini/mcp-oauth-tokens.json   | [{"token": {"tokenType": "Bearer"}}]
            .pi/agent/auth.json             | {}
            .pi/agent/auth.json             | {"a": {"type": "api_key", "key": "$MY_KEY"}, "b": {"key": "!pass show b"}}
            .config/gh/hosts.yml            | github.com:\\n    oauth_token: ""\\n    oauth_token:\\n    user: me
            .git-credentials                | https://me@example.com:8443/a\\nhttps://me:@example.com
            .netrc                          | # password secret\\nmachine password.test login me
            """)
    void aFileWithoutASecretIsNone(String entry, String text) {
        assertThat(LoginText.holdsLogin(entry, text.replace("\\n", "\n"))).isFalse();
    }
}
