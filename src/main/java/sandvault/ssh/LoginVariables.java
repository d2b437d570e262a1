package sandvault.ssh;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Properties;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Fields;
import sandvault.vault.Host;

/**
 * The few of the user's environment variables that a plain SSH login needs. sshd passes none, so the last {@code sv}
 * saves them.
 */
public final class LoginVariables {
    private static final List<String> NAMES =
            List.of("HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "SHELL", "PATH", "LANG");
    private static final String FORMAT = "1";

    private LoginVariables() {}

    public static void leave(Host host) throws IOException {
        var values = new Properties();
        values.setProperty("format", FORMAT);
        NAMES.forEach(name -> values.setProperty(name, host.variable(name)));
        // A service's account may have no home to write to, and then has no logins either.
        if (Files.isWritable(host.loginHome()) && !values.equals(read(host))) {
            try {
                Files.createDirectories(Disk.parent(file(host)));
                Disk.replace(file(host), Fields.text(values, null), 0600);
            } catch (IOException e) {
                throw new Failure(
                        "cannot write " + file(host) + ": " + Failure.of(e).text());
            }
        }
    }

    public static Host restore(Host bare) throws IOException {
        Properties values = read(bare);
        var variables = new HashMap<String, String>();
        if (FORMAT.equals(values.getProperty("format"))) {
            NAMES.forEach(name -> variables.put(name, values.getProperty(name, "")));
        }
        return new Host(bare.user(), bare.loginHome(), bare.workingFolder(), variables, bare.umask());
    }

    /** The path depends only on the user database, because a login has nothing else to go by. */
    public static Path file(Host host) {
        return host.loginHome().resolve(".local/state/sandvault/ssh-variables");
    }

    private static Properties read(Host host) throws IOException {
        return Files.exists(file(host)) ? Fields.read(file(host)) : new Properties();
    }
}
