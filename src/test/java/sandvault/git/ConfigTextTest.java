package sandvault.git;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sandvault.repository.ConfigText;

class ConfigTextTest {
    @Test
    void gitReadsBackExactlyWhatWasWritten(@TempDir Path folder) throws IOException {
        List<Map.Entry<String, String>> settings = List.of(
                Map.entry("user.name", " A \"B\" \\ # ; "),
                Map.entry("user.email", "a\n[core]\n\tfsmonitor = evil"),
                Map.entry("url.https://a.example/\"]x.insteadof", ""),
                Map.entry("user.name", "again"));
        Files.writeString(folder.resolve("file"), ConfigText.of(settings) + "[core]\nbare\n");

        assertThat(ConfigText.parse(new RealGit(folder).run("config", "--file", "file", "--list", "-z")))
                .startsWith(settings.get(0), settings.get(1), settings.get(2), settings.get(3))
                .endsWith(Map.entry("core.bare", "true"))
                .hasSize(5);
    }
}
