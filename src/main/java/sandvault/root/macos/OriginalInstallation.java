package sandvault.root.macos;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import sandvault.platform.macos.MacLayout;
import sandvault.vault.Vault;

/** The generated files of the original SandVault, whose account, home and workspace this one adopts. */
record OriginalInstallation(Vault vault) {
    private static final Path SUDOERS = Path.of("/etc/sudoers.d");
    private static final String RULES = "50-nopasswd-for-";

    boolean isInstalled() {
        return Files.exists(profile()) || rules().stream().anyMatch(Files::exists);
    }

    /**
     * Removes the original's sudo rules, which let the user run any program as the account, and three programs as root.
     */
    void removeRules() throws IOException {
        if (isInstalled() && !Files.exists(profile())) {
            // The empty profile ensures that an interrupted adoption is still recognised.
            Files.createFile(profile());
        }
        for (Path file : rules()) {
            Files.deleteIfExists(file);
        }
        Files.deleteIfExists(MacLayout.BASE.resolve("buildhome-" + vault.account()));
    }

    /**
     * Marks the home, so that the next session moves the generated files aside. Root does not move them, because
     * symlinks there could mislead it.
     */
    void markHome() throws IOException {
        if (Files.isDirectory(vault.home(), NOFOLLOW_LINKS)) {
            try {
                Files.createFile(vault.home().resolve(".sandvault-adopted"));
            } catch (FileAlreadyExistsException e) {
                // An interrupted run made it.
            }
        }
    }

    void removeProfile() throws IOException {
        Files.deleteIfExists(profile());
    }

    private Path profile() {
        return MacLayout.BASE.resolve("sandbox-" + vault.account() + ".sb");
    }

    /** Older releases kept the dots of a name. */
    private List<Path> rules() {
        String name = vault.account().text();
        return List.of(SUDOERS.resolve(RULES + name.replace('.', '_')), SUDOERS.resolve(RULES + name));
    }
}
