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
        for (Seccomp.Kind kind : Seccomp.Kind.values()) {
            Path file = files.of(kind);
            Disk.folder(Disk.parent(file), 0, 0, 0755);
            if (onlyStrict && kind != Seccomp.Kind.STRICT) {
                Files.deleteIfExists(file);
            } else {
                Disk.replace(file, Seccomp.filter(architecture, hostIsRoot, kind), 0644, _ -> {});
            }
        }
        if (onlyStrict) {
            Files.createSymbolicLink(files.usual(), files.strict());
        }
    }

    void delete() throws IOException {
        for (Seccomp.Kind kind : Seccomp.Kind.values()) {
            Path file = files.of(kind);
            Files.deleteIfExists(file);
            Disk.deleteIfEmpty(Disk.parent(file));
        }
    }
}
