package sandvault.config;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Which of the settings' overrides apply.
 *
 * @param home what a tilde stands for
 * @param resolver resolves the symlinks in the folder that a table is named after
 */
public record Selection(String vault, Optional<Path> project, Path home, UnaryOperator<Path> resolver) {
    public static Selection ofVault(String vault) {
        return new Selection(vault, Optional.empty(), Path.of("/"), UnaryOperator.identity());
    }

    /** A relative path begins at the base. */
    Path expand(String path, Path base) {
        return path.startsWith("~/") ? Path.of(home + path.substring(1)) : base.resolve(path);
    }
}
