package sandvault.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.tomlj.Toml;
import org.tomlj.TomlTable;
import sandvault.config.Agent;
import sandvault.config.Agents;
import sandvault.config.Settings;
import sandvault.os.Image;
import sandvault.os.Json;

class CodexHooksTest {
    @Test
    void everyHookHasTheHashThatCodexTrustsAndYieldsToTheUsersOwn() throws IOException, NoSuchAlgorithmException {
        Agent codex = new Agents(new Image(Path.of("src/main/resources")), Settings.NONE).require("codex");
        TomlTable hooks =
                requireNonNull(Toml.parse(codex.hooks().args().getLast()).getTable("hooks"));
        List<String> events =
                hooks.keySet().stream().filter(name -> !name.equals("state")).toList();

        assertThat(events).contains("UserPromptSubmit", "Stop");
        for (String event : events) {
            String label = event.replaceAll("(?<=.)([A-Z])", "_$1").toLowerCase(Locale.ROOT);
            String key = "/<session-flags>/config.toml:" + label + ":0:0";
            assertThat(hooks.getString(List.of("state", key, "trusted_hash")))
                    .as(event)
                    .isEqualTo(hash(label, requireNonNull(hooks.getArray(event)).getTable(0)));
            assertThat(codex.switches().conflicts().get("hooks=")).contains("hooks." + event);
        }
    }

    /** Codex hashes compact JSON with sorted names, in which the defaults are filled in. */
    private static String hash(String label, TomlTable group) throws NoSuchAlgorithmException {
        var handler = new TreeMap<String, Object>(
                requireNonNull(group.getArray("hooks")).getTable(0).toMap());
        handler.put("async", false);
        var identity = new TreeMap<String, Object>(Map.of("event_name", label, "hooks", List.of(handler)));
        Optional.ofNullable(group.getString("matcher")).ifPresent(matcher -> identity.put("matcher", matcher));
        byte[] json = Json.line(identity).getBytes(UTF_8);
        return "sha256:"
                + HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(json));
    }
}
