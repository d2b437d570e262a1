package sandvault.platform.linux;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import sandvault.os.Disk;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.os.linux.MountTable;
import sandvault.platform.Diagnostics;
import sandvault.platform.Finding;
import sandvault.vault.Installation;
import sandvault.vault.Vault;

/** What {@code sv doctor} looks at on Linux alone. */
final class LinuxDiagnostics implements Diagnostics {
    private static final String REBUILD = "build --rebuild";
    /** The file systems that are known not to support id-mapped mounts. */
    private static final Pattern UNMAPPABLE = Pattern.compile("overlay|nfs.*|cifs|smb.*|9p|vboxsf|ecryptfs");

    @Override
    public List<Finding> examineMachine(Vault vault, Image copy) throws IOException {
        var findings = new ArrayList<>(List.of(kernel(), fileSystem(vault)));
        for (String name : Packages.missing()) {
            findings.add(Finding.problem(name, "it is not installed", "`" + vault.command("build") + "` installs it."));
        }
        if (UserNamespaces.areRestrictedByAppArmor()) {
            // The user's own bubblewrap would fail, which says nothing of the account's.
            findings.add(
                    new AppArmorProfile(vault).isInstalled()
                            ? Finding.ok("AppArmor", "the sandbox has a profile for user namespaces")
                            : Finding.problem(
                                    "AppArmor",
                                    "it restricts user namespaces",
                                    "`" + vault.command("build") + "` loads a profile for the sandbox."));
        } else if (Programs.find("bwrap").isPresent()) {
            var trial = Programs.run(
                    "bwrap", "--unshare-user", "--unshare-pid", "--ro-bind", "/", "/", "--proc", "/proc", "true");
            findings.add(
                    trial.succeeded()
                            ? Finding.ok("bubblewrap", "it can make namespaces")
                            : Finding.problem(
                                    "bubblewrap", trial.output(), UserNamespaces.remedy(trial.output(), vault)));
        }
        return findings;
    }

    @Override
    public List<Finding> examineInstallation(Vault vault, Image copy, Installation installation) throws IOException {
        String remedy = "Run `" + vault.command(REBUILD) + "`.";
        var findings = new ArrayList<Finding>();
        findings.add(accountFault(vault, copy.libexec("enter"))
                .map(fault -> Finding.problem("account", fault, remedy))
                .orElse(Finding.ok("account", vault.account() + " starts only confined sessions")));
        List<String> open = new LoginServices(vault).open(installation.account());
        findings.add(
                open.isEmpty()
                        ? Finding.ok("services", "cron, systemd, mail and sshd start nothing outside the sandbox")
                        : Finding.problem(
                                "services",
                                String.join(" and ", open) + " could start work as the account",
                                remedy
                                        + (open.contains("sshd")
                                                ? " sshd_config has to begin with `Include /etc/ssh/sshd_config.d/*.conf`."
                                                : "")));
        findings.add(Finding.ok(
                "workspace",
                vault.workspace()
                        + (IdMappedMounts.isMounted(IdMappedMounts.workspace(vault))
                                ? " is mounted"
                                : " is mounted by the next session")));
        return findings;
    }

    private static Finding kernel() {
        String release = System.getProperty("os.version");
        int[] numbers = Arrays.stream(release.split("\\D+", -1))
                .limit(2)
                .mapToInt(Integer::parseInt)
                .toArray();
        return Arrays.compare(numbers, new int[] {5, 12}) >= 0
                ? Finding.ok("kernel", "Linux " + release)
                : Finding.problem(
                        "kernel", "Linux " + release + " has no id-mapped mounts", "Upgrade to Linux 5.12 or later.");
    }

    private static Finding fileSystem(Vault vault) throws IOException {
        Path place = vault.workspace();
        while (!Files.exists(place)) {
            place = Disk.parent(place);
        }
        if (MountTable.isIdMapped(place)) {
            return Finding.problem(
                    "file system",
                    place + " is on an id-mapped mount, which Linux cannot map a second time",
                    "Make /srv/sandvault a symlink to a folder on another mount.");
        }
        String type = Files.getFileStore(place).type();
        return UNMAPPABLE.matcher(type).matches()
                ? Finding.problem(
                        "file system",
                        place + " is on " + type + ", which has no id-mapped mounts",
                        "Make /srv/sandvault a symlink to a folder on ext4, XFS or Btrfs.")
                : Finding.ok("file system", place + " is on " + type);
    }

    @Override
    public Map<String, List<String>> versionCommands() {
        return Map.of(
                "distribution",
                List.of("sed", "-n", "s/^PRETTY_NAME=//p", "/etc/os-release"),
                "sudo",
                List.of("sudo", "-V"),
                "bwrap",
                List.of("bwrap", "--version"),
                "socat",
                List.of("sh", "-c", "socat -V | sed 1d"),
                "perl",
                List.of("perl", "-e", "print $^V"),
                "git",
                List.of("git", "--version"),
                "ssh",
                List.of("ssh", "-V"));
    }

    @Override
    public String sshRemedy() {
        return "Install OpenSSH's server, and start it with `sudo systemctl start ssh` or `sshd`.";
    }

    /** Describes a change that an administrator or a tool has made to the account, if any. */
    private static Optional<String> accountFault(Vault vault, Path shell) throws IOException {
        String name = vault.account().text();
        Programs.Result user = Programs.run("getent", "passwd", name);
        if (!user.succeeded()) {
            return Optional.of(name + " does not exist");
        }
        String loginShell = user.output().substring(user.output().lastIndexOf(':') + 1);
        if (!loginShell.equals(shell.toString())) {
            return Optional.of("its login shell is " + loginShell);
        }
        String groups = Programs.run("id", "-Gn", name).output();
        return groups.equals(name) ? Optional.empty() : Optional.of("it is in the groups " + groups);
    }
}
