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

    /** They let the user run any program as the account, and three as root. */
    void removeRules() throws IOException {
        if (isInstalled() && !Files.exists(profile())) {
            // So that an interrupted adoption is still seen as one.
            Files.createFile(profile());
        }
        for (Path file : rules()) {
            Files.deleteIfExists(file);
        }
        Files.deleteIfExists(MacLayout.BASE.resolve("buildhome-" + vault.account()));
    }

    /** The next session moves the generated files in the home aside. Root could be misled by links there. */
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
