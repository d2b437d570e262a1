package sandvault.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.config.Agent;
import sandvault.config.AgentSummary;
import sandvault.policy.Policy;
import sandvault.verify.PathProbeResult;

/** What {@code sv policy} and {@code sv why} can find out, which differs between the host and the inside of a session. */
sealed interface Viewpoint permits HostViewpoint, SessionViewpoint {
    /** That of a session of the agent, or else of a shell. */
    Policy policy(Optional<AgentSummary> agent) throws IOException;

    /** What a session finds at the path. */
    PathProbeResult probe(Path path) throws IOException;

    /** Those of the entries, each FILE or FILE#FIELD in the account's home, that hold a login. */
    List<String> logins(List<String> entries) throws IOException;

    /** Whether the host has something at a real path that the vault does not hold. */
    boolean existsOnHost(Path real) throws IOException;

    /** Where the host's symlinks lead from that path. */
    Path resolvedOnHost(Path path) throws IOException;

    /** The agents whose sessions would have another network than a shell's. */
    List<Agent> agents() throws IOException;

    /** Where a rule comes from, for the reader. */
    String shown(String source);
}
