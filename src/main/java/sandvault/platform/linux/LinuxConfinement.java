package sandvault.platform.linux;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.plan.EntryStep;
import sandvault.plan.SessionStep;
import sandvault.platform.Confinement;
import sandvault.platform.HostSockets;
import sandvault.platform.Namespaces;
import sandvault.platform.RefusedCall;
import sandvault.policy.Allowance;
import sandvault.policy.ContainerRules;
import sandvault.policy.Limits;
import sandvault.policy.Policy;
import sandvault.policy.Restriction;
import sandvault.policy.Source;
import sandvault.vault.Host;
import sandvault.vault.SessionDirectory;
import sandvault.vault.Vault;

/** Confines with bubblewrap and a seccomp filter. See {@link LinuxLayout} for {@code local}. */
record LinuxConfinement(boolean local) implements Confinement {

    @Override
    public String name() {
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
    public List<RefusedCall> refusedCalls(Host host, Policy policy) {
        return Seccomp.samples(Seccomp.Architecture.current(), host.isRoot(), BubblewrapPlan.filterFor(policy));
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
        Optional<String> closedBy = policy.network().abstractSocketsClosedBy();
        Optional<Allowance.Containers> containers = policy.containers();
        boolean onlyByDefault = closedBy.equals(
                Optional.of(containers.isPresent() ? containers.get().source() : Source.PROJECT.label()));
        if (!policy.network().isRestricted()
                && closedBy.isPresent()
                && (!onlyByDefault || !local || new Landlock(vault).closesAbstractSockets())) {
            policy = policy.with(new Restriction(
                    Restriction.Feature.ABSTRACT_SOCKETS, "the host's, which Landlock closes", closedBy.get()));
        }
        policy = containers.isPresent()
                ? ContainerRules.withProtectedTreesReadOnly(policy, containers.get())
                : LinuxRules.guardingMounts(
                        policy,
                        vault.scope().hasProjectIn(vault.name()),
                        local && new SeccompFiles(vault).hasOnlyStrict());
        // Landlock forbids mounts, so it is for the sessions that can make none anyway.
        if (policy.confined()
                && policy.refuses(Restriction.Feature.MOUNT_NAMESPACES)
                && (!local || new Landlock(vault).closesForeignFolders())) {
            policy = policy.with(new Restriction(
                    Restriction.Feature.FOREIGN_FOLDERS,
                    "or two sessions could replace a .git together",
                    Source.BUILT_IN.label()));
        }
        return local ? policy.with(enforceable(policy.limits(), vault)) : policy;
    }

    @Override
    public Path temporaryFolder(Vault vault, Policy policy, String sessionId) {
        // The path is short, because programs put sockets here. With -x, /tmp is the host's and the folder would
        // outlast the session.
        return (policy.confined() ? Path.of("/tmp") : LinuxLayout.RUN)
                .resolve("sv-" + SessionDirectory.shortId(sessionId));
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
    public String remedy(String complaint, Vault vault) {
        if (complaint.endsWith("has another owner")) {
            return "If a container has taken it, wait for that session or end it with `sv kill`. Otherwise run `"
                    + vault.command("doctor") + "`.";
        }
        if (complaint.contains("folders with Landlock")) {
            return "Run `" + vault.command("build --rebuild") + "`, which asks the kernel again what it can do.";
        }
        return complaint.contains("Landlock")
                ? "Use such a kernel, restrict the network, or remove abstract_sockets under [network] in the settings."
                : UserNamespaces.remedy(complaint, vault);
    }

    @Override
    public List<EntryStep> entrySteps(Policy policy, Vault vault, Image copy, Path temporaryFolder, boolean overSsh)
            throws IOException {
        return new BubblewrapPlan(policy, vault, copy, local).steps(temporaryFolder, overSsh);
    }

    @Override
    public List<SessionStep> checks(Policy policy, Vault vault) throws IOException {
        return new MountChecks(policy, vault).steps();
    }

    private static Limits enforceable(Limits wanted, Vault vault) throws IOException {
        if (wanted.temporaryMb() == 0 || InstalledBubblewrap.limitsFolderSizes(vault)) {
            return wanted;
        }
        if (wanted.temporaryMb() != Limits.USUAL.temporaryMb()) {
            throw new Failure("limits.temporary_mb (" + wanted.temporarySource()
                    + ") needs bubblewrap 0.7 or later. Upgrade it, or remove the setting.");
        }
        return new Limits(wanted.processes(), 0, wanted.source(), wanted.temporarySource(), wanted.caps());
    }
}
