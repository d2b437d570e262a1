package sandvault.platform.linux;

import static sandvault.policy.Access.NONE;
import static sandvault.policy.Access.PRIVATE;
import static sandvault.policy.Access.READ;
import static sandvault.policy.Access.WRITE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sandvault.os.Disk;
import sandvault.os.Image;
import sandvault.platform.ShareRules;
import sandvault.policy.Policy;
import sandvault.policy.Restriction;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.vault.Host;
import sandvault.vault.Vault;

/** The built-in policy, for the folders that this machine has. */
final class LinuxRules {
    static final Path PROCESSES = Path.of("/proc");

    private static final List<String> SYSTEM = List.of(
            "/usr",
            "/bin",
            "/sbin",
            "/lib",
            "/lib32",
            "/lib64",
            "/libx32",
            "/etc",
            "/opt",
            "/sys",
            "/var/lib/ca-certificates",
            "/var/cache/fontconfig");
    private static final List<String> PACKAGES = List.of("/var/lib/dpkg", "/var/lib/rpm", "/var/lib/pacman");
    // Only parts of /nix are shown, because it holds the socket of a daemon that builds and fetches for its callers.
    private static final List<String> TOOLCHAINS =
            List.of("/nix/store", "/nix/var/nix/profiles", "/gnu/store", "/home/linuxbrew");
    private static final List<String> TEMPORARY = List.of("/tmp", "/var/tmp", "/dev/shm", "/run");
    private static final List<String> ETC_SYMLINKS = List.of("/etc/resolv.conf", "/etc/hosts", "/etc/localtime");

    private LinuxRules() {}

    static Policy confined(Vault vault, Host host, Image copy, boolean local) throws IOException {
        var rules = new ArrayList<>(own(vault));
        readable(rules, SYSTEM, "system files", local);
        readable(rules, PACKAGES, "the package database", local);
        readable(rules, TOOLCHAINS, "installed tools", local);
        for (String folder : TEMPORARY) {
            rules.add(new Rule(Path.of(folder), PRIVATE, "temporary files"));
        }
        rules.add(new Rule(Policy.DEVICES, PRIVATE, "a few devices, and its own processes", Source.KERNEL));
        rules.add(new Rule(PROCESSES, PRIVATE, "a few devices, and its own processes", Source.KERNEL));
        var open = new Policy(rules, true);
        var more = new ArrayList<>(ShareRules.hidingOthers(vault, open));
        if (!open.shows(copy.root())) {
            more.add(new Rule(copy.root(), READ, "SandVault itself"));
        }
        for (Path folder : host.privateFolders()) {
            hide(more, open, vault, folder, "the host user's files");
        }
        for (Path folder : vault.neighbours()) {
            hide(more, open, vault, folder, "another vault's files");
        }
        if (!local || Files.isDirectory(LinuxLayout.RECORDS)) {
            more.add(new Rule(LinuxLayout.RECORDS, NONE, "SandVault's records"));
        }
        for (String symlink : local ? ETC_SYMLINKS : List.<String>of()) {
            revealTarget(more, open, Path.of(symlink));
        }
        return open.with(more);
    }

    static Policy unconfined(Vault vault) {
        var rules = new ArrayList<>(own(vault));
        rules.add(new Rule(Path.of("/"), WRITE, "only Unix permissions are left", Source.NO_SANDBOX));
        // The parent is covered by a mount, because on the host the account lacks permission to pass through it to the
        // workspace.
        rules.add(new Rule(Disk.parent(vault.workspace()), NONE, "the host user's files"));
        rules.add(new Rule(PROCESSES, PRIVATE, "its own processes", Source.KERNEL));
        rules.add(new Rule(LinuxLayout.RUN, PRIVATE, "the plans of other sessions"));
        return new Policy(rules, false);
    }

    /** Refuses mount namespaces where only a mount keeps a session from renaming a path in a writable folder. */
    static Policy guardingMounts(Policy policy, boolean vaultHasProjects, boolean loginFilesAreMutable) {
        for (Rule rule : policy.rules()) {
            if (rule.source() == Source.SECRET
                    || (rule.source().staysInPlace()
                            && !policy.writableAbove(rule).isEmpty())) {
                return policy.with(new Restriction(
                        Restriction.Feature.MOUNT_NAMESPACES,
                        "from one, it could move " + rule.path() + " aside",
                        rule.origin()));
            }
        }
        if (vaultHasProjects) {
            return policy.with(new Restriction(
                    Restriction.Feature.MOUNT_NAMESPACES,
                    "with the help of a project's session, it could move that project's .git aside",
                    Source.PROJECT.label()));
        }
        return loginFilesAreMutable
                ? policy.with(new Restriction(
                        Restriction.Feature.MOUNT_NAMESPACES,
                        "root cannot make .forward immutable in the account's home",
                        Source.BUILT_IN.label()))
                : policy;
    }

    private static List<Rule> own(Vault vault) {
        var rules = new ArrayList<>(ShareRules.of(vault));
        rules.add(new Rule(vault.home(), WRITE, "the account's home"));
        for (Path file : LinuxLayout.loginFiles(vault)) {
            rules.add(new Rule(file, READ, "a mail server or a login would act on it unconfined"));
        }
        return rules;
    }

    private static void readable(List<Rule> rules, List<String> folders, String reason, boolean local) {
        for (String folder : folders) {
            if (!local || Files.exists(Path.of(folder))) {
                rules.add(new Rule(Path.of(folder), READ, reason));
            }
        }
    }

    private static void hide(List<Rule> rules, Policy open, Vault vault, Path folder, String reason) {
        // Mounting over a missing folder would have to create it.
        if (open.shows(folder) && !vault.holds(folder) && Files.isDirectory(folder)) {
            rules.add(new Rule(folder, NONE, reason));
        }
    }

    /** Follows a chain of symlinks, and makes the file visible at the first step that would be hidden. */
    private static void revealTarget(List<Rule> rules, Policy open, Path symlink) throws IOException {
        if (!Files.isSymbolicLink(symlink) || !Files.isRegularFile(symlink) || !Files.isReadable(symlink)) {
            return;
        }
        Path step = symlink;
        while (open.shows(step) && Files.isSymbolicLink(step)) {
            Path next = step.resolveSibling(Files.readSymbolicLink(step));
            step = Disk.parent(next).toRealPath().resolve(next.getFileName());
        }
        if (!open.shows(step)) {
            rules.add(new Rule(step, READ, "the target of a link in /etc"));
        }
    }
}
