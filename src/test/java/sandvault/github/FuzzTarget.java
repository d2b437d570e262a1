package sandvault.github;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import sandvault.os.Json;

/** What Jazzer calls. The first byte chooses the parser. */
public final class FuzzTarget {
    private FuzzTarget() {}

    public static void fuzzerTestOneInput(byte[] data) throws IOException {
        if (data.length == 0) {
            return;
        }
        byte[] input = Arrays.copyOfRange(data, 1, data.length);
        String text = new String(input, ISO_8859_1);
        String[] line = (text + " ").split(" ", 3);
        var _ = switch (data[0]) {
            case 'P' -> Invariants.ofPush(input);
            case 'G' -> Invariants.ofGitRequest(line[0], line[1]);
            case 'R' -> Invariants.ofRestRequest(line[0], line[1]);
            case 'Q' ->
                Invariants.ofGraphQl(Json.line(
                        Json.object("query", new String(input, UTF_8), "variables", Map.of("v", Map.of("id", "I_1")))));
            case 'J' -> Invariants.ofGraphQl(new String(input, UTF_8));
            case 'L' -> isDownload(text);
            default -> false;
        };
    }

    private static boolean isDownload(String json) {
        try {
            LfsBatch batch = LfsBatch.parse(json);
            assertThat(Json.read(batch.body()).orElseThrow())
                    .containsEntry("operation", batch.uploads() ? "upload" : "download");
            return !batch.uploads();
        } catch (Denial refused) {
            return false;
        }
    }
}
