package sandvault.launch;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import sandvault.browser.Browser;
import sandvault.config.AgentSummary;
import sandvault.plan.ServiceSpec;
import sandvault.session.SessionRequest;
import sandvault.session.StartFolder;
import sandvault.setup.SetupOptions;

/**
 * What the user asked of a session.
 *
 * @param agent empty for a shell
 * @param arguments all that follows {@code --}
 * @param startFolder as it was typed
 * @param containers the option or the line of the settings that asks for containers, if any does
 * @param installInside whether the host's copies of agents are passed over
 * @param assumeYes whether every question counts as answered with yes
 */
public record LaunchOptions(
        Optional<AgentSummary> agent,
        List<String> arguments,
        Optional<String> startFolder,
        boolean confined,
        boolean overSsh,
        SnapshotMode snapshot,
        Optional<Browser.Kind> browser,
        Optional<ServiceSpec.Simulator> simulator,
        Optional<String> containers,
        NetworkOptions network,
        Optional<Duration> timeout,
        boolean installInside,
        SetupOptions setup,
        boolean assumeYes,
        int verbosity) {
    public enum SnapshotMode {
        /** For agents and in projects, and not for any other shell. */
        USUAL,
        ALWAYS,
        NEVER
    }

    /** What a plain SSH login gets. */
    public static LaunchOptions ofLogin() {
        return new LaunchOptions(
                Optional.empty(),
                List.of(),
                Optional.empty(),
                true,
                true,
                SnapshotMode.USUAL,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                NetworkOptions.NONE,
                Optional.empty(),
                false,
                new SetupOptions(false, true, false, Optional.empty(), Optional.empty()),
                false,
                0);
    }

    public SessionRequest request(StartFolder start, boolean explainsStart) {
        return new SessionRequest(start, arguments, confined, containers, verbosity, explainsStart);
    }
}
