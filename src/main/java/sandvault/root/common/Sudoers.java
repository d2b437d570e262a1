package sandvault.root.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import sandvault.os.Disk;
import sandvault.os.Programs;
import sandvault.vault.Ids;
import sandvault.vault.Vault;

/** A vault's passwordless rules. */
public final class Sudoers {
    private static final Path FOLDER = Path.of("/etc/sudoers.d");

    private Sudoers() {}

    /**
     * The file is named by uid, because sudo skips a name with a dot. It sorts last, because the last matching rule
     * wins.
     */
    public static Path file(Vault vault, Ids host) {
        return FOLDER.resolve("zz-sandvault-" + Integer.toUnsignedString(host.uid())
                + vault.name().suffix());
    }

    /** A rule for one command. The user goes by uid, so that no name needs quoting. */
    public static String allow(Ids host, String runAs, String command) {
        return "#" + Integer.toUnsignedString(host.uid()) + " ALL=(" + runAs + ") NOPASSWD: " + command;
    }

    public static void write(Vault vault, Ids host, List<String> lines) throws IOException {
        if (!Files.isDirectory(FOLDER)) {
            Disk.folder(FOLDER, 0, 0, 0755);
        }
        String text = "# Written by `sv build` and removed by `sv uninstall`.\n" + String.join("\n", lines) + "\n";
        // A broken file would disable sudo for everyone.
        Disk.replace(
                file(vault, host),
                text.getBytes(UTF_8),
                0440,
                candidate -> Programs.check("visudo", "-c", "-f", candidate.toString()));
    }
}
