package sandvault.vault;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sandvault.os.Disk;
import sandvault.os.Failure;

/**
 * The user who typed the command, and the environment in which they ran it.
 *
 * @param loginHome the home in the user database, which $HOME may differ from
 */
public record Host(String user, Path loginHome, Path workingFolder, Map<String, String> variables, int umask) {
    /** The environment variable whose words are put before the command-line arguments. */
    public static final String ARGUMENTS = "SANDVAULT_ARGS";
    /** The environment variable that names the vault where no option does. */
    public static final String PROFILE = "SV_PROFILE";

    private static final String SAVED = "SV_HOST_";

    public static Host current() {
        // The start script renames the environment variables that would affect the JVM. This restores their names.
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

    public boolean isRoot() {
        return user.equals("root");
    }

    /** Returns an environment variable's value, or an empty string if it is unset. */
    public String variable(String name) {
        return variables.getOrDefault(name, "");
    }

    /** Whether these environment variables may select a vault other than the default for a command that names none. */
    public boolean presetsVault() {
        return !variable(PROFILE).isEmpty()
                || variable(ARGUMENTS).contains("--vault")
                || variable(ARGUMENTS).contains("--profile");
    }

    /** The environment variables as they were before the start script ran. */
    public Map<String, String> variablesForChildren() {
        var given = new HashMap<>(variables);
        given.remove("UMASK");
        given.values().removeIf(String::isEmpty);
        return given;
    }

    public Path home() {
        return folder("HOME", loginHome);
    }

    /** The working folder as the user's shell names it, which may be through symlinks. */
    public Path workingFolderAsTyped() {
        Path typed = folder("PWD", workingFolder).normalize();
        return typed.equals(workingFolder) || Disk.real(typed).equals(workingFolder) ? typed : workingFolder;
    }

    /** Resolves a path from the working folder, or from the home if it begins with a tilde. */
    public Path resolve(String path) {
        return path.equals("~") || path.startsWith("~/")
                ? Path.of(home() + path.substring(1))
                : workingFolder.resolve(path);
    }

    /** The absolute entries of PATH, as they are spelled there. */
    public List<Path> pathFolders() {
        var folders = new ArrayList<Path>();
        for (String entry : variable("PATH").split(":", -1)) {
            if (entry.startsWith("/")) {
                folders.add(Path.of(entry));
            }
        }
        return folders;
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

    /** The lock file that one sv holds while it builds or installs, so that the others wait. */
    public Path buildLock() {
        return stateFolder().resolve("build.lock");
    }

    /** The programs that have had their first run on the host. */
    public Path firstRunsFile() {
        return stateFolder().resolve("first-runs");
    }

    /** The folders that no session may see, wherever they lie. The paths contain no symlinks. */
    public List<Path> privateFolders() {
        return List.of(
                Disk.real(loginHome).normalize(),
                Disk.real(home()).normalize(),
                Disk.real(settingsFolder()).normalize(),
                Disk.real(stateFolder()).normalize());
    }

    /**
     * Whether this process is in a session. SV_SESSION_ID alone proves nothing, since a shell on the host can have it
     * too.
     */
    public boolean isInsideSession() {
        return !variable("SV_SESSION_ID").isEmpty() && user.startsWith(AccountName.PREFIX);
    }

    /** The folder that an environment variable names, if it is an absolute path. */
    public Path folder(String name, Path otherwise) {
        return variable(name).startsWith("/") ? Path.of(variable(name)) : otherwise;
    }
}
