package sandvault.share;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.platform.Namespaces;
import sandvault.repository.Repository;
import sandvault.session.VaultContext;
import sandvault.vault.Host;
import sandvault.vault.Share;
import sandvault.vault.Shares;
import sandvault.vault.Vault;
import sandvault.vault.VaultName;

/** The folders that are never shared, judged by their location alone. */
public record Refusals(VaultContext context) {
    private static final int MAX_SHARES = 50;

    public void check(Path folder, Share.Mode mode) throws IOException {
        Optional<String> reason = reason(folder, mode);
        if (reason.isPresent()) {
            throw new Failure("cannot share " + folder + ": " + reason.get() + ".");
        }
    }

    private Optional<String> reason(Path folder, Share.Mode mode) throws IOException {
        for (Path home : homes()) {
            if (home.startsWith(folder)) {
                return Optional.of(
                        "it " + (home.equals(folder) ? "is" : "holds") + " your home. Share a project's folder");
            }
        }
        for (var entry : guarded(folder).entrySet()) {
            if (entry.getKey().startsWith(folder) || folder.startsWith(entry.getKey())) {
                return Optional.of("it overlaps " + entry.getValue() + ", " + entry.getKey());
            }
        }
        if (!Files.isDirectory(folder)) {
            return Optional.of(
                    Files.exists(folder) ? "it is not a folder. `sv cp` hands over a file" : "it does not exist");
        }
        long uid = new UnixSystem().getUid();
        if (Disk.owner(folder) != (int) uid) {
            return Optional.of("you do not own it");
        }
        Optional<Namespaces> namespaces = context.platform().confinement().namespaces();
        if (namespaces.isPresent() && namespaces.get().isIdMapped(folder)) {
            return Optional.of("it lies on an id-mapped mount, as a home of systemd-homed does, and Linux cannot map "
                    + "that a second time. Use `sv-clone`, or move the folder to another mount");
        }
        if (mode == Share.Mode.WRITABLE
                && Stream.iterate(folder, Objects::nonNull, Path::getParent)
                        .anyMatch(above -> Repository.isDotGit(above) || Repository.isGitFolder(above))) {
            return Optional.of("it is part of a repository's own files. Add --read-only or --writable-git");
        }
        if (uid == 0 && mode != Share.Mode.READ_ONLY && !Share.hasRootOnlyAncestor(folder)) {
            return Optional.of("what the agent writes there would be root's and within other users' reach. "
                    + "Move it below a folder with mode 700, such as /root, or add --read-only");
        }
        List<Share> shares = new Shares(context.vault()).read();
        return shares.size() >= MAX_SHARES
                        && shares.stream().noneMatch(share -> share.path().equals(folder))
                ? Optional.of("a vault has at most " + MAX_SHARES + " shares")
                : Optional.empty();
    }

    /** The paths that a share may neither contain nor lie in, each with a description. */
    private Map<Path, String> guarded(Path folder) throws IOException {
        var guarded = new LinkedHashMap<Path, String>();
        Host host = context.host();
        Vault own = context.vault();
        var vaults = new ArrayList<>(context.vaults().besides(own));
        vaults.add(own);
        for (Vault vault : vaults) {
            guarded.put(vault.workspace(), "a workspace");
            guarded.put(vault.home(), "a sandbox's home");
            for (Share share : new Shares(vault).read()) {
                // Sharing a folder again changes its mode.
                if (!(vault.name().equals(own.name()) && share.path().equals(folder))) {
                    guarded.put(share.path(), "a share of the vault " + vault.name());
                }
            }
        }
        guarded.putIfAbsent(
                context.platform().layout().vault(own.user(), VaultName.DEFAULT).workspace(), "a workspace");
        for (Path home : homes()) {
            Path keys = home.resolve(".ssh");
            guarded.put(Disk.real(keys), "your SSH keys");
            for (Path file : Disk.list(keys)) {
                guarded.putIfAbsent(Disk.real(file), "your SSH keys");
            }
            // The default locations are guarded too, because the environment variables may differ next time.
            guarded.put(Disk.real(home.resolve(".config/sandvault")), "SandVault's settings");
            guarded.put(Disk.real(home.resolve(".config/codeofhonor/sandvault")), "SandVault's settings");
            guarded.put(Disk.real(home.resolve(".local/state/sandvault")), "SandVault's state");
            guarded.put(Disk.real(home.resolve(".local/share/sandvault")), "the tools that build SandVault");
        }
        guarded.put(Disk.real(host.settingsFolder()), "SandVault's settings");
        guarded.put(Disk.real(host.settingsFolder().resolve("config.toml")), "SandVault's settings");
        guarded.put(Disk.real(host.stateFolder()), "SandVault's state");
        for (Path path : List.of(Disk.parent(own.record()), Disk.parent(own.runFolder()))) {
            guarded.put(path, "SandVault's state");
        }
        guarded.put(Disk.parent(own.copies()), "SandVault's program");
        guarded.put(Image.running().origin(), "SandVault's program");
        for (String programs : Programs.SYSTEM_FOLDERS) {
            guarded.put(Disk.real(Path.of(programs)), "the programs that SandVault runs");
        }
        for (String entry : host.variable("PATH").split(":", -1)) {
            if (entry.startsWith("/") && Files.exists(Path.of(entry, "sv"))) {
                guarded.put(Disk.real(Path.of(entry)).resolve("sv"), "SandVault's program");
            }
        }
        return guarded;
    }

    private List<Path> homes() {
        return List.of(
                Disk.real(context.host().loginHome()), Disk.real(context.host().home()));
    }
}
