package sandvault.root.macos;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.platform.macos.AccountProcesses;
import sandvault.platform.macos.MacLayout;
import sandvault.platform.macos.MacProcessStarts;
import sandvault.root.common.Provisioner;
import sandvault.root.common.SshRules;
import sandvault.root.common.Sudoers;
import sandvault.vault.Ids;
import sandvault.vault.Installation;
import sandvault.vault.ProcessStarts;
import sandvault.vault.Share;
import sandvault.vault.Shares;
import sandvault.vault.Vault;
import sandvault.vault.VaultLayout;
import sandvault.vault.Vaults;

public record MacProvisioner(Reporter reporter) implements Provisioner {
    /**
     * A build only reads this folder, because macOS guards it, and a write may raise a dialog or fail even for root.
     */
    private static final Path CRONTABS = Path.of("/usr/lib/cron/tabs");
    /** A sudoers pattern that matches exactly a session's id, so that no option can reach su. */
    private static final String SESSION_ID = "[0-9a-f]" + "[0-9a-f-]".repeat(35);

    @Override
    public VaultLayout layout() {
        return new MacLayout();
    }

    @Override
    public ProcessStarts processStarts() {
        return new MacProcessStarts();
    }

    @Override
    public boolean mustWithdraw(Share earlier, Share share) {
        return true;
    }

    @Override
    public Path lock() {
        return Path.of("/private/var/run/sandvault.lock");
    }

    @Override
    public Path records() {
        return MacLayout.RECORDS;
    }

    @Override
    public boolean nameIsTaken(Vault vault) throws IOException {
        return !new OriginalInstallation(vault).isInstalled() && new MacAccount(vault).isForeign();
    }

    @Override
    public Installation install(Vault vault, Ids host, Image copy, int lowestId) throws IOException {
        Disk.folder(MacLayout.BASE, 0, 0, 0755);
        var original = new OriginalInstallation(vault);
        boolean adopting = original.isInstalled();
        if (adopting) {
            reporter.notice("adopting the original SandVault's account, home and workspace");
            original.removeRules();
            original.markHome();
        }

        reporter.step("setting up the account " + vault.account());
        Ids account = new MacAccount(vault).createOrRepair(copy.libexec("enter-macos"), lowestId);
        Disk.folder(vault.home(), account.uid(), account.gid(), 0700);
        blockLoginServices(vault, copy);

        reporter.step("setting up the workspace " + vault.workspace());
        claimWorkspace(vault, host, account);
        new WorkspaceAcls(vault, host, account).repair(adopting);
        Disk.folder(Disk.parent(vault.runFolder()), 0, 0, 0755);
        Disk.folder(vault.runFolder(), 0, 0, 0755);
        Disk.folder(vault.sessions(), host.uid(), account.gid(), 02750);
        if (new Shares(vault).read().stream().anyMatch(Share::isProject)) {
            makePrivateGitFolder(vault, host, account);
        }

        reporter.step("writing " + Sudoers.file(vault, host));
        String alias = "SANDVAULT_" + account.uid();
        Sudoers.write(
                vault,
                host,
                List.of(
                        "Cmnd_Alias " + alias + " = " + MacLayout.SU + " - " + vault.account() + " " + SESSION_ID,
                        // A separate pseudo-terminal keeps a session from typing into the user's terminal, or reading
                        // it later.
                        "Defaults!" + alias + " use_pty",
                        Sudoers.allow(host, "root", alias)));
        original.removeProfile();
        return new Installation(copy.build(), host, account, Disk.inode(vault.workspace()));
    }

    @Override
    public void restore(Vault vault, Installation installation) {
        // On macOS a reboot removes nothing that has to be restored.
    }

    @Override
    public void share(Vault vault, Installation installation, Share share) throws IOException {
        if (share.isProject()) {
            makePrivateGitFolder(vault, installation.host(), installation.account());
        }
        new ShareAcls(vault, installation.host(), reporter).grant(share, new Shares(vault).read());
    }

    @Override
    public void unshare(Vault vault, Ids host, Share share, List<Share> staying) throws IOException {
        var account = new MacAccount(vault);
        Optional<Integer> uid = account.uid();
        // A new session could plant symlinks where root is working. The login shell starts no session while this file
        // names a running process.
        Path busy = vault.runFolder().resolve("withdrawing");
        if (Files.isDirectory(vault.runFolder())) {
            Disk.replace(busy, ProcessHandle.current().pid() + "\n", 0644);
        }
        try {
            if (uid.isPresent()) {
                account.endProcesses(uid.get());
            }
            new ShareAcls(vault, host, reporter).withdraw(share, uid, staying);
            grantAgainAround(share, vault, host, staying);
        } finally {
            Files.deleteIfExists(busy);
        }
    }

    @Override
    public void uninstall(Vault vault, Ids host) throws IOException {
        // The sudo rules are removed first, so that no new session starts.
        Files.deleteIfExists(Sudoers.file(vault, host));
        var original = new OriginalInstallation(vault);
        original.removeRules();
        var account = new MacAccount(vault);
        Optional<Integer> uid = account.uid();
        if (uid.isPresent()) {
            reporter.step("ending the processes of " + vault.account());
            account.endProcesses(uid.get());
        }
        WorkspaceAcls.withdraw(vault.workspace(), host, uid.orElse(host.uid()));

        // The account is deleted before its home, so that the agents' logins survive if macOS refuses.
        reporter.step("removing " + vault.account() + " and " + vault.home());
        account.delete();
        if (Files.isDirectory(vault.home(), NOFOLLOW_LINKS)) {
            // A lock flag or an ACL would stop rm. If one remains, rm's error names the file.
            Programs.run("chflags", "-R", "nouchg", vault.home().toString());
            Programs.run("chmod", "-RN", vault.home().toString());
        }
        Programs.check(
                "rm", "-rf", "--", vault.home().toString(), vault.runFolder().toString());
        removeCrontab(vault);
        new SshRules(vault, sshSettings(vault)).remove();
        original.removeProfile();
        Disk.deleteIfEmpty(Disk.parent(vault.runFolder()));
        Disk.deleteIfEmpty(MacLayout.privateGit(vault));
        Disk.deleteIfEmpty(Disk.parent(MacLayout.privateGit(vault)));
        if (Files.isDirectory(vault.workspace(), NOFOLLOW_LINKS)) {
            Disk.deleteIfEmpty(vault.userFolder());
        }
        Disk.deleteIfEmpty(vault.workspace());
    }

    /** A process that a session over SSH leaves behind has no holder above it, so any process of a session counts. */
    @Override
    public boolean hasUnlistedSessions(Vault vault) throws IOException {
        return AccountProcesses.of(vault).anyFromASession();
    }

    @Override
    public void tidy() throws IOException {
        Disk.deleteIfEmpty(MacLayout.BASE);
    }

    /** Withdrawing a share also removes the ACL entries of those that overlap it. In another vault those are read-only. */
    private void grantAgainAround(Share withdrawn, Vault vault, Ids host, List<Share> staying) throws IOException {
        for (Vault any : new Vaults(layout(), vault.user()).all()) {
            List<Share> shares = any.name().equals(vault.name()) ? staying : new Shares(any).read();
            for (Share other : shares) {
                if (other.overlaps(withdrawn.path()) && other.fault(host).isEmpty()) {
                    new ShareAcls(any, host, reporter).grant(other, shares);
                }
            }
        }
    }

    /** Anyone can make a folder in /Users/Shared, and could have left things in it. */
    private static void claimWorkspace(Vault vault, Ids host, Ids account) throws IOException {
        Path workspace = vault.workspace();
        if (!Files.exists(workspace, NOFOLLOW_LINKS)) {
            Disk.folder(workspace, host.uid(), account.gid(), 0770);
        }
        if (!Files.isDirectory(workspace, NOFOLLOW_LINKS)
                || !List.of(0, host.uid(), account.uid()).contains(Disk.owner(workspace))) {
            throw new Failure(
                    workspace + " is a symlink, a file or another user's folder. Move it away and try again.");
        }
    }

    private void blockLoginServices(Vault vault, Image copy) throws IOException {
        // crontab is set-uid, and so does not start under the profile. A session with -x could have run it.
        if (Files.exists(crontab(vault))) {
            throw new Failure("cron would run the jobs of " + vault.account() + " outside the sandbox. Remove them with"
                    + " `sudo crontab -r -u " + vault.account() + "`, and try again.");
        }
        new SshRules(vault, sshSettings(vault)).write(copy, reporter);

        // The profile protects this folder by name, so it must exist, and be reached through no symlink.
        Path agents = MacLayout.launchAgents(vault);
        Programs.run("sudo", "-n", "-u", vault.account().text(), "/bin/mkdir", "-p", agents.toString());
        if (!Files.isDirectory(agents) || !agents.toRealPath().equals(agents)) {
            throw new Failure(
                    agents + " is missing, or its path contains a symlink. Remove the symlink and try again.");
        }
        if (!Disk.list(agents).isEmpty()) {
            throw new Failure(
                    "launchd would run the jobs in " + agents + " outside the sandbox. Remove them and try again.");
        }
    }

    /** Deletes the crontab, which a later account of the same name would inherit. */
    private void removeCrontab(Vault vault) {
        try {
            if (Files.exists(crontab(vault))) {
                Files.delete(crontab(vault));
            }
        } catch (IOException refused) {
            reporter.notice("macOS did not let sv delete " + crontab(vault) + ". Delete it yourself.");
        }
    }

    private static Path crontab(Vault vault) {
        return CRONTABS.resolve(vault.account().text());
    }

    private static Path sshSettings(Vault vault) {
        return Path.of("/etc/ssh/sshd_config.d/000-" + vault.account() + ".conf");
    }

    private static void makePrivateGitFolder(Vault vault, Ids host, Ids account) throws IOException {
        Disk.folder(Disk.parent(MacLayout.privateGit(vault)), 0, 0, 0755);
        Disk.folder(MacLayout.privateGit(vault), host.uid(), account.gid(), 0750);
    }
}
