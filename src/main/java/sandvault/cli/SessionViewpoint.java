package sandvault.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.agent.Logins;
import sandvault.config.Agent;
import sandvault.config.AgentSummary;
import sandvault.os.Failure;
import sandvault.policy.Policy;
import sandvault.session.OwnPolicy;
import sandvault.session.VaultContext;
import sandvault.verify.PathProbeResult;

/** It answers for the session that it runs in, and knows nothing of the host's files. */
record SessionViewpoint(VaultContext context) implements Viewpoint {
    @Override
    public Policy policy(Optional<AgentSummary> agent) throws IOException {
        if (agent.isPresent()) {
            throw new Failure(
                    "an agent that starts here has this session's policy, which `sv policy` shows. For a new session's, run this on the host.");
        }
        return OwnPolicy.read(context);
    }

    @Override
    public PathProbeResult probe(Path path) throws IOException {
        return PathProbeResult.of(path);
    }

    @Override
    public List<String> logins(List<String> entries) {
        return Logins.among(entries, context.vault().home());
    }

    @Override
    public boolean existsOnHost(Path real) {
        return false;
    }

    @Override
    public Path resolvedOnHost(Path path) {
        return path.normalize();
    }

    @Override
    public List<Agent> agents() {
        return List.of();
    }

    /** A session learns nothing of the user's file, and the lines of its copy differ. */
    @Override
    public String shown(String source) {
        return source.startsWith("/") ? "the settings" : source;
    }
}
