package sandvault.vault;

import java.io.IOException;
import java.util.Optional;

/** Distinguishes a process from a later one that has the same id. */
public interface ProcessStarts {
    /** Returns the start time in the form that the entry script records, or empty if the process has ended. */
    Optional<String> startOf(long processId) throws IOException;
}
