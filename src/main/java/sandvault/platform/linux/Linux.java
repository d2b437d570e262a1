package sandvault.platform.linux;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.NativeFunctions;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.platform.Finding;
import sandvault.platform.HostSockets;
import sandvault.platform.Namespaces;
import sandvault.platform.Plan;
import sandvault.platform.Platform;
import sandvault.platform.Provisioner;
import sandvault.platform.RefusedCall;
import sandvault.platform.RunningSession;
import sandvault.platform.StandardStreams;
import sandvault.policy.Policy;
import sandvault.policy.Restriction;
import sandvault.vault.AccountName;
import sandvault.vault.Host;
import sandvault.vault.Installation;
import sandvault.vault.Share;
import sandvault.vault.Vault;
import sandvault.vault.VaultName;

/** Not {@code local} on another system, whose folders say nothing about a Linux machine. */
public record Linux(boolean local) implements Platform {
    static final Path RECORDS = Path.of("/etc/sandvault");
    static final Path RUN = Path.of("/run/sandvault");
    private static final int MAX_ACCOUNT_NAME = 32;
    private static final int OTHERS_RUN = 01;
    private static final int RLIMIT_NOFILE = 7;

    @Override
    public Vault vault(String user, VaultName name) {
        var account = AccountName.forUser(user + name.suffix(), MAX_ACCOUNT_NAME);
        String folder = AccountName.isPlain(user)
                ? user
                : AccountName.forUser(user, MAX_ACCOUNT_NAME).text();
        // Real paths, because that is how working folders arrive. OSTree links these into /var.
        return new Vault(
                user,
                name,
                account,
                real("/home").resolve(account.text()),
                real("/srv/sandvault").resolve(folder).resolve(name.isDefault() ? "shared" : name.text()),
                RECORDS.resolve(account.text()),
                real("/usr/local/lib/sandvault").resolve(folder),
                RUN.resolve(account.text()));
    }

    @Override
    public Policy policy(Vault vault, Host host, Image copy, boolean confined) throws IOException {
        return confined ? LinuxRules.confined(vault, host, copy, local) : LinuxRules.unconfined(vault);
    }

    @Override
    public Policy enforceable(Policy wanted, Vault vault) throws IOException {
        Policy policy = wanted;
        if (local && policy.network().isRestricted()) {
            policy = policy.with(HostSockets.hiding(ReachableSockets.under(policy, vault)));
        }
        // A restricted network has abstract sockets of its own.
        if (!policy.network().isRestricted()
                && policy.network().abstractSocketsClosedBy().isPresent()) {
            policy = policy.with(new Restriction(
                    Restriction.Feature.ABSTRACT_SOCKETS,
                    "the host's, which Landlock closes",
                    policy.network().abstractSocketsClosedBy().get()));
        }
        policy = LinuxRules.guardingMounts(policy, local && new SeccompFiles(vault).hasOnlyStrict());
        return local ? policy.with(InstalledBubblewrap.enforceable(policy.limits())) : policy;
    }

    @Override
    public List<Path> systemPath() {
        return Stream.of("/usr/local/bin", "/usr/bin", "/bin", "/usr/local/sbin", "/usr/sbin", "/sbin")
                .map(Path::of)
                .toList();
    }

    @Override
    public Path temporaryFolder(Vault vault, Policy policy, String sessionId) {
        // Short, because programs put sockets here. With -x, /tmp is the host's and would keep it.
        return (policy.confined() ? Path.of("/tmp") : RUN).resolve("sv-" + sessionId.substring(0, 8));
    }

    @Override
    public void confine(Plan plan, Policy policy, Vault vault, Image copy, Path temporaryFolder) throws IOException {
        new BubblewrapPlan(policy, vault, copy, local).addTo(plan, temporaryFolder);
    }

    @Override
    public void addChecks(Plan plan, Policy policy) {
        BubblewrapPlan.addChecks(plan, policy);
    }

    @Override
    public String confinementName() {
        return "bubblewrap";
    }

    @Override
    public Optional<Namespaces> namespaces() {
        return Optional.of(new LinuxNamespaces());
    }

    @Override
    public boolean hasNetworkNamespaces() {
        return true;
    }

    @Override
    public boolean showsOpenSession(Vault vault) throws IOException {
        return Bubblewraps.binding(IdMappedMounts.workspace(vault)).values().stream()
                .anyMatch(words -> !words.contains(Bubblewrap.OWN_NETWORK));
    }

    @Override
    public List<RunningSession> runningSessions(Vault vault) throws IOException {
        return Bubblewraps.sessions(vault, _ -> true);
    }

    @Override
    public List<RunningSession> sessionsProtecting(Vault vault, Predicate<Set<Path>> test) throws IOException {
        return Bubblewraps.sessions(vault, words -> test.test(Bubblewraps.protectedPaths(words, vault)));
    }

    @Override
    public void raiseFileLimit() {
        NativeFunctions.raiseLimit(RLIMIT_NOFILE);
    }

    @Override
    public List<RefusedCall> refusedCalls(Host host, Policy policy) {
        return Seccomp.samples(
                Seccomp.Architecture.current(),
                host.user().equals("root"),
                policy.refuses(Restriction.Feature.MOUNT_NAMESPACES));
    }

    @Override
    public boolean endsWith(String plan, Vault vault, Share share) {
        return plan.contains("\0" + IdMappedMounts.share(vault, share) + "\0");
    }

    @Override
    public int sessionsRunning(Vault vault, Share share) throws IOException {
        return Bubblewraps.binding(IdMappedMounts.share(vault, share)).size();
    }

    @Override
    public String sshRemedy() {
        return "Install OpenSSH's server, and start it with `sudo systemctl start ssh` or `sshd`.";
    }

    @Override
    public Map<String, List<String>> versionCommands() {
        return Map.of(
                "distribution", List.of("sed", "-n", "s/^PRETTY_NAME=//p", "/etc/os-release"),
                "sudo", List.of("sudo", "-V"),
                "bwrap", List.of("bwrap", "--version"),
                "socat", List.of("sh", "-c", "socat -V | sed 1d"),
                "git", List.of("git", "--version"),
                "ssh", List.of("ssh", "-V"));
    }

    @Override
    public List<Finding> examineMachine(Vault vault, Image copy) throws IOException {
        return new LinuxCheckup(vault, copy).machine();
    }

    @Override
    public List<Finding> examineInstallation(Vault vault, Image copy, Installation installation) throws IOException {
        return new LinuxCheckup(vault, copy).installation(installation);
    }

    @Override
    public Path stagingFolder(Vault vault, Host host) {
        return Disk.parent(vault.workspace());
    }

    @Override
    public Path hiddenPublicFolder() {
        return Path.of("/tmp");
    }

    @Override
    public String describe(Policy policy, Vault vault, Image copy, Path temporaryFolder) throws IOException {
        return new BubblewrapPlan(policy, vault, copy, local).describe(temporaryFolder);
    }

    @Override
    public List<String> entryCommand(Vault vault, Image copy, String planId) {
        return List.of(
                "sudo",
                "-n",
                "-u",
                vault.account().text(),
                copy.libexec("enter").toString(),
                planId);
    }

    @Override
    public StandardStreams standardStreams(boolean confined) {
        return new ReopenableStreams();
    }

    @Override
    public String remedy(String complaint, Vault vault) {
        return complaint.contains("Landlock")
                ? "Use such a kernel, restrict the network, or remove abstract_sockets under [network] in the settings."
                : UserNamespaces.remedy(complaint, vault);
    }

    @Override
    public Optional<String> repairReason(Vault vault, Installation installation) throws IOException {
        if (!Files.isDirectory(vault.workspace(), NOFOLLOW_LINKS)
                || Disk.inode(vault.workspace()) != installation.workspaceInode()) {
            return Optional.of("the workspace " + vault.workspace() + " was removed or replaced");
        }
        var files = new ArrayList<>(List.of(vault.home()));
        files.addAll(new SeccompFiles(vault).all());
        for (Path needed : files) {
            if (!Files.exists(needed)) {
                return Optional.of(needed + " is missing");
            }
        }
        for (Path filter : new SeccompFiles(vault).all()) {
            if (!Files.isReadable(filter) || Files.size(filter) == 0) {
                return Optional.of(filter + " is empty or cannot be read");
            }
        }
        if (UserNamespaces.areRestrictedByAppArmor() && !new AppArmorProfile(vault).isInstalled()) {
            return Optional.of("AppArmor restricts user namespaces, and its profile is missing");
        }
        List<String> missing = Packages.missing();
        return missing.isEmpty() ? Optional.empty() : Optional.of(missing.getFirst() + " is not installed");
    }

    @Override
    public void remountAfterReboot(Vault vault, Image copy, Reporter reporter) throws IOException {
        if (Files.isWritable(vault.plans()) && IdMappedMounts.missing(vault).isEmpty()) {
            return;
        }
        reporter.step("mounting the sandbox's view of " + vault.workspace());
        var result = Programs.run("sudo", "-n", copy.libexec("restore-views").toString());
        List<Path> missing = IdMappedMounts.missing(vault);
        // Not by its status, which may be another vault's fault.
        if (!missing.isEmpty() || !Files.isWritable(vault.plans())) {
            boolean share = !missing.isEmpty() && !missing.contains(vault.workspace());
            throw new Failure("cannot mount " + (share ? "the share " + missing.getFirst() : "the workspace") + ": "
                    + result.output().replaceAll("(?m)^sv: ", "") + "\nRun `"
                    + vault.command(
                            share
                                    ? "unshare "
                                            + Text.shellWord(missing.getFirst().toString())
                                    : "build --rebuild")
                    + "`.");
        }
    }

    /** SandVault's own files never depend on the umask, and the system's are not the user's to change. */
    @Override
    public void fixPermissions(List<String> programs, Reporter reporter) throws IOException {
        for (String program : programs) {
            for (Path step = Programs.find(program).map(Disk::real).orElse(null);
                    step != null;
                    step = step.getParent()) {
                if ((Disk.mode(step) & OTHERS_RUN) == 0) {
                    reporter.notice("the sandbox cannot run " + program + ". Run `sudo chmod -R o+rX " + step + "`.");
                }
            }
        }
    }

    @Override
    public String nodeName() {
        return "linux";
    }

    @Override
    public Provisioner provisioner(Reporter reporter) {
        return new LinuxProvisioner(reporter);
    }

    private Path real(String path) {
        return local ? Disk.real(Path.of(path)) : Path.of(path);
    }
}
