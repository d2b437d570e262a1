package sandvault.e2e;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

final class LinuxMachine implements Machine {
    @Override
    public void createUser(String name) {
        // Another program may hold the lock on the user database.
        Await.untilAsserted(() -> Command.of("useradd", "--create-home", "--user-group", "--shell", "/bin/bash")
                .args("--home-dir", home(name), name)
                .output());
        Command.of("chmod", "755", home(name)).output();
    }

    @Override
    public void removeUser(String name) {
        List<Path> installed = installedPaths(name);
        for (String each : List.of(account(name), name)) {
            Await.untilAsserted(() -> {
                if (userExists(each)) {
                    processesOf(each).stream()
                            .map(line -> Long.parseLong(line.substring(0, line.indexOf(' '))))
                            .forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
                    Command.of("userdel", each).output();
                }
            });
        }
        installed.forEach(this::delete);
        delete(workspace(name).getParent());
        delete(home(name));
    }

    @Override
    public void setPassword(String name, String password) {
        Command.of("chpasswd").stdin(name + ":" + password + "\n").output();
    }

    @Override
    public String passwordPrompt() {
        return "[sudo";
    }

    @Override
    public List<String> as(String user) {
        return List.of("setpriv", "--reuid", user, "--regid", user, "--init-groups");
    }

    @Override
    public List<String> detached() {
        return List.of("setsid", "env", "--default-signal");
    }

    @Override
    public boolean userExists(String name) {
        return Command.of("id", name).run().status() == 0;
    }

    @Override
    public String userEntry(String name) {
        return Command.of("getent", "passwd", name).output();
    }

    @Override
    public boolean isEveryonesGroup(String group) {
        return false;
    }

    @Override
    public List<String> processesOf(String name) {
        return Command.of("ps", "-ww", "-U", name, "-u", name, "-o", "pid=,stat=,args=").run().lines().stream()
                .map(String::strip)
                .filter(line -> !line.matches("\\d+ +Z.*"))
                .toList();
    }

    @Override
    public void delete(Path tree) {
        unmountBelow(tree);
        if (Command.of("rm", "-rf", "--one-file-system", tree).run().status() != 0) {
            // An account's home has immutable files.
            Command.of("find", tree, "-xdev", "-type", "f", "-exec", "chattr", "-i", "{}", "+")
                    .run();
            Command.of("rm", "-rf", "--one-file-system", tree).output();
        }
    }

    @Override
    public Path home(String name) {
        return Path.of("/home", name);
    }

    @Override
    public String account(String hostUser) {
        String plain = "sandvault-" + hostUser;
        if (plain.matches("[a-z0-9-]{1,32}")) {
            return plain;
        }
        // The product may have shortened the name, but its record names the host user.
        return Command.sh("grep -lswF -e \"$1\" /etc/sandvault/sandvault-*", hostUser).run().lines().stream()
                .map(record -> Path.of(record).getFileName().toString())
                .findFirst()
                .orElse(plain);
    }

    @Override
    public Path workspace(String hostUser) {
        return Path.of("/srv/sandvault", hostUser, "shared");
    }

    @Override
    public boolean sharesOwnership() {
        return true;
    }

    @Override
    public Path record(String hostUser) {
        return Path.of("/etc/sandvault", account(hostUser));
    }

    @Override
    public Path copies(String hostUser) {
        return Path.of("/usr/local/lib/sandvault", hostUser);
    }

    @Override
    public Path sshRule(String hostUser) {
        return Path.of("/etc/ssh/sshd_config.d/00-" + account(hostUser) + ".conf");
    }

    @Override
    public List<Path> installedPaths(String hostUser) {
        String account = account(hostUser);
        return List.of(
                Path.of("/run/sandvault", account),
                Path.of("/etc/sandvault", account),
                Path.of("/etc/sudoers.d/zz-sandvault-"
                        + Command.of("id", "-u", hostUser).run().out().strip()),
                Path.of("/usr/local/lib/sandvault", hostUser),
                home(account));
    }

    @Override
    public List<Path> denyLists() {
        return List.of(Path.of("/etc/cron.deny"), Path.of("/etc/at.deny"));
    }

    @Override
    public Path sessions(String hostUser) {
        return Path.of("/run/sandvault", account(hostUser), "sessions");
    }

    @Override
    public void forgetVolatileState(String hostUser) {
        delete(Path.of("/run/sandvault", account(hostUser)));
    }

    @Override
    public String searchPath() {
        return "/usr/local/bin:/usr/bin:/bin";
    }

    @Override
    public Path temporaryFolder() {
        return Path.of("/var/tmp");
    }

    @Override
    public Path softwareFolder() {
        return Path.of("/opt");
    }

    @Override
    public List<Path> hostOnlyFolders() {
        return Stream.of("/mnt", "/media", "/srv", "/tmp", "/var/tmp", "/dev/shm", "/run")
                .map(Path::of)
                .filter(Files::isDirectory)
                .toList();
    }

    /** The mount points at or below a folder, deepest first. */
    static List<Path> mountsBelow(Path folder) {
        return Command.of("findmnt", "--raw", "--noheadings", "--output", "TARGET")
                .output()
                .lines()
                .map(Path::of)
                .filter(target -> target.startsWith(folder))
                .sorted(Comparator.reverseOrder())
                .toList();
    }

    static void unmountBelow(Path folder) {
        mountsBelow(folder)
                .forEach(target -> Command.of("umount", "--lazy", target).output());
    }
}
