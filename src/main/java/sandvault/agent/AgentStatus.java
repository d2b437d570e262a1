package sandvault.agent;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import sandvault.agent.AgentCopies.Copy;
import sandvault.config.Agent;
import sandvault.session.VaultContext;

/**
 * Which copy of an agent a launch would run, as seen from inside.
 *
 * @param source where we installed it from, or else {@code host} or {@code sandbox}
 */
public record AgentStatus(
        Agent agent,
        Optional<Path> program,
        Optional<String> version,
        Optional<String> source,
        Optional<String> sha256) {
    public static AgentStatus of(Agent agent, VaultContext context) throws IOException {
        var copies = new AgentCopies(agent, context);
        Optional<Copy> best = copies.ownLaunchers().isEmpty()
                ? copies.best()
                : Optional.of(new Copy(copies.ownLaunchers().getFirst(), Optional.empty()));
        if (best.isEmpty()) {
            return new AgentStatus(agent, Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());
        }
        Copy copy = best.get();
        String source =
                copy.receipt().map(Receipt::source).orElse(context.vault().holds(copy.program()) ? "sandbox" : "host");
        return new AgentStatus(
                agent,
                Optional.of(copy.program()),
                copies.version(copy),
                Optional.of(source),
                copy.receipt().flatMap(Receipt::sha256));
    }

    /** Whether a launch would install nothing. */
    public static boolean isInstalled(Agent agent, VaultContext context) throws IOException {
        var copies = new AgentCopies(agent, context);
        return !copies.ownLaunchers().isEmpty() || copies.best().isPresent();
    }
}
