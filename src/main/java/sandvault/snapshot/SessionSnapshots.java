package sandvault.snapshot;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Names the snapshots of one session.
 *
 * @param project where the project is now
 * @param readOnly the paths, from its top, that the session could not change
 */
public record SessionSnapshots(String id, Path project, List<String> readOnly) {
    Tree before(Store store) throws IOException {
        return store.require(id, Store.Side.BEFORE).movedTo(project);
    }

    /** Empty while the session runs, and if it crashed. */
    Optional<Tree> after(Store store) throws IOException {
        return store.read(id, Store.Side.AFTER).map(tree -> tree.movedTo(project));
    }
}
