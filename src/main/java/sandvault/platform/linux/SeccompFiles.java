package sandvault.platform.linux;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import sandvault.vault.Vault;

/** A vault's compiled system-call filters, which root writes: the usual one, and one that refuses mount namespaces. */
public record SeccompFiles(Vault vault) {
    Path of(boolean refusesMountNamespaces) {
        return refusesMountNamespaces ? strict() : usual();
    }

    public List<Path> all() {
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
