package sandvault.platform.linux;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import sandvault.os.Disk;
import sandvault.os.linux.SystemCalls;
import sandvault.vault.Vault;

/** What this kernel's Landlock can do. Root asks after each reboot and records the answer, so that a launch need not. */
public record Landlock(Vault vault) {
    private static final int CREATE_RULESET = 444;
    private static final int ASK_FOR_VERSION = 1;
    /** Linux 5.19. Before that, a process under Landlock could not move a file to another folder. */
    private static final int WITH_RENAMES = 2;
    /** Linux 6.12. */
    private static final int WITH_SCOPES = 6;

    public void record() throws IOException {
        Disk.replace(file(), Math.max(0, SystemCalls.call(CREATE_RULESET, 0, 0, ASK_FOR_VERSION)) + "\n", 0644);
    }

    boolean closesForeignFolders() throws IOException {
        return version() >= WITH_RENAMES;
    }

    boolean closesAbstractSockets() throws IOException {
        return version() >= WITH_SCOPES;
    }

    private long version() throws IOException {
        return Files.isReadable(file())
                ? Long.parseLong(Files.readString(file()).strip())
                : SystemCalls.call(CREATE_RULESET, 0, 0, ASK_FOR_VERSION);
    }

    private Path file() {
        return vault.runFolder().resolve("landlock-version");
    }
}
