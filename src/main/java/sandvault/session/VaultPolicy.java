package sandvault.session;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sandvault.config.Settings;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.plan.Feature;
import sandvault.platform.Confinement;
import sandvault.platform.Namespaces;
import sandvault.policy.Allowance;
import sandvault.policy.Network;
import sandvault.policy.Policy;
import sandvault.policy.Restriction;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.repository.Protection;
import sandvault.secret.Secrets;
import sandvault.toolchain.PnpmStore;
import sandvault.toolchain.SearchPath;
import sandvault.toolchain.SharedToolchains;
import sandvault.vault.Share;
import sandvault.vault.ShareKind;
import sandvault.vault.Shares;
import sandvault.vault.TrustedPath;
import sandvault.vault.Vault;

/** Works out the policy of a vault's sessions from the machine, the shares and the settings, before any feature adds to it. */
record VaultPolicy(VaultContext context, SharedToolchains toolchains, Optional<PnpmStore> pnpmStore) {
    static VaultPolicy of(VaultContext context) throws IOException {
        // A Mac has no way to put something of the session's at a path of the host's.
        boolean byMounts = context.platform().confinement().confinesByMounts();
        return new VaultPolicy(
                context,
                SharedToolchains.of(context.vault(), context.host(), Image.running()),
                byMounts ? PnpmStore.of(context.vault(), context.host()) : Optional.empty());
    }

    Policy read(boolean confined, Optional<String> containers) throws IOException {
        if (!confined) {
            refuseWhatNeedsConfinement();
        }
        Vault vault = context.vault();
        Confinement confinement = context.platform().confinement();
        Policy policy = withProtection(confinement.policy(vault, context.host(), context.copy(), confined))
                .with(network(containers))
                .with(context.settings().limits());
        if (!vault.shares().isEmpty()) {
            policy = withSymlinks(withoutSecrets(policy));
        }
        if (containers.isPresent()) {
            context.platform().containers().require(vault, containers.get());
            // It gets no private git directory, as a project with a .git is read-only for it.
            policy = policy.with(new Allowance.Containers(containers.get()));
        } else if (!vault.shares().isEmpty()) {
            policy = new PrivateRepositories(context).addTo(policy);
        }
        return confinement.enforceable(policy, vault);
    }

    /** For SandVault's own work on what containers have left in the account's home, the workspace and the context's shares. */
    Policy forContainerFiles() throws IOException {
        Confinement confinement = context.platform().confinement();
        var rules = new ArrayList<Rule>();
        for (Rule rule : confinement
                .policy(context.vault(), context.host(), context.copy(), true)
                .rules()) {
            if (!rule.source().protectsGit()) {
                rules.add(rule);
            }
        }
        Policy policy = new Policy(rules, true)
                .with(new Allowance.ContainerFiles())
                .with(new Restriction(Restriction.Feature.MOUNT_NAMESPACES, "it needs none", Source.BUILT_IN.label()));
        // The network is closed last, since the search for sockets would hide the very folders that are closed to the
        // user.
        return confinement
                .enforceable(policy, context.vault())
                .with(Network.OPEN.with(Network.Mode.OFFLINE, Source.BUILT_IN.label()));
    }

    /**
     * For SandVault's own work in private git directories. That needs no working tree and no network, so the session gets
     * neither, and the project need not be searched.
     */
    Policy forPrivateGit(List<Allowance.PrivateGit> places) throws IOException {
        Confinement confinement = context.platform().confinement();
        // The user's git may lie in a read-only share, and be the only one that can read their repository.
        Optional<TrustedPath> git = context.userPrograms().find("git");
        var tools = new ArrayList<Share>();
        for (Share share : context.vault().shares()) {
            boolean holdsGit =
                    !share.isWritable() && git.isPresent() && git.get().real().startsWith(share.path());
            if (holdsGit || share.kind() instanceof ShareKind.Toolchain) {
                tools.add(share);
            }
        }
        Vault vault = context.vault().with(tools, context.vault().neighbours());
        var rules = new ArrayList<Rule>();
        for (Rule rule :
                confinement.policy(vault, context.host(), context.copy(), true).rules()) {
            if (!rule.path().startsWith(vault.workspace())) {
                rules.add(rule);
            }
        }
        Policy policy = new Policy(rules, true).with(Network.OPEN.with(Network.Mode.OFFLINE, Source.BUILT_IN.label()));
        policy = new VaultPolicy(context.with(vault), toolchains, Optional.empty()).withoutSecrets(policy);
        for (Allowance.PrivateGit place : places) {
            policy = PrivateRepositories.adding(place, policy);
        }
        return confinement.enforceable(policy, vault);
    }

    /** What a session with that policy needs in order to use the user's tools. */
    List<Feature> features(Policy policy) {
        var features = new ArrayList<Feature>(List.of(toolchains.setup(policy)));
        for (Allowance.Symlink symlink : policy.symlinks()) {
            if (pnpmStore.isPresent() && symlink.target().equals(pnpmStore.get().own())) {
                features.add(pnpmStore.get());
            }
        }
        return features;
    }

    private void refuseWhatNeedsConfinement() throws IOException {
        if (!new Shares(context.vault()).read().isEmpty()) {
            throw new Failure(
                    "-x is refused in a vault that has shares or projects, as it could not keep their promises. "
                            + "Withdraw them, or use another vault with --vault.");
        }
        if (context.settings().network().isRestricted()) {
            throw new Failure("-x is refused with a restricted network ("
                    + context.settings().network().source()
                    + "), as it could not keep that promise. Add --open, or use another vault with --vault.");
        }
    }

    private Network network(Optional<String> containers) {
        Settings settings = context.settings();
        return (context.vault().scope().project().isPresent() || containers.isPresent())
                        && !settings.decidesAbstractSockets()
                ? settings.network().closingAbstractSockets(containers.orElse(Source.PROJECT.label()))
                : settings.network();
    }

    private Policy withProtection(Policy policy) throws IOException {
        Protection protection = Protection.of(context.vault().shares(), context.host());
        var rules = new ArrayList<Rule>();
        for (Rule rule : protection.rules()) {
            rules.add(
                    policy.ruleFor(rule.path()).source() == Source.PROJECT ? rule.from(Source.PROJECT.label()) : rule);
        }
        return policy.with(rules).watching(protection.watched());
    }

    private Policy withoutSecrets(Policy policy) throws IOException {
        Optional<Namespaces> namespaces = context.platform().confinement().namespaces();
        var hidden = new ArrayList<>(toolchains.credentials(policy));
        hidden.addAll(Secrets.hiding(
                context.vault(),
                context.host(),
                context.settings().folders(),
                policy,
                () -> namespaces.isPresent() ? namespaces.get().mountPoints() : Set.of()));
        return policy.hiding(hidden);
    }

    private Policy withSymlinks(Policy base) throws IOException {
        Vault vault = context.vault();
        var symlinks = new HostSymlinks(vault);
        var paths = new ArrayList<>(toolchains.paths());
        Policy policy = base;
        if (vault.scope().project().isPresent()) {
            paths.addAll(List.of(context.host().home(), context.host().workingFolderAsTyped()));
            policy = symlinks.toDotfiles(policy);
        }
        for (Path path : paths) {
            policy = symlinks.onTheWayTo(path, policy);
        }
        if (pnpmStore.isPresent()) {
            Path store = pnpmStore.get().onHost();
            policy = HostSymlinks.adding(Disk.real(store), pnpmStore.get().own(), symlinks.leadingTo(store, policy));
        }
        return symlinks.toTools(SearchPath.of(context.host()), policy);
    }
}
