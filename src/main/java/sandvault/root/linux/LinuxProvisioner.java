package sandvault.root.linux;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.FileId;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.platform.linux.IdMappedMounts;
import sandvault.platform.linux.InstalledBubblewrap;
import sandvault.platform.linux.Landlock;
import sandvault.platform.linux.LinuxLayout;
import sandvault.platform.linux.LinuxProcessStarts;
import sandvault.platform.linux.Packages;
import sandvault.platform.linux.Seccomp;
import sandvault.platform.linux.SeccompFiles;
import sandvault.platform.linux.UserNamespaces;
import sandvault.root.common.Provisioner;
import sandvault.root.common.Sudoers;
import sandvault.vault.Ids;
import sandvault.vault.Installation;
import sandvault.vault.ProcessStarts;
import sandvault.vault.Share;
import sandvault.vault.Shares;
import sandvault.vault.Vault;
import sandvault.vault.VaultLayout;

public record LinuxProvisioner(Reporter reporter) implements Provisioner {
    @Override
    public VaultLayout layout() {
        return new LinuxLayout(true);
    }

    @Override
    public ProcessStarts processStarts() {
        return new LinuxProcessStarts();
    }

    @Override
    public Path lock() {
        return Path.of("/run/sandvault.lock");
    }

    @Override
    public Path records() {
        return LinuxLayout.RECORDS;
    }

    @Override
    public boolean nameIsTaken(Vault vault) throws IOException {
        return new LinuxAccount(vault).isForeign();
    }

    @Override
    public Installation install(Vault vault, Ids host, Image copy, int lowestId) throws IOException {
        var architecture = Seccomp.Architecture.current();
        for (String name : Packages.missing()) {
            PackageManager.install(name, reporter);
        }

        reporter.step("setting up the account " + vault.account());
        Ids account = new LinuxAccount(vault).createOrRepair(copy.libexec("enter"));
        new LoginServicesSetup(vault).block(account, copy, reporter);
        if (UserNamespaces.areRestrictedByAppArmor()) {
            new AppArmorSetup(vault).install(account, reporter);
            AppArmorSetup.pointOutMachineWideProfile(reporter);
        } else {
            new AppArmorSetup(vault).remove();
        }
        Disk.folder(vault.home(), account.uid(), account.gid(), 0700);
        boolean immutable = new LoginFiles(vault).makeImmutable(reporter);
        new SeccompSetup(new SeccompFiles(vault)).write(architecture, host.uid() == 0, !immutable);

        markSizeOption(vault, InstalledBubblewrap.hasSizeOption());

        reporter.step("setting up the workspace " + vault.workspace());
        Path above = Disk.parent(vault.workspace());
        Files.createDirectories(Disk.parent(above));
        Disk.folder(Disk.parent(above), 0, 0, 0755);
        // A session can make the workspace itself accessible to everyone, but cannot reach the folder above it.
        Disk.folder(above, host.uid(), host.gid(), 0700);
        Disk.folder(vault.workspace(), host.uid(), host.gid(), 0700);
        var installation = new Installation(copy.build(), host, account, Disk.inode(vault.workspace()));
        if (!showsWorkspace(vault, installation)) {
            removeViews(vault);
        }
        restore(vault, installation);

        reporter.step("writing " + Sudoers.file(vault, host));
        String name = vault.account().text();
        Sudoers.write(
                vault,
                host,
                List.of(
                        // A separate pseudo-terminal keeps a session from typing into the user's terminal, or reading
                        // it later.
                        "Defaults>" + name + " use_pty",
                        Sudoers.allow(host, name, copy.libexec("enter").toString()),
                        Sudoers.allow(host, "root", copy.libexec("restore-views") + " \"\"")));
        return installation;
    }

    @Override
    public void allowContainers(Vault vault, Installation installation) throws IOException {
        new ContainerSetup(vault, reporter).install(installation.account());
    }

    @Override
    public void restore(Vault vault, Installation installation) throws IOException {
        int group = installation.account().gid();
        Disk.folder(LinuxLayout.RUN, 0, 0, 0755);
        Disk.folder(vault.runFolder(), 0, 0, 0755);
        Disk.folder(IdMappedMounts.folder(vault), 0, group, 0750);
        // The folder is set-gid, so that what the host user makes there gets the account's group.
        Disk.folder(vault.sessions(), installation.host().uid(), group, 02750);
        new Landlock(vault).record();
        new ContainerSetup(vault, reporter).restoreDevice(installation.account());
        Path view = IdMappedMounts.workspace(vault);
        if (!IdMappedMounts.isMounted(view)) {
            repairLoginFiles(vault, installation);
            IdMappedMountSetup.mount(
                    vault.workspace(), new FileId(installation.workspaceInode(), 0), view, installation, false);
        }
        Path privateGit = LinuxLayout.privateGit(vault);
        if (Files.isDirectory(privateGit, NOFOLLOW_LINKS) && !IdMappedMounts.showsPrivateGit(vault)) {
            IdMappedMountSetup.remove(IdMappedMounts.privateGit(vault));
            IdMappedMountSetup.mount(
                    privateGit, FileId.of(privateGit), IdMappedMounts.privateGit(vault), installation, false);
        }
        for (Share share : new Shares(vault).read()) {
            try {
                if (share.fault(installation.host()).isEmpty()) {
                    share(vault, installation, share);
                }
            } catch (Failure failure) {
                // The other shares, and `sv unshare`, still work.
                reporter.notice(failure.text());
            }
        }
    }

    @Override
    public void share(Vault vault, Installation installation, Share share) throws IOException {
        Path view = IdMappedMounts.share(vault, share);
        if (!IdMappedMounts.isMounted(view)) {
            IdMappedMountSetup.mount(share.path(), share.id(), view, installation, !share.isWritable());
        }
    }

    @Override
    public void unshare(Vault vault, Ids host, Share share, List<Share> staying) throws IOException {
        Path view = IdMappedMounts.share(vault, share);
        Optional<Ids> account = new LinuxAccount(vault).ids();
        boolean isInPlace = share.id().isAt(share.path());
        // Only the mount still leads to a folder that has moved. The account's ids in it are the host user's on disk.
        if (share.isWritable() && !isInPlace && account.isPresent() && IdMappedMounts.isMounted(view)) {
            new SessionProcesses(vault, account.get()).endSessionsWith(share);
            new ContainerSetup(vault, reporter).returnFiles(view, account.get());
        }
        // The mount is removed before the sessions are ended, so that no new session gets it.
        IdMappedMountSetup.remove(view);
        if (account.isPresent()) {
            new SessionProcesses(vault, account.get()).endSessionsWith(share);
        }
        if (share.isWritable() && isInPlace) {
            new ContainerSetup(vault, reporter).returnFiles(share.path(), host);
        }
    }

    @Override
    public boolean mustWithdraw(Share earlier, Share share) {
        return !share.hasSameMount(earlier);
    }

    @Override
    public boolean hasUnlistedSessions(Vault vault) throws IOException {
        Optional<Ids> account = new LinuxAccount(vault).ids();
        return account.isPresent() && new SessionProcesses(vault, account.get()).hasUnlistedSessions();
    }

    @Override
    public void uninstall(Vault vault, Ids host) throws IOException {
        // The sudo rules are removed first, so that no new session starts.
        Files.deleteIfExists(Sudoers.file(vault, host));
        var account = new LinuxAccount(vault);
        Optional<Ids> ids = account.ids();
        if (ids.isPresent()) {
            reporter.step("ending the processes of " + vault.account());
            new SessionProcesses(vault, ids.get()).endAll();
        }
        removeViews(vault);
        new ContainerSetup(vault, reporter).returnFiles(vault.workspace(), host);
        new ContainerSetup(vault, reporter).removeDevice();
        reporter.step("removing " + vault.account() + " and " + vault.home());
        new LoginFiles(vault).makeMutable();
        Programs.check(
                "rm",
                "-rf",
                "--one-file-system",
                "--",
                vault.runFolder().toString(),
                vault.home().toString());
        new LoginServicesSetup(vault).forget(ids);
        new AppArmorSetup(vault).remove();
        AppArmorSetup.pointOutMachineWideProfile(reporter);
        account.delete();
        new SeccompSetup(new SeccompFiles(vault)).delete();
        markSizeOption(vault, false);

        Path above = Disk.parent(vault.workspace());
        for (Path folder : List.of(
                LinuxLayout.RUN,
                vault.userFolder(),
                vault.workspace(),
                LinuxLayout.privateGit(vault),
                above,
                Disk.parent(above))) {
            Disk.deleteIfEmpty(folder);
        }
    }

    /** A home that came back from a backup, or moved to another disk, has lost the immutable flags. */
    private void repairLoginFiles(Vault vault, Installation installation) throws IOException {
        var filters = new SeccompFiles(vault);
        if (!filters.hasOnlyStrict()
                && Files.isDirectory(vault.home())
                && !new LoginFiles(vault).makeImmutable(reporter)) {
            new SeccompSetup(filters)
                    .write(Seccomp.Architecture.current(), installation.host().uid() == 0, true);
        }
    }

    private static void removeViews(Vault vault) throws IOException {
        for (Path view : Disk.list(IdMappedMounts.folder(vault))) {
            IdMappedMountSetup.remove(view);
        }
    }

    private static boolean showsWorkspace(Vault vault, Installation installation) throws IOException {
        Path view = IdMappedMounts.workspace(vault);
        return IdMappedMounts.isMounted(view)
                && Files.isSameFile(view, vault.workspace())
                && Disk.owner(view) == installation.account().uid();
    }

    private static void markSizeOption(Vault vault, boolean present) throws IOException {
        Path mark = InstalledBubblewrap.sizeOptionMark(vault);
        if (present) {
            Disk.folder(Disk.parent(mark), 0, 0, 0755);
            Disk.replace(mark, "", 0644);
        } else {
            Files.deleteIfExists(mark);
            Disk.deleteIfEmpty(Disk.parent(mark));
        }
    }
}
