package sandvault.policy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Something that the rules alone would deny, and that a session is allowed. */
public sealed interface Allowance {
    /** Allows listing the names in a hidden folder, but no access below it. */
    record Listing(Path folder) implements Allowance {
        public static final String REASON = "only the names there, as Bun opens each folder above its own";
    }

    /** A symlink in a hidden folder, by which a session reaches something that it can see. On macOS it has to be the host's own. */
    record Symlink(Path path, Path target) implements Allowance {}

    /**
     * A git directory that a project's sessions use in the place of the user's, which they can only read.
     *
     * @param repository the user's git directory
     * @param folder holds the private git directory, and the git settings that the host hands in
     * @param mounted whether the private directory is mounted over the user's. Otherwise a wrapper points git to it
     */
    record PrivateGit(Path repository, Path folder, boolean mounted) implements Allowance {
        public static final String REASON = "sessions commit in a private git directory in its place";

        /** The private git directory, as the host names it. */
        public Path own() {
            return folder.resolve("git");
        }

        public Path settings() {
            return folder.resolve("settings");
        }

        /** Where a session finds the user's git directory. */
        public Path realPlace() {
            return mounted ? folder.resolve("real") : repository;
        }

        /** Where a session's git uses the private git directory. */
        public Path privatePlace() {
            return mounted ? repository : own();
        }

        public List<Rule> rules() {
            return List.of(
                    new Rule(own(), Access.WRITE, "a private git directory", Source.PRIVATE_GIT),
                    new Rule(settings(), Access.READ, "your git settings for it", Source.PRIVATE_GIT));
        }
    }

    /**
     * What the supervisor does with the user's GitHub token on the session's behalf.
     *
     * @param url the server's
     * @param origin the one repository that can be written, as in acme/app, or empty
     * @param originPrefix what comes before that name in the URL of the user's remote, or empty
     * @param others the further repositories that can be read
     * @param push the patterns of the refs that can be pushed. Without any, nothing at all can be written
     */
    record GitHub(String url, String origin, String originPrefix, List<String> others, List<String> push, String source)
            implements Allowance {
        public List<String> repositories() {
            var all = new ArrayList<>(others);
            if (!origin.isEmpty()) {
                all.addFirst(origin);
            }
            return all;
        }

        public GitHub readOnly() {
            return new GitHub(url, origin, originPrefix, others, List.of(), source);
        }

        public boolean allowsWrites() {
            return !origin.isEmpty() && !push.isEmpty();
        }
    }

    /**
     * A container engine of the session's own, with the account's subordinate ids and with mount namespaces.
     *
     * @param source the option or the line of the settings that asks for it
     */
    record Containers(String source) implements Allowance {}

    /** Lets a session of SandVault's own read, delete and take over the files that belong to the subordinate ids. */
    record ContainerFiles() implements Allowance {}

    /** The service with which a program registers as an application. Opening one stays denied. */
    record LaunchServices() implements Allowance {
        public static final String SERVICE = "com.apple.coreservices.launchservicesd";
        public static final String REASON = "Chrome aborts without it. `open` stays denied";
    }
}
