package sandvault.root;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Lock;
import sandvault.os.Reporter;
import sandvault.root.common.Provisioner;
import sandvault.vault.Ids;
import sandvault.vault.Installation;
import sandvault.vault.ProbeRecord;
import sandvault.vault.SessionDirectory;
import sandvault.vault.Share;
import sandvault.vault.Shares;
import sandvault.vault.Vault;
import sandvault.vault.Vaults;

/** Orders root's work so that an interrupted run is noticed and can be run again. */
final class Installer {

    private final Provisioner provisioner;
    private final InstalledCopies copies;
    private final Reporter reporter;

    Installer(Provisioner provisioner, Image running, Reporter reporter) {
        this.provisioner = provisioner;
        this.copies = new InstalledCopies(running);
        this.reporter = reporter;
    }

    void build(Vault vault, Ids host, int lowestId) throws IOException {
        locked(() -> {
            copies.requireOnlyRootCanChange();
            refuseForeignAccount(vault);
            Disk.folder(provisioner.records(), 0, 0, 0755);
            // An earlier build stays usable until the sudo rules change, and then differs from the caller's.
            if (Installation.read(vault).isEmpty()) {
                Installation.markUnfinished(vault);
            }
            new ProbeRecord(vault).reset(host);
            // Reading and rewriting the record migrates an older format.
            new Shares(vault).write(new Shares(vault).read(), host);
            provisioner.install(vault, host, copies.running(), lowestId).write(vault);
            for (Vault any : new Vaults(provisioner.layout(), vault.user()).all()) {
                if (provisioner.hasUnlistedSessions(any)) {
                    return;
                }
            }
            copies.removeUnused(buildsOf(vault.user()));
        });
    }

    void allowContainers(Vault vault) throws IOException {
        locked(() -> provisioner.allowContainers(
                vault, Installation.read(vault).orElseThrow(() -> new Failure("the sandbox was removed meanwhile"))));
    }

    void uninstall(List<Vault> vaults, Ids host) throws IOException {
        locked(() -> {
            for (Vault vault : vaults) {
                refuseForeignAccount(vault);
                if (Files.exists(vault.record())) {
                    Installation.markUnfinished(vault);
                }
                for (Share share : new Shares(vault).read()) {
                    withdraw(vault, host, share);
                }
                provisioner.uninstall(vault, host);
                new ProbeRecord(vault).delete();
                Files.deleteIfExists(vault.record());
            }
            Disk.deleteIfEmpty(provisioner.records());
            if (new Vaults(provisioner.layout(), vaults.getFirst().user()).all().isEmpty()) {
                copies.removeAll();
            }
            provisioner.tidy();
        });
    }

    /** Shares the folders in order, and stops at the first that fails. */
    void share(Vault vault, List<Share> shares) throws IOException {
        locked(() -> {
            Installation installation =
                    Installation.read(vault).orElseThrow(() -> new Failure("the sandbox was removed meanwhile"));
            for (Share share : shares) {
                refuseShare(vault, installation.host(), share);
            }
            for (Share share : shares) {
                share(vault, installation, share);
            }
            for (Share earlier : new Shares(vault).read()) {
                boolean projectIsNew =
                        shares.stream().anyMatch(share -> earlier.owner().equals(Optional.of(share.path())));
                if (projectIsNew && shares.stream().noneMatch(earlier::isSameEntry)) {
                    withdraw(vault, installation.host(), earlier);
                }
            }
        });
    }

    void unshare(Vault vault, Ids host, Path folder) throws IOException {
        locked(() -> {
            Optional<Share> share = new Shares(vault).at(folder);
            if (share.isPresent()) {
                withdraw(vault, host, share.get());
            }
        });
    }

    /**
     * Restores the vaults of the caller, who is identified by the installed copy that sudo let them run. A failure in
     * one vault does not stop the others.
     */
    void restore() throws IOException {
        var faults = new ArrayList<String>();
        locked(() -> {
            for (Path record : Disk.list(provisioner.records())) {
                try {
                    Optional<Vault> vault = ownVault(record);
                    Optional<Installation> installation =
                            vault.isPresent() ? Installation.read(vault.get()) : Optional.empty();
                    if (installation.isPresent()) {
                        provisioner.restore(vault.orElseThrow(), installation.get());
                    }
                } catch (Failure failure) {
                    faults.add(failure.text());
                }
            }
        });
        if (!faults.isEmpty()) {
            throw new Failure(String.join("\n", faults));
        }
    }

    private void share(Vault vault, Installation installation, Share share) throws IOException {
        Ids host = installation.host();
        var record = new Shares(vault);
        Optional<Share> earlier =
                record.read().stream().filter(share::isSameEntry).findFirst();
        boolean withdrawn = earlier.isPresent() && provisioner.mustWithdraw(earlier.get(), share);
        if (withdrawn) {
            withdraw(vault, host, earlier.get());
        }
        // The record comes first, so that whatever an interrupted run did can be withdrawn.
        var all = new ArrayList<>(record.read());
        all.removeIf(share::isSameEntry);
        all.add(share);
        record.write(all, host);
        try {
            provisioner.share(vault, installation, share);
        } catch (Failure failure) {
            if (earlier.isEmpty() || withdrawn) {
                withdraw(vault, host, share);
            }
            throw withdrawn ? new Failure(failure.text() + " The folder is no longer shared.") : failure;
        }
    }

    /** A project's repositories go first, as no command could name them once the project is off the record. */
    private void withdraw(Vault vault, Ids host, Share share) throws IOException {
        for (Share other : share.isProject() ? new Shares(vault).read() : List.<Share>of()) {
            if (other.owner().equals(Optional.of(share.path()))) {
                withdraw(vault, host, other);
            }
        }
        var staying = new ArrayList<>(new Shares(vault).read());
        if (staying.removeIf(share::isSameEntry)) {
            provisioner.unshare(vault, host, share, staying);
            new Shares(vault).write(staying, host);
        }
    }

    /** Repeats the caller's checks, which were not made under the lock. */
    private void refuseShare(Vault vault, Ids host, Share share) throws IOException {
        Optional<String> fault = share.fault(host);
        for (Vault any : new Vaults(provisioner.layout(), vault.user()).all()) {
            for (Share other : new Shares(any).read()) {
                if (share.conflictsWith(other, any.name().equals(vault.name()))) {
                    fault = Optional.of("it overlaps the " + other.noun() + " " + other.path());
                }
            }
        }
        if (fault.isPresent()) {
            throw new Failure("cannot share " + share.path() + ": " + fault.get() + ".");
        }
    }

    private Optional<Vault> ownVault(Path record) throws IOException {
        Optional<String> user = Files.isRegularFile(record) ? Installation.claimant(record) : Optional.empty();
        if (user.isEmpty()) {
            return Optional.empty();
        }
        return Installation.vaultOf(user.get(), record)
                .map(name -> provisioner.layout().vault(user.get(), name))
                .filter(vault -> vault.record().equals(record) && vault.copies().equals(copies.folder()));
    }

    /** A user's vaults share the copies, and each is upgraded when it is next used. A running session keeps its own. */
    private Set<String> buildsOf(String user) throws IOException {
        var builds = new HashSet<String>();
        for (Vault vault : new Vaults(provisioner.layout(), user).all()) {
            Installation.read(vault).ifPresent(installation -> builds.add(installation.build()));
            for (SessionDirectory session : SessionDirectory.all(vault)) {
                if (session.isInUse(provisioner.processStarts())) {
                    session.description().ifPresent(description -> builds.add(description.build()));
                }
            }
        }
        return builds;
    }

    private void refuseForeignAccount(Vault vault) throws IOException {
        String claimant = Installation.claimant(vault.record()).orElse(vault.user());
        if (!claimant.equals(vault.user()) || provisioner.nameIsTaken(vault)) {
            if (new Vaults(provisioner.layout(), vault.user()).all().isEmpty()) {
                copies.removeAll();
            }
            throw new Failure("a user or group named " + vault.account() + " exists, and SandVault did not make it for "
                    + vault.user() + ". Rename or remove it, and try again.");
        }
    }

    private void locked(Lock.Work work) throws IOException {
        Lock.holding(provisioner.lock(), () -> reporter.step("waiting for another change to finish"), work);
    }
}
