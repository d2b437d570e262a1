package sandvault.vault;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sandvault.os.Disk;
import sandvault.os.Failure;

/**
 * The user who typed the command, and the process that they gave it.
 *
 * @param loginHome the home in the user database, which $HOME may differ from
 */
public record Host(String user, Path loginHome, Path workingFolder, Map<String, String> variables, int umask) {
    /** The variable whose words go before the arguments. */
    public static final String ARGUMENTS = "SANDVAULT_ARGS";
    /** The variable that names the vault where no option does. */
    public static final String PROFILE = "SV_PROFILE";

    private static final String SAVED = "SV_HOST_";

    public static Host current() {
        // The launcher moves what would affect the JVM out of its way.
        var variables = new HashMap<>(System.getenv());
        System.getenv().forEach((name, value) -> {
            if (name.startsWith(SAVED)) {
                variables.remove(name);
                variables.put(name.substring(SAVED.length()), value);
            }
        });
        int umask = Integer.parseInt(variables.getOrDefault("UMASK", "022"), 8);
        // The JVM looks these up by uid.
        String user = System.getProperty("user.name");
        if (user.equals("?")) {
            throw new Failure("your uid has no entry in the user database. Run sv as a user that has a name.");
        }
        Path home = Path.of("/").resolve(System.getProperty("user.home"));
        Path folder = Path.of(System.getenv().getOrDefault(SAVED + "WORKING_FOLDER", ""))
                .toAbsolutePath();
        return new Host(user, home, folder, Map.copyOf(variables), umask);
    }

    public Host with(String name, String value) {
        var more = new HashMap<>(variables);
        more.put(name, value);
        return new Host(user, loginHome, workingFolder, Map.copyOf(more), umask);
    }

    /** Whether it keeps other users from reading new files. */
    public boolean hasStrictUmask() {
        return (umask & 044) != 0;
    }

    /** Empty when unset. */
    public String variable(String name) {
        return variables.getOrDefault(name, "");
    }

    /** Whether a command that names no vault may get another than the default one from these variables. */
    public boolean presetsVault() {
        return !variable(PROFILE).isEmpty()
                || variable(ARGUMENTS).contains("--vault")
                || variable(ARGUMENTS).contains("--profile");
    }

    /** The variables as they were before the launcher ran. */
    public Map<String, String> variablesForChildren() {
        var given = new HashMap<>(variables);
        given.remove("UMASK");
        given.values().removeIf(String::isEmpty);
        return given;
    }

    public Path home() {
        return folder("HOME", loginHome);
    }

    public Path settingsFolder() {
        return folder("XDG_CONFIG_HOME", home().resolve(".config")).resolve("sandvault");
    }

    public Path settingsFile() {
        return settingsFolder().resolve("config.toml");
    }

    public Path stateFolder() {
        return folder("XDG_STATE_HOME", home().resolve(".local/state")).resolve("sandvault");
    }

    /** Held while one sv builds or installs, so that the others wait. */
    public Path buildLock() {
        return stateFolder().resolve("build.lock");
    }

    /** The programs that have had their first run on the host. */
    public Path firstRunsFile() {
        return stateFolder().resolve("first-runs");
    }

    /** What no session may see, wherever it lies. The paths are free of links. */
    public List<Path> privateFolders() {
        return List.of(
                Disk.real(loginHome).normalize(),
                Disk.real(home()).normalize(),
                Disk.real(settingsFolder()).normalize(),
                Disk.real(stateFolder()).normalize());
    }

    /** The variable alone proves nothing, since a shell on the host can have it too. */
    public boolean isInsideSession() {
        return !variable("SV_SESSION_ID").isEmpty() && user.startsWith(AccountName.PREFIX);
    }

    private Path folder(String name, Path otherwise) {
        return variable(name).startsWith("/") ? Path.of(variable(name)) : otherwise;
    }
}
