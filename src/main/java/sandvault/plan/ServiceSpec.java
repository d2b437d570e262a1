package sandvault.plan;

import java.nio.file.Path;

/** Something that the supervisor runs on the host for the length of a session. */
public sealed interface ServiceSpec {
    /** The proxy, the opened and published ports, and the gateway for API keys. */
    record NetworkAccess(boolean withApiKeys, boolean withBrowser) implements ServiceSpec {}

    /** Finds a free port for the browser, where the profile has to name it before the browser starts. */
    record BrowserPort() implements ServiceSpec {}

    record Simulator(boolean showsWindow) implements ServiceSpec {}

    /** Brings the private git directories up to date before the session, and its commits to the user after it. */
    record PrivateGit() implements ServiceSpec {}

    /** Makes the user the owner of what the session's containers have written, once they have ended. */
    record ContainerOwnership() implements ServiceSpec {}

    /** Listens for the agents' launchers, which report each start. */
    record AgentStarts() implements ServiceSpec {}

    /**
     * Keeps the session's record, and takes its snapshots.
     *
     * @param command an agent's name, or shell
     * @param folder where the session starts
     */
    record Recorder(String command, Path folder, Snapshots snapshots) implements ServiceSpec {}

    /** When a session gets its first snapshot. An agent that starts in another project gets one more. */
    enum Snapshots {
        NEVER,
        WHEN_AN_AGENT_STARTS,
        AT_START,
        /** At the start, and nothing runs without it. */
        REQUIRED;

        public boolean isAtStart() {
            return this == AT_START || this == REQUIRED;
        }
    }
}
