package sandvault.platform;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import sandvault.os.Disk;

/** What both root and the host user need to know of the settings of sshd. */
public final class SshServerSettings {
    private static final Pattern READS_VARIABLES =
            Pattern.compile("(?im)^[ \\t]*PermitUserEnvironment[ \\t=]++(?!\"?no\\b)");

    private SshServerSettings() {}

    /**
     * Whether the readable parts of sshd's configuration make it take environment variables from a user's home. No rule
     * for one user turns that off.
     */
    public static boolean readsUsersVariables() throws IOException {
        Path more = Path.of("/etc/ssh/sshd_config.d");
        var files = new ArrayList<>(Files.isReadable(more) ? Disk.list(more) : List.of());
        files.add(Path.of("/etc/ssh/sshd_config"));
        for (Path settings : files) {
            if (Files.isRegularFile(settings)
                    && Files.isReadable(settings)
                    && readsUsersVariables(Files.readString(settings, ISO_8859_1))) {
                return true;
            }
        }
        return false;
    }

    /** Answers the same for the text of a configuration file, or the output of {@code sshd -T}. */
    public static boolean readsUsersVariables(String settings) {
        return READS_VARIABLES.matcher(settings).find();
    }
}
