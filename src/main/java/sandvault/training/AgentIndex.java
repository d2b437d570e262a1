package sandvault.training;

import java.nio.file.Files;
import sandvault.config.AgentSummary;
import sandvault.config.Agents;
import sandvault.config.Settings;
import sandvault.os.EntryPoint;
import sandvault.os.Image;

/** Writes the image's index of the built-in agents. */
public final class AgentIndex {
    private AgentIndex() {}

    public static void main(String[] arguments) {
        EntryPoint.exitAfter(() -> {
            Image image = Image.running();
            Files.writeString(image.agentIndex(), AgentSummary.index(new Agents(image, Settings.NONE).all()));
            return 0;
        });
    }
}
