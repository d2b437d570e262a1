package sandvault.e2e;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.condition.OS;

/** All that the tests know about the operating system. */
interface Machine {
    Machine CURRENT = OS.MAC.isCurrentOs() ? new MacMachine() : new LinuxMachine();

    /** Makes an ordinary user with no password and a world-readable home. */
    void createUser(String name);

    /** Removes a user that the tests made, with the sandbox and all files, whatever state they are in. */
    void removeUser(String name);

    void setPassword(String name, String password);

    /** How sudo's request for a password begins. */
    String passwordPrompt();

    /** Words that exec the rest of a command as this user. */
    List<String> as(String user);

    /** Words that exec the rest of a command with no terminal and no ignored signal. */
    List<String> detached();

    boolean userExists(String name);

    /** The user's fields, parted by colons. The last is the shell. */
    String userEntry(String name);

    /** Whether the system counts every user into this group. */
    boolean isEveryonesGroup(String group);

    /** One line for each live process of this user. */
    List<String> processesOf(String name);

    /** Deletes a tree, after unmounting what is mounted in it. */
    void delete(Path tree);

    Path home(String name);

    String account(String hostUser);

    Path workspace(String hostUser);

    /** Whether each side owns the other's files in the workspace, rather than having rights to them. */
    boolean sharesOwnership();

    /** The file that says what is installed for this user. */
    Path record(String hostUser);

    /** The folder of root's copies of the product for this user. */
    Path copies(String hostUser);

    /** The file that makes sshd refuse the account. */
    Path sshRule(String hostUser);

    /** Where an installation puts files for this user, the workspace apart. */
    List<Path> installedPaths(String hostUser);

    /** The schedulers' lists of refused users, to which an installation adds the account. */
    List<Path> denyLists();

    /** Where the directories of this user's running sessions lie. */
    Path sessions(String hostUser);

    /** Takes away what a reboot would. */
    void forgetVolatileState(String hostUser);

    /** The {@code PATH} of a plain login. */
    String searchPath();

    /** A folder that all can enter and whose programs may run. */
    Path temporaryFolder();

    /** A folder for software that sessions can read. */
    Path softwareFolder();

    /** Folders of the host whose content no session may see. */
    List<Path> hostOnlyFolders();
}
