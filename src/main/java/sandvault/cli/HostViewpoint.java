package sandvault.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.config.Agent;
import sandvault.config.AgentSummary;
import sandvault.launch.HelperSession;
import sandvault.policy.Access;
import sandvault.policy.Policy;
import sandvault.verify.PathProbeResult;

record HostViewpoint(Invocation invocation) implements Viewpoint {
    @Override
    public Policy policy(Optional<AgentSummary> agent) throws IOException {
        invocation.context().warnOfShares(invocation.console());
        return invocation.launcher(agent).preview().policy();
    }

    @Override
    public PathProbeResult probe(Path path) throws IOException {
        Optional<String> reason = invocation.context().reasonToBuild();
        if (reason.isPresent()) {
            invocation
                    .console()
                    .notice(reason.get() + ", so this answer leaves Unix permissions and the sandbox's symlinks out");
            return new PathProbeResult(
                    invocation.context().vault().resolveOutside(path),
                    Files.exists(path, NOFOLLOW_LINKS)
                            && !invocation
                                    .context()
                                    .policy(invocation.isConfined())
                                    .ruleFor(path.normalize())
                                    .access()
                                    .equals(Access.PRIVATE),
                    Access.WRITE);
        }
        invocation.setup().ensure();
        return PathProbeResult.parse(new HelperSession(invocation.context(), invocation.console())
                .tryOut(List.of("look", path.toString()), invocation.isConfined()));
    }

    @Override
    public boolean existsOnHost(Path real) throws IOException {
        return !invocation.context().vault().holds(resolvedOnHost(real)) && Files.exists(real, NOFOLLOW_LINKS);
    }

    @Override
    public Path resolvedOnHost(Path path) throws IOException {
        return invocation.context().vault().resolveOutside(path);
    }

    @Override
    public List<Agent> agents() throws IOException {
        return invocation.context().agents().all();
    }

    @Override
    public String shown(String source) {
        return source;
    }
}
