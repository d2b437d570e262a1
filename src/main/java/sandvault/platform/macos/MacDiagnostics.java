package sandvault.platform.macos;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.platform.Diagnostics;
import sandvault.platform.Finding;
import sandvault.vault.Host;
import sandvault.vault.Installation;
import sandvault.vault.Share;
import sandvault.vault.Vault;

final class MacDiagnostics implements Diagnostics {
    private static final List<String> GUARDED_FOLDERS =
            List.of("Documents", "Desktop", "Downloads", "Library/Mobile Documents", "Library/CloudStorage");

    /** git is left out, because its stub opens a dialog where the developer tools are missing. */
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
                        : Finding.problem(
                                "Seatbelt", trial.output(), new MacConfinement().remedy(trial.output(), vault)),
                new Homebrew().isAvailable()
                        ? Finding.ok("Homebrew", Homebrew.PREFIX.toString())
                        : Finding.warning(
                                "Homebrew",
                                "it is not installed, so agents are installed inside",
                                "See https://brew.sh."));
    }

    @Override
    public List<Finding> examineInstallation(Vault vault, Image copy, Installation installation) throws IOException {
        return List.of(accountFault(vault, copy.libexec("enter-macos"))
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
    public String sshRemedy() {
        return "Turn on Remote Login in System Settings, General, Sharing, and give your terminal Local Network access.";
    }

    /** Describes a change that an administrator or a tool has made to the account, if any. */
    private static Optional<String> accountFault(Vault vault, Path shell) throws IOException {
        String name = vault.account().text();
        if (!OpenDirectory.read("/Users/" + name, "UserShell").equals(Optional.of(shell.toString()))) {
            return Optional.of(name + " is missing, or has another login shell");
        }
        return OpenDirectory.isMember(name, "staff") ? Optional.of("it is in the group staff") : Optional.empty();
    }
}
