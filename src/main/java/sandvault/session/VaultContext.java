package sandvault.session;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.config.Agents;
import sandvault.config.Settings;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Reporter;
import sandvault.plan.SessionVariables;
import sandvault.platform.Platform;
import sandvault.policy.Policy;
import sandvault.repository.Protection;
import sandvault.vault.FormerShares;
import sandvault.vault.Host;
import sandvault.vault.Installation;
import sandvault.vault.Share;
import sandvault.vault.Shares;
import sandvault.vault.Trust;
import sandvault.vault.UserPrograms;
import sandvault.vault.Vault;
import sandvault.vault.VaultName;
import sandvault.vault.Vaults;

/**
 * A vault as one call of {@code sv} finds it.
 *
 * @param copy the copy of the product that sessions use
 */
public record VaultContext(Platform platform, Host host, Vault vault, Image copy, Settings settings) {
    /** On the host. */
    public static VaultContext of(Platform platform, Host host, Image running, VaultName name) throws IOException {

        Vault vault = platform.layout().vault(host.user(), name).forCaller(host);
        var vaults = new Vaults(platform.layout(), host.user());

        var neighbours = new ArrayList<Path>();
        var ownFolders = new ArrayList<>(vault.writable());
        var everShared = new ArrayList<>(new FormerShares(host).read());
        everShared.addAll(new Shares(vault).read());
        for (Vault other : vaults.besides(vault)) {
            List<Share> recorded = new Shares(other).read();
            neighbours.addAll(other.with(recorded, List.of()).writable());
            ownFolders.addAll(other.writable());
            everShared.addAll(recorded);
        }
        vault = vault.with(new Shares(vault).usable((_, _) -> {}), neighbours).with(new Trust(ownFolders, everShared));
        return new VaultContext(platform, host, vault, vault.copy(running.build()), Settings.NONE);
    }

    /** SV_VAULT tells a session where it is. Someone who sets it on the host may expect it to choose the vault. */
    public void warnOfIgnoredVariable(Reporter reporter) {
        String value = host.variable(SessionVariables.VAULT);
        if (!value.isEmpty() && !value.equals(vault.name().text())) {
            reporter.notice(
                    "warning: " + SessionVariables.VAULT + "=" + value + " chooses no vault, so this is the vault "
                            + vault.name() + ". Use " + Host.PROFILE + " or --vault.");
        }
    }

    public VaultContext with(Host other) {
        return new VaultContext(platform, other, vault, copy, settings);
    }

    public VaultContext with(Vault other) {
        return new VaultContext(platform, host, other, copy, settings);
    }

    public VaultContext with(Settings other) {
        return new VaultContext(platform, host, vault, copy, other);
    }

    public Vaults vaults() {
        return new Vaults(platform.layout(), vault.user());
    }

    public Agents agents() {
        // The installed copy may not exist yet.
        return new Agents(Image.running(), settings);
    }

    public Policy policy(boolean confined) throws IOException {
        if (!confined && !new Shares(vault).read().isEmpty()) {
            throw new Failure("-x is refused in a vault that has shares, as it could not keep their promises. "
                    + "Withdraw them, or use another vault with --vault.");
        }
        if (!confined && settings.network().isRestricted()) {
            throw new Failure("-x is refused with a restricted network ("
                    + settings.network().source()
                    + "), as it could not keep that promise. Use another vault with --vault.");
        }
        Protection protection = Protection.of(vault.shares(), host);
        Policy policy = platform.confinement()
                .policy(vault, host, copy, confined)
                .with(protection.rules())
                .watching(protection.watched())
                .with(settings.network())
                .with(settings.limits());
        return platform.confinement().enforceable(policy, vault);
    }

    public Trust trust() {
        return vault.trust();
    }

    public UserPrograms userPrograms() {
        return new UserPrograms(host, trust());
    }

    public void warnOfShares(Reporter reporter) throws IOException {
        var _ = new Shares(vault).usable(reporter);
    }

    /** What a full build has to mend before a session can start. */
    public Optional<String> reasonToBuild() throws IOException {
        Optional<Installation> installation = Installation.read(vault);
        if (installation.isEmpty()) {
            return Optional.of("the sandbox is not installed");
        }
        if (!vault.copy(installation.get().build()).root().equals(copy.root())) {
            return Optional.of("the sandbox needs an upgrade to this version of sv");
        }
        if (!Files.isExecutable(copy.libexec("enter"))) {
            return Optional.of("the sandbox's copy of sv is missing");
        }
        return platform.health()
                .repairReason(vault, installation.get())
                .map(repairReason -> "the sandbox needs a repair, as " + repairReason);
    }
}
