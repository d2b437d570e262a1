package sandvault.snapshot;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.os.Failure;

/**
 * Names the snapshots of one session.
 *
 * @param project where the project is now
 * @param readOnly the paths, from its top, that the session could not change
 */
public record SessionSnapshots(String id, Path project, List<String> readOnly) {
    StoredTree before(Store store) throws IOException {
        return store.require(id, Store.Side.BEFORE).movedTo(project);
    }

    /** Empty while the session runs, if it crashed, and if that list is damaged. An undo can do without it. */
    Optional<StoredTree> after(Store store) throws IOException {
        Optional<Path> file = store.find(id, Store.Side.AFTER);
        if (file.isPresent() && TreeFile.isOfNewerFormat(file.get())) {
            throw new Failure("a newer sv wrote the snapshot " + file.get() + ".");
        }
        return file.flatMap(StoredTree::readIfWhole).map(tree -> tree.movedTo(project));
    }
}
