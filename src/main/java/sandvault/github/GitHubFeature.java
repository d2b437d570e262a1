package sandvault.github;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.config.GitHubSettings;
import sandvault.os.Disk;
import sandvault.plan.Feature;
import sandvault.plan.Launch;
import sandvault.plan.SessionPlaces;
import sandvault.policy.Access;
import sandvault.policy.Allowance;
import sandvault.policy.Rule;
import sandvault.policy.Source;

/**
 * Puts into a session's policy what it may do on GitHub. The supervisor's gateway goes by that alone.
 *
 * @param socketNeedsWrite whether a socket in a read-only folder is closed, as under Seatbelt
 */
public record GitHubFeature(Allowance.GitHub allowed, boolean socketNeedsWrite) implements Feature {
    /**
     * Returns empty if the session would have no repository.
     *
     * @param originUrl as the host has it on record
     */
    public static Optional<Allowance.GitHub> allowance(GitHubSettings settings, Optional<String> originUrl) {
        Optional<RemoteUrl> remote = originUrl.flatMap(RemoteUrl::parse);
        String origin = settings.repository()
                .or(() -> remote.flatMap(url -> url.nameOn(settings.url())))
                .orElse("");
        List<String> others = settings.repositories().stream()
                .filter(name -> !name.equalsIgnoreCase(origin))
                .distinct()
                .toList();
        if (!settings.isEnabled() || (origin.isEmpty() && others.isEmpty())) {
            return Optional.empty();
        }
        String prefix =
                origin.isEmpty() ? "" : remote.map(url -> url.prefixOf(origin)).orElse("");
        return Optional.of(new Allowance.GitHub(
                settings.url().toString(), origin, prefix, others, settings.push(), settings.origin()));
    }

    /** Where the supervisor listens for gh. */
    public static Path socket(SessionPlaces places) {
        return places.directory().resolve("gh/api");
    }

    @Override
    public Launch addTo(Launch launch) {
        // The folder is the host user's, so its mode keeps the account from changing it.
        Access access = socketNeedsWrite ? Access.WRITE : Access.READ;
        return launch.with(launch.policy().with(allowed))
                .with(new Rule(
                        Disk.parent(socket(launch.places())),
                        access,
                        "the socket of the gateway to GitHub",
                        Source.SESSION));
    }
}
