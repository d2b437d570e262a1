package sandvault.vault;

import java.io.IOException;
import java.util.Optional;

/** Tells a process from a later one that has the same id. */
public interface ProcessStarts {
    /** When it started, in the words that the entry script records for itself. Empty if it has ended. */
    Optional<String> startOf(long processId) throws IOException;
}
