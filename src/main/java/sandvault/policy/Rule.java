package sandvault.policy;

import java.nio.file.Path;

/**
 * The access at an absolute, normalised path and everywhere below it.
 *
 * @param origin the command, option or line of the settings that asked for the rule
 */
public record Rule(Path path, Access access, String reason, Source source, String origin) {
    public static final String GIT_REASON = "the host's git runs what is set there";

    public Rule {
        if (!path.isAbsolute() || !path.equals(path.normalize())) {
            throw new IllegalArgumentException("not an absolute, normal path: " + path);
        }
    }

    public Rule(Path path, Access access, String reason, Source source) {
        this(path, access, reason, source, source.label());
    }

    public Rule(Path path, Access access, String reason) {
        this(path, access, reason, Source.BUILT_IN);
    }

    public Rule from(String otherOrigin) {
        return new Rule(path, access, reason, source, otherOrigin);
    }
}
