package sandvault.tmux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import sandvault.os.Failure;

class HandoverTest {
    private final Handover handover = new Handover(
            "id",
            "scope",
            2,
            Path.of("/a folder"),
            Map.of("EMPTY", "", "LINES", "a\nb=é"),
            List.of("shell", "--", "", "rm", "-r", "a/b", ""));

    @Test
    void itArrivesWhole() {
        assertThat(Handover.parse(handover.bytes())).isEqualTo(handover);
    }

    @Test
    void oneThatIsCutShortAnywhereIsRefused() {
        byte[] bytes = handover.bytes();
        for (int length = 0; length < bytes.length; length++) {
            byte[] start = Arrays.copyOf(bytes, length);
            assertThatThrownBy(() -> Handover.parse(start)).isInstanceOf(Failure.class);
        }
    }
}
