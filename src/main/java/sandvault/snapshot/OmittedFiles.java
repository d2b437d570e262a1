package sandvault.snapshot;

import java.util.BitSet;
import java.util.Optional;

/** The files of a stored list that a scan found as they were, by their numbers. A {@link Tree} has no entries for them. */
record OmittedFiles(Optional<StoredTree> source, BitSet numbers) {
    static final OmittedFiles NONE = new OmittedFiles(Optional.empty(), new BitSet());
}
