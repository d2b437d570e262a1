package sandvault.home;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClipboardTest {
    @Test
    void appleScriptsTextIsDecodedAndOtherTextIsNoImage() {
        assertThat(Clipboard.png("«data PNGf89504E470D0A1A0A»\n".getBytes(UTF_8)))
                .hasValueSatisfying(image -> assertThat(image).asHexString().isEqualTo("89504E470D0A1A0A"));
        assertThat(Clipboard.png("«data PNGf4142»".getBytes(UTF_8))).isEmpty();
        assertThat(Clipboard.png("a password".getBytes(UTF_8))).isEmpty();
    }
}
