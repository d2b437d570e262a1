package sandvault.platform.macos;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.NativeFunctions;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.platform.Finding;
import sandvault.platform.HostPackages;
import sandvault.platform.HostSockets;
import sandvault.platform.Namespaces;
import sandvault.platform.Plan;
import sandvault.platform.Platform;
import sandvault.platform.Provisioner;
import sandvault.platform.RunningSession;
import sandvault.platform.StandardStreams;
import sandvault.policy.Allowance;
import sandvault.policy.Policy;
import sandvault.vault.AccountName;
import sandvault.vault.Host;
import sandvault.vault.Installation;
import sandvault.vault.Share;
import sandvault.vault.Vault;
import sandvault.vault.VaultName;

public final class Mac implements Platform {
    /** Not below /usr/local, which Homebrew gives to a user on Intel Macs. */
    static final Path BASE = Path.of("/private/var/sandvault");

    static final Path RECORDS = BASE.resolve("records");
    static final String SU = "/usr/bin/su";
    static final Path SHARED = Path.of("/Users/Shared");
    private static final List<String> GUARDED_FOLDERS =
            List.of("Documents", "Desktop", "Downloads", "Library/Mobile Documents", "Library/CloudStorage");
    private static final int MAX_ACCOUNT_NAME = 200;
    private static final int RLIMIT_NOFILE = 8;

    @Override
    public Vault vault(String user, VaultName name) {
        var account = AccountName.forUser(user + name.suffix(), MAX_ACCOUNT_NAME);
        String folder = account.text().substring(AccountName.PREFIX.length());
        return new Vault(
                user,
                name,
                account,
                Path.of("/Users", account.text()),
                SHARED.resolve("sv-" + folder),
                RECORDS.resolve(account.text()),
                BASE.resolve("lib")
                        .resolve(AccountName.forUser(user, MAX_ACCOUNT_NAME)
                                .text()
                                .substring(AccountName.PREFIX.length())),
                BASE.resolve("run").resolve(account.text()));
    }

    /** The original's users have dotfiles for zsh, whatever their own shell is. */
    @Override
    public String usualShell(Host host) {
        return "zsh";
    }

    @Override
    public String confinementName() {
        return "Seatbelt";
    }

    @Override
    public Optional<Namespaces> namespaces() {
        return Optional.empty();
    }

    @Override
    public boolean hasNetworkNamespaces() {
        return false;
    }

    @Override
    public List<RunningSession> runningSessions(Vault vault) throws IOException {
        return AccountProcesses.of(vault).sessions();
    }

    @Override
    public void raiseFileLimit() {
        NativeFunctions.raiseLimit(RLIMIT_NOFILE);
    }

    /** Nothing on a Mac tells for sure which session a process belongs to. */
    @Override
    public boolean endsWith(String plan, Vault vault, Share share) {
        return true;
    }

    @Override
    public int sessionsRunning(Vault vault, Share share) throws IOException {
        var processes = AccountProcesses.of(vault);
        // What a session over SSH leaves has no script of ours above it.
        return Math.max(processes.sessions().size(), processes.anyFromASession() ? 1 : 0);
    }

    @Override
    public String sshRemedy() {
        return "Turn on Remote Login in System Settings, General, Sharing, and give your terminal Local Network access.";
    }

    @Override
    public boolean hasSimulators() {
        return true;
    }

    /** Not git, whose stub opens a dialog where the developer tools are missing. */
    @Override
    public Map<String, List<String>> versionCommands() {
        return Map.of(
                "sudo", List.of("sudo", "-V"),
                "bash", List.of("bash", "--version"),
                "zsh", List.of("zsh", "--version"),
                "ssh", List.of("ssh", "-V"));
    }

    @Override
    public List<Finding> examineMachine(Vault vault, Image copy) throws IOException {
        var trial = Programs.run("/usr/bin/sandbox-exec", "-p", "(version 1) (allow default)", "/usr/bin/true");
        return List.of(
                trial.succeeded()
                        ? Finding.ok("Seatbelt", "it applies a profile")
                        : Finding.problem("Seatbelt", trial.output(), remedy(trial.output(), vault)),
                new Homebrew().isAvailable()
                        ? Finding.ok("Homebrew", Homebrew.PREFIX.toString())
                        : Finding.warning(
                                "Homebrew",
                                "it is not installed, so agents are installed inside",
                                "See https://brew.sh."));
    }

    @Override
    public List<Finding> examineInstallation(Vault vault, Image copy, Installation installation) throws IOException {
        return List.of(new MacAccount(vault)
                .fault(copy.libexec("enter-macos"))
                .map(fault -> Finding.problem("account", fault, "Run `" + vault.command("build --rebuild") + "`."))
                .orElse(Finding.ok("account", vault.account() + " starts only confined sessions")));
    }

    /** macOS decides by the terminal application, whatever the permissions and ACLs allow. */
    @Override
    public Optional<Finding> examineShare(Share share, Host host) {
        return GUARDED_FOLDERS.stream()
                .filter(name -> share.path().startsWith(host.home().resolve(name)))
                .findFirst()
                .map(name -> Finding.warning(
                        "share",
                        share.path() + " lies in ~/" + name + ", which macOS guards",
                        "If a session gets \"Operation not permitted\" there, allow your terminal in System Settings, "
                                + "Privacy & Security, Files & Folders, or move the folder."));
    }

    @Override
    public void checkHost(Host host) {
        if (host.user().equals("root")) {
            throw new Failure("on macOS sv does not run as root. Run it as yourself, without sudo.");
        }
    }

    @Override
    public Policy policy(Vault vault, Host host, Image copy, boolean confined) {
        return confined ? MacRules.confined(vault, host, copy) : MacRules.unconfined();
    }

    /** Seatbelt closes the sockets in read-only folders by itself. */
    @Override
    public Policy enforceable(Policy wanted, Vault vault) throws IOException {
        if (!wanted.network().isRestricted()) {
            return wanted;
        }
        List<Path> writable = HostSockets.foldersOf(vault);
        writable.retainAll(vault.writable());
        return wanted.with(HostSockets.hiding(HostSockets.search(writable, List.of())));
    }

    @Override
    public Policy withBrowser(Policy policy) {
        return policy.confined() ? policy.with(new Allowance.LaunchServices()) : policy;
    }

    @Override
    public List<Path> systemPath() {
        return Stream.of(Homebrew.PREFIX + "/bin", Homebrew.PREFIX + "/sbin", "/usr/bin", "/bin", "/usr/sbin", "/sbin")
                .map(Path::of)
                .toList();
    }

    @Override
    public Path temporaryFolder(Vault vault, Policy policy, String sessionId) {
        // Short, because a socket's path holds about 100 bytes.
        return Path.of("/private/tmp/sv-" + sessionId.substring(0, 8));
    }

    @Override
    public Path stagingFolder(Vault vault, Host host) {
        return host.stateFolder();
    }

    @Override
    public void inheritSharing(Path folder, Vault vault) throws IOException {
        WorkspaceAcls.passOn(folder, vault);
    }

    @Override
    public Path hiddenPublicFolder() {
        return SHARED;
    }

    @Override
    public void confine(Plan plan, Policy policy, Vault vault, Image copy, Path temporaryFolder) {
        plan.add("home", vault.home());
        plan.add("temporary", temporaryFolder);
        if (policy.confined()) {
            Seatbelt.Profile profile = Seatbelt.render(policy);
            plan.addAll("confinement", List.of("/usr/bin/sandbox-exec", "-p", profile.text()));
            profile.parameters().forEach((name, path) -> plan.addAll("confinement", List.of("-D", name + "=" + path)));
        }
    }

    @Override
    public String describe(Policy policy, Vault vault, Image copy, Path temporaryFolder) {
        if (!policy.confined()) {
            return "; With -x there is no profile.\n";
        }
        Seatbelt.Profile profile = Seatbelt.render(policy);
        var text = new StringBuilder();
        profile.parameters()
                .forEach((name, path) -> text.append("; -D " + name + "=" + path.replace('\n', '?') + "\n"));
        return text + profile.text();
    }

    @Override
    public List<String> entryCommand(Vault vault, Image copy, String planId) {
        // sudo -u would stay in the caller's launchd session, whose services act as the caller.
        return List.of("sudo", "-n", SU, "-", vault.account().text(), planId);
    }

    @Override
    public StandardStreams standardStreams(boolean confined) {
        return new InspectableStreams(confined);
    }

    @Override
    public String remedy(String complaint, Vault vault) {
        if (complaint.contains("sandbox_apply")) {
            return "macOS allows no sandbox inside another. Run sv from an ordinary terminal.";
        }
        return complaint.contains("sandbox-exec")
                ? "This macOS does not take the profile. Report that, with the file that `sv doctor --report` writes."
                : "Run `" + vault.command("build --rebuild") + "`.";
    }

    @Override
    public Optional<String> repairReason(Vault vault, Installation installation) throws IOException {
        if (!Files.isDirectory(vault.workspace(), NOFOLLOW_LINKS)
                || Disk.owner(vault.workspace()) != installation.host().uid()
                || Disk.inode(vault.workspace()) != installation.workspaceInode()) {
            return Optional.of("the workspace " + vault.workspace() + " was removed or replaced");
        }
        for (Path needed : List.of(vault.home(), vault.plans())) {
            if (!Files.exists(needed)) {
                return Optional.of(needed + " is missing");
            }
        }
        return Optional.empty();
    }

    @Override
    public void remountAfterReboot(Vault vault, Image copy, Reporter reporter) {
        // A reboot takes nothing.
    }

    @Override
    public void fixPermissions(List<String> programs, Reporter reporter) throws IOException {
        Homebrew.openToOthers(programs, reporter);
    }

    @Override
    public Optional<HostPackages> hostPackages() {
        return Optional.of(new Homebrew());
    }

    @Override
    public String nodeName() {
        return "darwin";
    }

    @Override
    public Provisioner provisioner(Reporter reporter) {
        return new MacProvisioner(reporter);
    }
}
