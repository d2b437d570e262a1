package sandvault.vault;

import java.nio.file.Path;
import java.util.List;

/** What a folder was opened to the account for. That decides which sessions see it. */
public sealed interface ShareKind {
    ShareKind PLAIN = new Plain();

    /** A share that {@code sv share} made. */
    record Plain() implements ShareKind {}

    /**
     * Only the sessions that are started in it see it.
     *
     * @param secrets the files that {@code sv init} found to hide, and that no search by name would find again
     * @param restricted whether its network is an allow-list where the settings choose no mode. Root records that, so that a lost
     *     state folder cannot open the network
     */
    record Project(List<Path> secrets, boolean restricted) implements ShareKind {}

    /** A repository that a project belongs to and does not contain. That project's sessions can read it. */
    record RepositoryOf(Path project) implements ShareKind {}

    /**
     * Every session can read it, or some of its entries.
     *
     * @param only if not empty, the names of the entries that sessions see
     * @param except the names of entries that they do not see
     */
    record Toolchain(List<String> only, List<String> except) implements ShareKind {
        /** Which of the folder's entries sessions see, as the end of a sentence. */
        String limitation() {
            return (only.isEmpty() ? "" : ", with only " + String.join(", ", only))
                    + (except.isEmpty() ? "" : ", without " + String.join(", ", except));
        }

        public boolean isWhole() {
            return only.isEmpty() && except.isEmpty();
        }
    }
}
