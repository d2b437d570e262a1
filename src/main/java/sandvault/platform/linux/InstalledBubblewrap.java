package sandvault.platform.linux;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import sandvault.os.Programs;
import sandvault.vault.Vault;

/** This machine's bubblewrap, and what its version can do. */
public final class InstalledBubblewrap {
    private InstalledBubblewrap() {}

    public static Path program() {
        return Programs.find("bwrap").orElse(Path.of("/usr/bin/bwrap"));
    }

    /** An empty file, which a build leaves if bubblewrap has {@code --size}, so that a launch need not ask. */
    public static Path sizeOptionMark(Vault vault) {
        return LinuxLayout.RECORDS
                .resolve("bubblewrap-size")
                .resolve(vault.account().text());
    }

    /** bubblewrap reads its options in order, and stops at {@code --version}. */
    public static boolean hasSizeOption() throws IOException {
        return Programs.run("bwrap", "--size", "1", "--version").succeeded();
    }

    /** Whether bubblewrap can limit a tmpfs's size. One that is yet to be installed is assumed to be recent enough. */
    static boolean limitsFolderSizes(Vault vault) throws IOException {
        return Files.exists(sizeOptionMark(vault)) || Programs.find("bwrap").isEmpty() || hasSizeOption();
    }
}
