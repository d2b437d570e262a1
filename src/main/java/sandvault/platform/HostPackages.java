package sandvault.platform;

import java.io.IOException;
import java.util.List;
import sandvault.os.Reporter;
import sandvault.vault.UserPrograms;

/** A package manager that installs, as the host user, programs that the sandbox can see. */
public interface HostPackages {
    boolean provides(String program);

    boolean isAvailable();

    void install(String name, UserPrograms user, Reporter reporter) throws IOException;

    /** Does on the host the first-run work that a program cannot do inside. */
    void prepare(String program, List<String> helpers, UserPrograms user) throws IOException;
}
