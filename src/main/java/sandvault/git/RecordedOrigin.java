package sandvault.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import sandvault.policy.Policy;
import sandvault.repository.Repository;
import sandvault.session.VaultContext;
import sandvault.vault.Trust;

/** Finds where the repository of a session is published. It goes by nothing that a session could ever have written. */
public final class RecordedOrigin {
    private RecordedOrigin() {}

    /** Returns the URL for a session that starts in that folder. A repository that the session cannot see is not its own. */
    public static Optional<String> at(Path start, Policy policy, VaultContext context) throws IOException {
        Optional<Clone> clone = Clone.around(start, context);
        if (clone.isPresent()) {
            return Optional.of(clone.get().origin());
        }
        Trust trust = context.trust();
        // The outermost counts. A submodule's URL comes from .gitmodules, which a session can edit.
        for (Path entry : Repository.entriesAround(start).reversed()) {
            if (policy.shows(entry) && trust.check(entry).isPresent()) {
                Repository repository = Repository.at(entry);
                boolean isTrusted = trust.check(repository.gitFolder()).isPresent()
                        && trust.check(repository.settingsFile()).isPresent();
                return isTrusted ? repository.originUrl() : Optional.empty();
            }
        }
        return Optional.empty();
    }
}
