package sandvault.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sandvault.os.Json;

/** What an editor does to start an agent over the Agent Client Protocol, with the arguments that the manual gives. */
@EndToEnd
class EditorIT extends WithProjects {
    private static final String INITIALIZE = """
            {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":1,"clientCapabilities":{}}}
            """;

    @ParameterizedTest
    @CsvSource({"GEMINI, --acp", "OPENCODE, acp", "COPILOT, --acp"})
    void anAgentAnswersTheHandshakeAndNothingElseIsOnStdout(RealAgent agent, String argument) throws IOException {
        assertThat(Files.readString(Path.of("docs/editors.md"))).contains("`" + agent + " -- " + argument + "`");
        init(project);

        try (Running editor = sv("--offline", agent, "--", argument)
                .env("PATH", agent.path(user))
                .stdin(INITIALIZE)
                .start()) {
            editor.awaitOut("}\n");

            assertThat(Json.read(editor.out().lines().findFirst().orElseThrow()).orElseThrow())
                    .containsEntry("id", 1)
                    .extractingByKey("result")
                    .asString()
                    .contains("protocolVersion=1", "agentCapabilities");
            assertThat(sv("ps").output()).contains(project.toString());
            editor.signal("TERM").finish();
        }
        user.awaitNoSession();
    }
}
