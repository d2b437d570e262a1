package sandvault.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import sandvault.config.GitHubSettings;
import sandvault.git.RecordedOrigin;
import sandvault.github.GitHubFeature;
import sandvault.policy.Network;
import sandvault.policy.Policy;
import sandvault.policy.Source;
import sandvault.session.VaultContext;

/** Works out what a session may do on GitHub. */
public final class GitHubAccess {
    private GitHubAccess() {}

    /** Returns empty for a session that gets no gateway. */
    public static Optional<GitHubFeature> at(Path start, Policy policy, VaultContext context) throws IOException {
        Optional<GitHubSettings> settings = context.settings().github();
        if (settings.isEmpty() || context.settings().network().mode() == Network.Mode.OFFLINE) {
            return Optional.empty();
        }
        boolean confinesByMounts = context.platform().confinement().confinesByMounts();
        boolean isInReadOnlyShare = policy.ruleFor(start).source() == Source.SHARE_READ_ONLY;
        return GitHubFeature.allowance(settings.get(), RecordedOrigin.at(start, policy, context))
                .map(allowed -> isInReadOnlyShare ? allowed.readOnly() : allowed)
                .map(allowed -> new GitHubFeature(allowed, !confinesByMounts));
    }

    /** For a command that describes a session, and starts none. */
    public static Optional<GitHubFeature> here(Policy policy, VaultContext context) throws IOException {
        Path folder = context.vault().resolveOutside(context.host().workingFolder());
        Optional<Path> project = context.vault().scope().project().filter(top -> !folder.startsWith(top));
        return at(project.orElse(folder), policy, context);
    }
}
