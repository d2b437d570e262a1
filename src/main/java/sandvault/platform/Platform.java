package sandvault.platform;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Reporter;
import sandvault.platform.linux.Linux;
import sandvault.platform.macos.Mac;
import sandvault.policy.Policy;
import sandvault.vault.Host;
import sandvault.vault.Installation;
import sandvault.vault.Share;
import sandvault.vault.Vault;
import sandvault.vault.VaultName;

/** All that differs between operating systems. */
public interface Platform {
    static Platform current() {
        String system = System.getProperty("os.name");
        return switch (system) {
            case "Linux" -> new Linux(true);
            case "Mac OS X" -> new Mac();
            default -> throw new Failure("SandVault does not run on " + system);
        };
    }

    /** For reading its policy, on any system. */
    static Platform named(String name) {
        return switch (name) {
            case "linux" -> new Linux(current() instanceof Linux);
            case "macos" -> new Mac();
            default -> throw new Failure("unknown platform " + name + ". Use linux or macos.");
        };
    }

    Vault vault(String user, VaultName name);

    /** What enforces the policy. */
    String confinementName();

    /** Empty on a system that has none. */
    Optional<Namespaces> namespaces();

    /** Whether hidden paths are absent and read-only ones are mounted so, or else each access is judged. */
    default boolean confinesByMounts() {
        return namespaces().isPresent();
    }

    /** Whether a restricted session has a loopback of its own, or else a few ports of the host's. */
    boolean hasNetworkNamespaces();

    /** Whether the system shows a session with an open network. One over SSH may have no supervisor to say so. */
    default boolean showsOpenSession(Vault vault) throws IOException {
        return false;
    }

    List<RunningSession> runningSessions(Vault vault) throws IOException;

    /** Those whose read-only mounts inside shares pass the test. On a Mac no protection rests on a mount. */
    default List<RunningSession> sessionsProtecting(Vault vault, Predicate<Set<Path>> test) throws IOException {
        return List.of();
    }

    /** Lets this process open as many files as the system allows it. Its children would inherit that. */
    void raiseFileLimit();

    default List<RefusedCall> refusedCalls(Host host, Policy policy) {
        return List.of();
    }

    /** Whether sharing a folder again has to withdraw it first. New mounts need no more than a new record. */
    default boolean mustWithdraw(Share earlier, Share share) {
        return !confinesByMounts() || !earlier.id().equals(share.id()) || earlier.mode() != share.mode();
    }

    /** Whether the session of this plan ends when the share is withdrawn. */
    boolean endsWith(String plan, Vault vault, Share share);

    /** Of those, how many the system shows. That includes SSH sessions, which may have no supervisor. */
    int sessionsRunning(Vault vault, Share share) throws IOException;

    /** How to turn the SSH server on. */
    String sshRemedy();

    default boolean hasSimulators() {
        return false;
    }

    /** For each program that sv relies on here, a command whose first line of output gives the version. */
    Map<String, List<String>> versionCommands();

    List<Finding> examineMachine(Vault vault, Image copy) throws IOException;

    List<Finding> examineInstallation(Vault vault, Image copy, Installation installation) throws IOException;

    /** A warning, if the system may keep sessions from a folder though it is shared. */
    default Optional<Finding> examineShare(Share share, Host host) {
        return Optional.empty();
    }

    /** Refuses a host user who cannot have a sandbox here. */
    default void checkHost(Host host) {}

    Policy policy(Vault vault, Host host, Image copy, boolean confined) throws IOException;

    /**
     * The policy with what it takes to keep its promises here and now, such as rules for the host's sockets, and with as
     * much of its caps as this machine can enforce. Refuses a cap that the user chose and would not get.
     */
    Policy enforceable(Policy wanted, Vault vault) throws IOException;

    /** The policy with what a browser needs in order to start. */
    default Policy withBrowser(Policy policy) {
        return policy;
    }

    default String usualShell(Host host) {
        return host.variable("SHELL").endsWith("/zsh") ? "zsh" : "bash";
    }

    /** The end of a session's PATH. */
    List<Path> systemPath();

    Path temporaryFolder(Vault vault, Policy policy, String sessionId);

    /** A folder of the user's that no session can reach, from which a rename leads into the workspace. */
    Path stagingFolder(Vault vault, Host host);

    /** Has what is made in a folder be shared as if it were made in the workspace. */
    default void inheritSharing(Path folder, Vault vault) throws IOException {}

    /** A folder that Unix permissions open to all, and the policy hides. */
    Path hiddenPublicFolder();

    /** The policy in the terms of what enforces it. */
    String describe(Policy policy, Vault vault, Image copy, Path temporaryFolder) throws IOException;

    /** Adds what the entry script needs to put the policy in force. */
    void confine(Plan plan, Policy policy, Vault vault, Image copy, Path temporaryFolder) throws IOException;

    /** Adds what the session has to find true of its confinement, before it does anything else. */
    default void addChecks(Plan plan, Policy policy) {}

    /** The passwordless command that runs the entry script as the account. */
    List<String> entryCommand(Vault vault, Image copy, String planId);

    StandardStreams standardStreams(boolean confined) throws IOException;

    /** Cause and remedy, given what the confinement said as it failed. */
    String remedy(String complaint, Vault vault);

    /** What is wrong with an installation that only a full build mends. */
    Optional<String> repairReason(Vault vault, Installation installation) throws IOException;

    /** Brings back what a reboot took, with no password. */
    void remountAfterReboot(Vault vault, Image copy, Reporter reporter) throws IOException;

    /** Opens to the account what the host user installed under a strict umask. */
    default void fixPermissions(List<String> programs, Reporter reporter) throws IOException {}

    /** Empty where agents are installed inside. */
    default Optional<HostPackages> hostPackages() {
        return Optional.empty();
    }

    /** The system, as Node.js names it. */
    String nodeName();

    /** For root alone. */
    Provisioner provisioner(Reporter reporter);
}
