package sandvault.vault;

import java.nio.file.Path;

/** A path that no session could ever have written, or redirected. Only {@link Trust} makes one. */
public final class TrustedPath {
    private final Path path;
    private final Path real;

    TrustedPath(Path path, Path real) {
        this.path = path;
        this.real = real;
    }

    /** The path as it was given. A program may act on the name by which it is called. */
    public Path path() {
        return path;
    }

    /** The path with its symlinks resolved. */
    public Path real() {
        return real;
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
