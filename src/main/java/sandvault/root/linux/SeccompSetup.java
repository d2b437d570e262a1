package sandvault.root.linux;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import sandvault.os.Disk;
import sandvault.platform.linux.Seccomp;
import sandvault.platform.linux.SeccompFiles;

/** Writes and removes a vault's {@link SeccompFiles}. */
record SeccompSetup(SeccompFiles files) {

    void write(Seccomp.Architecture architecture, boolean hostIsRoot, boolean onlyStrict) throws IOException {
        for (Path file : files.all()) {
            Disk.folder(Disk.parent(file), 0, 0, 0755);
        }
        Disk.replace(files.strict(), Seccomp.filter(architecture, hostIsRoot, true), 0644, _ -> {});
        if (onlyStrict) {
            Files.deleteIfExists(files.usual());
            Files.createSymbolicLink(files.usual(), files.strict());
        } else {
            Disk.replace(files.usual(), Seccomp.filter(architecture, hostIsRoot, false), 0644, _ -> {});
        }
    }

    void delete() throws IOException {
        for (Path file : files.all()) {
            Files.deleteIfExists(file);
            Disk.deleteIfEmpty(Disk.parent(file));
        }
    }
}
