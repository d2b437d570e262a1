package sandvault.root;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.platform.Finding;
import sandvault.platform.RootOwnership;

/** One host user's root-owned copies of the product, of which one is running. */
record InstalledCopies(Image running) {
    private static final String STAGE = ".stage.";

    Path folder() {
        return Disk.parent(running.root());
    }

    void requireOnlyRootCanChange() throws IOException {
        Optional<Finding> fault = RootOwnership.fault(running);
        if (fault.isPresent()) {
            throw new Failure(fault.get().text() + ". " + fault.get().remedy());
        }
    }

    void removeUnused(Set<String> installed) throws IOException {
        // A copy that a program runs from is kept, such as the Java runtime of another build that waits for root's
        // lock.
        List<String> programs = ProcessHandle.allProcesses()
                .flatMap(process -> process.info().command().stream())
                .toList();
        for (Path copy : Disk.list(folder())) {
            String name = String.valueOf(copy.getFileName());
            boolean used = name.startsWith(STAGE)
                    ? ProcessHandle.of(Long.parseLong(name.substring(STAGE.length())))
                            .isPresent()
                    : programs.stream().anyMatch(program -> program.startsWith(copy + "/"));
            if (!used && !installed.contains(name) && !copy.equals(running.root())) {
                remove(copy);
            }
        }
    }

    void removeAll() throws IOException {
        remove(folder());
        Disk.deleteIfEmpty(Disk.parent(folder()));
    }

    private static void remove(Path folder) throws IOException {
        Programs.check("rm", "-rf", "--", folder.toString());
    }
}
