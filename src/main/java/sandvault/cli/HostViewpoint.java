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
import sandvault.os.Failure;
import sandvault.policy.Access;
import sandvault.policy.Policy;
import sandvault.session.VaultContext;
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

    /** A session has to look, as the home is closed to the host. The policy is worth showing even if none can start. */
    @Override
    public List<String> logins(List<String> entries) throws IOException {
        VaultContext context = invocation.context();
        if (!Files.exists(context.vault().record())) {
            return List.of();
        }
        Optional<String> obstacle = context.reasonToBuild();
        if (obstacle.isEmpty()) {
            try {
                invocation.setup().ensure();
                String answer = new HelperSession(context, invocation.console())
                        .deliver(CommandLine.joined(List.of("logins"), entries), List.of());
                return List.of(answer.split("\0", -1));
            } catch (Failure failure) {
                obstacle = Optional.of(failure.text());
            }
        }
        invocation
                .console()
                .notice("logins in the account's home are not listed"
                        + obstacle.filter(text -> !text.isEmpty())
                                .map(text -> ": " + text)
                                .orElse(""));
        return List.of();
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
