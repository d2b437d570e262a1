package sandvault.platform;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;

/** The questions that only a system which confines by mounts and namespaces can answer, for the process that asks. */
public interface Namespaces {
    Set<Path> mountPoints() throws IOException;

    /** Whether the mount that contains a real path is read-only. */
    boolean isReadOnly(Path path) throws IOException;

    boolean isIdMapped(Path path) throws IOException;

    /** Returns what distinguishes this process's namespace of a kind, such as {@code pid}, from every other. */
    String identity(String kind) throws IOException;

    /** Whether a set-uid program would run with its owner's rights. */
    boolean allowsNewPrivileges() throws IOException;

    /** Returns the result, or the negated errno. */
    long systemCall(long number, long... arguments);

    Closeable bindAbstractSocket(String name) throws IOException;

    boolean reachesAbstractSocket(String name) throws IOException;

    /** Runs rmdir in a new mount namespace, in which the folder is no mount point, and returns what it said. */
    String removeFromNewMountNamespace(Path folder) throws IOException;
}
