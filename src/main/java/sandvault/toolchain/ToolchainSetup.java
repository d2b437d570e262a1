package sandvault.toolchain;

import java.nio.file.Path;
import java.util.Map;
import sandvault.os.Disk;
import sandvault.plan.Feature;
import sandvault.plan.Launch;
import sandvault.plan.SessionStep;

/**
 * Gives a session what the shared toolchains need. A variable that the settings give keeps its value.
 *
 * @param files the content of files in the account's home
 */
public record ToolchainSetup(Map<String, String> variables, Map<Path, String> files) implements Feature {
    @Override
    public Launch addTo(Launch base) {
        Launch launch = base;
        for (var variable : variables.entrySet()) {
            if (!launch.environment().variables().containsKey(variable.getKey())) {
                launch = launch.withKeptVariable(variable.getKey(), variable.getValue());
            }
        }
        for (var file : files.entrySet()) {
            launch = launch.with(new SessionStep.MakeFolder(Disk.parent(file.getKey())))
                    .with(new SessionStep.WriteFile(file.getKey(), file.getValue()));
        }
        return launch;
    }
}
