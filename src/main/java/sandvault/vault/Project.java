package sandvault.vault;

import java.nio.file.Path;

/**
 * A folder that {@code sv init} has set up.
 *
 * @param share as root has recorded it
 * @param place where the folder is now
 */
public record Project(VaultName vault, Share share, Path place) {
    public Path path() {
        return share.path();
    }

    /** Whether the recorded folder is still at its recorded path. */
    public boolean isInPlace() {
        return !hasMoved() && share.id().isAt(place);
    }

    public boolean hasMoved() {
        return !place.equals(path());
    }
}
