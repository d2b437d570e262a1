package sandvault.e2e;

import static java.util.stream.Collectors.toSet;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

final class MacMachine implements Machine {
    private static final Path STATE = Path.of("/private/var/sandvault");
    private static final int STAFF = 20;
    /** Far from the ids that macOS and the product hand out. */
    private static final int FIRST_UID = 7000;

    /** sudo and su would stay as the parent. Only initgroups lets a process see a group that it joins later. */
    private static final String BECOME = """
            import os, pwd, signal, sys
            user = pwd.getpwnam(sys.argv[1])
            os.initgroups(user.pw_name, user.pw_gid)
            os.setgid(user.pw_gid)
            os.setuid(user.pw_uid)
            for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
                signal.signal(ignored_by_python, signal.SIG_DFL)
            os.execvp(sys.argv[2], sys.argv[2:])
            """;

    /** macOS has no setsid program. */
    private static final String DETACH = """
            POSIX::setsid() > 0 or die "setsid: $!";
            $SIG{$_} = 'DEFAULT' for qw(HUP INT QUIT PIPE TERM TSTP TTIN TTOU XFSZ);
            exec { $ARGV[0] } @ARGV or die "exec: $!";
            """;

    /** launchd starts helpers such as cfprefsd for any user, and keeps them. */
    private static final String SYSTEM_AGENT = "\\d+ +\\S+ +(/System/Library|/usr/libexec|/usr/sbin)/.*";

    @Override
    public synchronized void createUser(String name) {
        Set<String> used = Command.of("dscl", ".", "-list", "/Users", "UniqueID")
                .output()
                .lines()
                .map(line -> line.substring(line.lastIndexOf(' ') + 1))
                .collect(toSet());
        int uid = IntStream.iterate(FIRST_UID, id -> id + 1)
                .filter(id -> !used.contains(Integer.toString(id)))
                .findFirst()
                .orElseThrow();
        create(name);
        create(name, "UniqueID", uid);
        create(name, "PrimaryGroupID", STAFF);
        create(name, "NFSHomeDirectory", home(name));
        create(name, "UserShell", "/bin/bash");
        Await.until(name + " exists", () -> userExists(name));
        Command.of("install", "-d", "-m", "755", "-o", uid, "-g", STAFF, home(name))
                .output();
    }

    @Override
    public void removeUser(String name) {
        // The sudo rule is named after a uid that is about to go.
        List<Path> installed = installedPaths(name);
        for (String each : List.of(account(name), name)) {
            if (userExists(each)) {
                String uid = Command.of("id", "-u", each).output();
                Command.of("launchctl", "bootout", "user/" + uid).run();
                allProcessesOf(uid)
                        .map(line -> Long.parseLong(line.substring(0, line.indexOf(' '))))
                        .forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
            }
            deleteRecord("/Users/" + each);
        }
        deleteRecord("/Groups/" + account(name));
        installed.forEach(this::delete);
        delete(workspace(name));
        delete(home(name));
    }

    @Override
    public void setPassword(String name, String password) {
        Command.of("dscl", ".", "-passwd", "/Users/" + name, password).output();
    }

    @Override
    public String passwordPrompt() {
        return "Password:";
    }

    @Override
    public List<String> as(String user) {
        return List.of("/usr/bin/python3", "-I", "-c", BECOME, user);
    }

    @Override
    public List<String> detached() {
        return List.of("/usr/bin/perl", "-MPOSIX", "-e", DETACH, "--");
    }

    @Override
    public boolean userExists(String name) {
        return Command.of("id", name).run().status() == 0;
    }

    @Override
    public String userEntry(String name) {
        return Command.of("id", "-P", name).output();
    }

    @Override
    public boolean isEveryonesGroup(String group) {
        return group.matches("everyone|localaccounts|_lpoperator|com\\.apple\\.sharepoint\\.group\\..*");
    }

    @Override
    public List<String> processesOf(String name) {
        return allProcessesOf(name).filter(line -> !line.matches(SYSTEM_AGENT)).toList();
    }

    @Override
    public void delete(Path tree) {
        // Flags and ACLs can stop even root, but clearing them costs a walk of the tree.
        if (Command.of("rm", "-rfx", tree).run().status() != 0 && Files.exists(tree, LinkOption.NOFOLLOW_LINKS)) {
            Command.sh("chflags -R nouchg \"$1\"; chmod -RN \"$1\"; rm -rfx \"$1\"", tree)
                    .output();
        }
    }

    @Override
    public Path home(String name) {
        return Path.of("/Users", name);
    }

    @Override
    public String account(String hostUser) {
        return "sandvault-" + hostUser;
    }

    @Override
    public Path workspace(String hostUser) {
        return Path.of("/Users/Shared/sv-" + hostUser);
    }

    @Override
    public boolean sharesOwnership() {
        return false;
    }

    @Override
    public Path record(String hostUser) {
        return STATE.resolve("records", account(hostUser));
    }

    @Override
    public Path copies(String hostUser) {
        return STATE.resolve("lib", hostUser);
    }

    @Override
    public Path sshRule(String hostUser) {
        return Path.of("/etc/ssh/sshd_config.d/000-" + account(hostUser) + ".conf");
    }

    @Override
    public List<Path> installedPaths(String hostUser) {
        return List.of(
                sessions(hostUser).getParent(),
                record(hostUser),
                STATE.resolve("records/proved", account(hostUser)),
                Path.of("/etc/sudoers.d/zz-sandvault-"
                        + Command.of("id", "-u", hostUser).output()),
                sshRule(hostUser),
                copies(hostUser),
                home(account(hostUser)));
    }

    @Override
    public List<Path> denyLists() {
        return List.of();
    }

    @Override
    public Path sessions(String hostUser) {
        return STATE.resolve("run", account(hostUser), "sessions");
    }

    @Override
    public void forgetVolatileState(String hostUser) {
        // All of an installation outlasts a reboot.
    }

    @Override
    public String searchPath() {
        return "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin";
    }

    @Override
    public Path temporaryFolder() {
        return Path.of("/private/var/tmp");
    }

    @Override
    public Path softwareFolder() {
        return Path.of("/opt");
    }

    @Override
    public List<Path> hostOnlyFolders() {
        return List.of(Path.of("/Users/Shared"), Path.of("/Volumes"));
    }

    private static Stream<String> allProcessesOf(String user) {
        return Command.of("ps", "-xww", "-U", user, "-o", "pid=", "-o", "stat=", "-o", "args=").run().lines().stream()
                .map(String::strip)
                .filter(line -> !line.matches("\\d+ +Z.*"));
    }

    /** dscl has faults that pass. */
    private static void create(String name, Object... attribute) {
        Await.untilAsserted(() -> Command.of("dscl", ".", "-create", "/Users/" + name)
                .args(attribute)
                .output());
    }

    private static void deleteRecord(String record) {
        Await.untilAsserted(() -> {
            if (Command.of("dscl", ".", "-read", record).run().status() == 0) {
                Command.of("dscl", ".", "-delete", record).output();
            }
        });
    }
}
