package sandvault.session;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.policy.Allowance;
import sandvault.policy.Policy;
import sandvault.policy.Source;
import sandvault.vault.Vault;

/** Tells whether a session can use a path from the caller's environment variables, and by which name. */
record VisiblePaths(Vault vault, Policy policy) {
    /** The path itself, or its real path if the session lacks a symlink on the way. */
    Optional<Path> nameInside(Path path) {
        if (vault.holds(path) || (policy.shows(path) && policy.shows(Disk.real(path)))) {
            return Optional.of(path);
        }
        if (policy.shows(path) || vault.shares().isEmpty()) {
            return Optional.empty();
        }
        Path real = Disk.real(path);
        return policy.shows(real) || showsProgramIn(real) ? Optional.of(real) : Optional.empty();
    }

    private boolean showsProgramIn(Path folder) {
        var entries = new ArrayList<>(policy.pathsFrom(Source.TOOLCHAIN));
        for (Allowance.Symlink symlink : policy.symlinks()) {
            entries.add(symlink.path());
        }
        for (Path entry : entries) {
            if (folder.equals(entry.getParent()) && Files.isRegularFile(entry)) {
                return true;
            }
        }
        return false;
    }
}
