package sandvault.platform.linux;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import sandvault.vault.Vault;

/** A vault's compiled system-call filters, which root writes: one of each {@link Seccomp.Kind}. */
public record SeccompFiles(Vault vault) {
    public Path of(Seccomp.Kind kind) {
        if (kind == Seccomp.Kind.CONTAINERS) {
            return LinuxLayout.RECORDS
                    .resolve("seccomp-containers")
                    .resolve(vault.account().text());
        }
        return kind == Seccomp.Kind.STRICT ? strict() : usual();
    }

    /** Those that every installation has. */
    public List<Path> required() {
        return List.of(usual(), strict());
    }

    /** Where root cannot make the home's files immutable, it makes the usual filter a symlink to the strict one. */
    public boolean hasOnlyStrict() {
        return Files.isSymbolicLink(usual());
    }

    public Path usual() {
        return LinuxLayout.RECORDS.resolve("seccomp").resolve(vault.account().text());
    }

    public Path strict() {
        return LinuxLayout.RECORDS
                .resolve("seccomp-strict")
                .resolve(vault.account().text());
    }
}
