package sandvault.session;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.config.Agents;
import sandvault.config.Settings;
import sandvault.os.Image;
import sandvault.os.Reporter;
import sandvault.plan.SessionVariables;
import sandvault.platform.Platform;
import sandvault.policy.Policy;
import sandvault.vault.FormerShares;
import sandvault.vault.Host;
import sandvault.vault.Installation;
import sandvault.vault.Project;
import sandvault.vault.Scope;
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
    /** On the host, and outside any project. */
    public static VaultContext of(Platform platform, Host host, Image running, VaultName name) throws IOException {

        Vault vault = platform.layout().vault(host.user(), name).forCaller(host);
        var vaults = new ArrayList<>(new Vaults(platform.layout(), host.user()).besides(vault));
        vaults.addFirst(vault);
        var neighbours = new ArrayList<Path>();
        var ownFolders = new ArrayList<Path>();
        var everShared = new ArrayList<>(new FormerShares(host).read());
        var projects = new ArrayList<Project>();
        List<Share> own = new Shares(vault).read();
        for (Vault any : vaults) {
            boolean isOwn = any.name().equals(name);
            List<Share> recorded = isOwn ? own : new Shares(any).read();
            if (!isOwn) {
                neighbours.addAll(any.with(recorded, List.of()).writable());
            }
            ownFolders.addAll(any.writable());
            ownFolders.add(platform.sharing().privateGitFolder(any));
            everShared.addAll(recorded);
            for (Share share : recorded) {
                if (share.isProject()) {
                    projects.add(new Project(any.name(), share, share.path()));
                }
            }
        }
        vault = vault.with(List.of(), neighbours).with(new Trust(ownFolders, everShared));
        return new VaultContext(platform, host, vault, vault.copy(running.build()), Settings.NONE)
                .with(Scope.of(Optional.empty(), Optional.empty(), List.of(), own, projects), own);
    }

    /** As a session in the project finds it, or without one as any other session does. */
    public VaultContext in(Optional<Path> project, List<Scope.Addition> additions) throws IOException {
        return in(project, Optional.empty(), additions);
    }

    /** As a session in a project's clone finds it. */
    public VaultContext inClone(Path clone, Path project) throws IOException {
        return in(Optional.of(clone), Optional.of(project), List.of());
    }

    public VaultContext adding(List<Scope.Addition> additions) throws IOException {
        return in(vault.scope().project(), vault.scope().cloneOf(), additions);
    }

    private VaultContext in(Optional<Path> project, Optional<Path> cloneOf, List<Scope.Addition> additions)
            throws IOException {
        List<Share> recorded = new Shares(vault).read();
        return with(
                Scope.of(project, cloneOf, additions, recorded, vault.scope().allProjects()), recorded);
    }

    private VaultContext with(Scope scope, List<Share> recorded) throws IOException {
        List<Share> usable = new Shares(vault).usable(scope.among(recorded), (_, _) -> {});
        return with(vault.with(scope).with(usable, vault.neighbours()));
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
        return VaultPolicy.of(this).read(confined, Optional.empty());
    }

    /** The policy of a confined session, with containers if that option or line of the settings asks for them. */
    public Policy policy(Optional<String> containers) throws IOException {
        return VaultPolicy.of(this).read(true, containers);
    }

    public Trust trust() {
        return vault.trust();
    }

    public UserPrograms userPrograms() {
        return new UserPrograms(host, trust());
    }

    public void warnOfShares(Reporter reporter) throws IOException {
        var _ = new Shares(vault).usable(vault.scope().among(new Shares(vault).read()), reporter);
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
