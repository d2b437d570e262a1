package sandvault.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sandvault.config.Subscription;
import sandvault.os.Failure;

class SubscriptionInputTest {
    @ParameterizedTest
    @CsvSource({
        "CLAUDE, sk-ant-api03-x, sv key set anthropic",
        "CLAUDE, sk-or-x, claude setup-token",
        "CODEX, sk-proj-x, sv key set openai",
        "CODEX, at-x, auth.json",
        "COPILOT, ghp_x, classic",
        "COPILOT, sk-x, github_pat_"
    })
    void anotherKindOfSecretIsNamed(Subscription subscription, String text, String advice) throws IOException {
        SubscriptionInput input = read(subscription, text);

        assertThat(input.isSubscription()).isFalse();
        assertThat(input.mistake()).contains(advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"tokens":                                                          | not valid JSON
            {"OPENAI_API_KEY": "sk-secret", "tokens": null}                     | sv key set openai
            {"tokens": {"access_token": "secret"}}                              | refresh_token in auth.json is empty
            {"tokens": {"access_token": "a\\nsecret", "refresh_token": "b"}}    | more than one line
            {"tokens": {"access_token": "a.secret!.c", "refresh_token": "b"}}   | does not name
            """)
    void aFaultyLoginFileIsRefusedWithoutBeingShown(String text, String cause) {
        assertThatThrownBy(() -> read(Subscription.CODEX, text))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("secret");
    }

    private static SubscriptionInput read(Subscription subscription, String text) throws IOException {
        return SubscriptionInput.read(subscription, new ByteArrayInputStream(text.getBytes(UTF_8)));
    }
}
