package sandvault.github;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CloneTokenMaskTest {
    @Test
    void theValueIsMaskedWhereverTheReplyIsCut() {
        String reply =
                "{\"\"temp_clone_token\" : \"ABC\", \"a\": {\"temp_clone_token\": null, \"b\": \"kept\", \"temp_clone_token\":\"DE\"}}";
        for (int cut = 0; cut < reply.length(); cut++) {
            var mask = new CloneTokenMask();

            assertThat(mask.next(reply.substring(0, cut)) + mask.next(reply.substring(cut)))
                    .isEqualTo(reply.replace("ABC", "***").replace("DE", "**"));
        }
    }
}
