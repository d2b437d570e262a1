package sandvault.policy;

import java.nio.file.Path;

/** Something that the rules alone would deny, and that a session is allowed. */
public sealed interface Allowance {
    /** Allows listing the names in a hidden folder, but no access below it. */
    record Listing(Path folder) implements Allowance {
        public static final String REASON = "only the names there, as Bun opens each folder above its own";
    }

    /** A symlink in a hidden folder, by which a session reaches something that it can see. On macOS it has to be the host's own. */
    record Symlink(Path path, Path target) implements Allowance {}

    /** The service with which a program registers as an application. Opening one stays denied. */
    record LaunchServices() implements Allowance {
        public static final String SERVICE = "com.apple.coreservices.launchservicesd";
        public static final String REASON = "Chrome aborts without it. `open` stays denied";
    }
}
