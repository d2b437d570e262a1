package sandvault.vault;

import java.nio.file.Path;
import sandvault.os.Disk;
import sandvault.os.Text;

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
        return !hasMoved() && share.id().isAt(place) && Disk.real(place).equals(place);
    }

    public boolean hasMoved() {
        return !place.equals(path());
    }

    /** What has become of one that is not in place. */
    public String change() {
        return "the project " + path()
                + (hasMoved() ? " has moved to " + place : " has been replaced by another folder");
    }

    public String remedy() {
        return "`sv init " + Text.shellWord(place.toString()) + "` sets it up there, and `sv unshare "
                + Text.shellWord(path().toString()) + "` forgets it.";
    }
}
