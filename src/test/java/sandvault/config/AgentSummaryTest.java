package sandvault.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import sandvault.os.Image;

class AgentSummaryTest {
    @Test
    void theIndexHoldsWhatTheDefinitionsSay() throws IOException {
        List<Agent> builtIn = new Agents(new Image(Path.of("src/main/resources")), Settings.NONE).all();

        assertThat(AgentSummary.parseIndex(AgentSummary.index(builtIn)))
                .isNotEmpty()
                .isEqualTo(builtIn.stream().map(AgentSummary::of).toList());
    }
}
