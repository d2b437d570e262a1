package sandvault.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import sandvault.container.Ownership;
import sandvault.git.Cloner;
import sandvault.git.Skill;
import sandvault.home.StarterFiles;
import sandvault.ios.Simulator;
import sandvault.network.StoredApiKeys;
import sandvault.os.Console;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.project.StartChoices;
import sandvault.session.Journal;
import sandvault.session.RunningSessions;
import sandvault.session.VaultContext;
import sandvault.setup.AsRoot;
import sandvault.snapshot.Store;
import sandvault.ssh.LoginVariables;
import sandvault.vault.FormerShares;
import sandvault.vault.Host;
import sandvault.vault.Installation;
import sandvault.vault.Project;
import sandvault.vault.Share;
import sandvault.vault.Shares;
import sandvault.vault.Vault;

record UninstallCommand(Invocation invocation) {
    int run() throws IOException {
        invocation.context().platform().health().checkHost(invocation.context().host());
        Console console = invocation.console();
        Vault named = invocation.context().vault();
        var vaults = invocation.context().vaults();
        List<Vault> others = vaults.besides(named);
        var doomed = new ArrayList<>(invocation.line().has(Option.ALL) ? others : List.of());
        // An interrupted first build may have left no more than the copy.
        Optional<String> claimant = Installation.claimant(named.record());
        if (claimant.map(named.user()::equals)
                .orElse(Files.exists(named.home()) || (others.isEmpty() && Files.exists(named.copies())))) {
            doomed.add(named);
        }
        if (doomed.isEmpty()) {
            console.notice("no sandbox is installed for " + named.user()
                    + (named.name().isDefault() ? "" : " as the vault " + named.name()) + remaining(others));
            return 0;
        }
        String question =
                "Remove " + list(doomed, Vault::account) + " and " + (doomed.size() == 1 ? "its home" : "their homes")
                        + ", with the agents' logins and any container images? The files in "
                        + list(doomed, Vault::workspace) + " stay.";
        if (!invocation.line().has(Option.YES) && !console.confirm(question)) {
            throw new Failure("nothing was removed");
        }
        var former = new FormerShares(invocation.context().host());
        for (Vault vault : doomed) {
            for (Share share : new Shares(vault).read()) {
                former.add(share);
            }
            removePrivateGit(vault);
            if (Files.isDirectory(vault.workspace(), NOFOLLOW_LINKS)) {
                former.addWorkspace(vault.workspace());
            }
        }
        removeAsRoot(doomed);
        new Ownership(invocation.context(), invocation.console()).restore();
        for (Vault vault : doomed) {
            if (Files.notExists(vault.workspace())) {
                former.forget(vault.workspace());
            }
            var stored = new StoredApiKeys(invocation.context().host(), vault);
            if (!stored.names().isEmpty()) {
                console.notice("still stored: the key " + String.join(", ", stored.names()) + ". `"
                        + vault.forCaller(invocation.context().host()).command("key remove NAME") + "` removes one.");
            }
        }
        List<Vault> left = vaults.all();
        if (left.isEmpty()) {
            Host host = invocation.context().host();
            Files.deleteIfExists(host.buildLock());
            for (Path file : List.of(
                    host.firstRunsFile(),
                    LoginVariables.file(host),
                    Simulator.consentFile(host),
                    new StartChoices(host).file())) {
                Files.deleteIfExists(file);
            }
            new Skill(invocation.context()).remove();
            Set<String> undoable = Store.sessions(host);
            new Journal(host).prune(0, undoable);
            Disk.deleteIfEmpty(new Journal(host).folder());
            if (!undoable.isEmpty()) {
                console.notice("the snapshots stay, and `sv undo` still works. Deleting " + Store.folder(host)
                        + " removes them.");
            }
            Disk.deleteIfEmpty(host.stateFolder());
        }
        List<Vault> kept =
                doomed.stream().filter(vault -> Files.exists(vault.workspace())).toList();
        console.notice("removed " + list(doomed, Vault::account)
                + (kept.isEmpty() ? "" : ". Your files are still in " + list(kept, Vault::workspace))
                + remaining(left));
        for (Vault vault : doomed) {
            for (String key : Cloner.keysOf(vault, invocation.context().host())) {
                console.notice("a deploy key may still be registered. Delete " + key);
            }
        }
        return 0;
    }

    /** Root removes the folder of the private git directories only if it is empty. */
    private void removePrivateGit(Vault vault) throws IOException {
        VaultContext context = invocation.context();
        for (Share share : new Shares(vault).read()) {
            if (share.isProject()) {
                var _ = new ProjectCommits(invocation, new Project(vault.name(), share, share.path())).bringLeftovers();
            }
        }
        for (Path folder : Disk.list(context.platform().sharing().privateGitFolder(vault))) {
            ProjectCommits.cleanUp(
                    folder, !new RunningSessions(context.with(vault)).all().isEmpty(), invocation.console());
        }
    }

    /** The READMEs go first, since root removes a workspace only if it is empty, and reads no file there. */
    private void removeAsRoot(List<Vault> doomed) throws IOException {
        var removed = new ArrayList<StarterFiles>();
        for (Vault vault : doomed) {
            var files = new StarterFiles(vault);
            tidy(() -> {
                if (files.removeReadme()) {
                    removed.add(files);
                }
            });
        }
        try {
            new AsRoot(invocation.context(), invocation.console())
                    .run(
                            "uninstall",
                            doomed.stream().map(vault -> vault.name().text()).toList());
        } catch (Failure failure) {
            removed.forEach(files -> tidy(files::restoreReadme));
            throw failure;
        }
    }

    /** A workspace may be missing or closed, which must not stop an uninstall. */
    private void tidy(Lock.Work work) {
        try {
            work.run();
        } catch (IOException e) {
            invocation
                    .console()
                    .step("skipping the workspace's README: " + Failure.of(e).text());
        }
    }

    private static String remaining(List<Vault> vaults) {
        return vaults.isEmpty()
                ? ""
                : ". Still installed: " + list(vaults, Vault::name) + ", which --vault NAME or --all removes.";
    }

    private static String list(List<Vault> vaults, Function<Vault, Object> part) {
        return vaults.stream().map(part).map(Object::toString).collect(Collectors.joining(", "));
    }
}
