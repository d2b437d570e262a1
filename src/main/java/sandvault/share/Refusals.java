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
import sandvault.os.FileId;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.os.Text;
import sandvault.platform.Namespaces;
import sandvault.repository.Repository;
import sandvault.session.VaultContext;
import sandvault.vault.Host;
import sandvault.vault.Share;
import sandvault.vault.ShareKind;
import sandvault.vault.Shares;
import sandvault.vault.Vault;
import sandvault.vault.VaultName;

/** The folders that are never shared, judged by their location alone. */
public record Refusals(VaultContext context) {
    private static final int MAX_OF_A_KIND = 50;
    private static final int MAX_PROJECTS = 200;

    public void check(Path folder, Share.Mode mode, ShareKind kind) throws IOException {
        Optional<String> reason = reason(folder, mode, kind);
        if (reason.isPresent()) {
            throw refusal(folder, kind, reason.get());
        }
    }

    static Failure refusal(Path folder, ShareKind kind, String reason) {
        return new Failure(
                (kind instanceof ShareKind.Project ? "cannot make " + folder + " a project" : "cannot share " + folder)
                        + ": " + reason + ".");
    }

    /** Why the folder cannot be shared in that way, if it cannot. */
    public Optional<String> reason(Path folder, Share.Mode mode, ShareKind kind) throws IOException {
        var share = new Share(folder, FileId.NONE, mode, Map.of(), kind);
        for (Path home : homes()) {
            if (home.startsWith(folder)) {
                return Optional.of("it " + (home.equals(folder) ? "is" : "holds") + " your home. "
                        + (share.isProject() ? "Run this in" : "Share") + " a project's folder");
            }
        }
        for (var entry : guarded(kind).entrySet()) {
            if (entry.getKey().startsWith(folder) || folder.startsWith(entry.getKey())) {
                return Optional.of("it overlaps " + entry.getValue() + ", " + entry.getKey());
            }
        }
        Optional<String> conflict = conflict(share);
        if (conflict.isPresent()) {
            return conflict;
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
            return Optional.of("it is part of a repository's own files"
                    + (share.isProject() ? "" : ". Add --read-only or --writable-git"));
        }
        if (uid == 0 && mode != Share.Mode.READ_ONLY && !Share.hasRootOnlyAncestor(folder)) {
            return Optional.of("what the agent writes there would be root's and within other users' reach. "
                    + "Move it below a folder with mode 700, such as /root"
                    + (share.isProject() ? "" : ", or add --read-only"));
        }
        int most = share.isProject() ? MAX_PROJECTS : MAX_OF_A_KIND;
        long others = new Shares(context.vault())
                .read().stream()
                        .filter(other -> other.noun().equals(share.noun())
                                && other.owner().equals(share.owner())
                                && !other.isSameEntry(share))
                        .count();
        return others >= most ? Optional.of("a vault has at most " + Text.count(most, share.noun())) : Optional.empty();
    }

    private Optional<String> conflict(Share share) throws IOException {
        for (Vault vault : context.vaults().all()) {
            boolean isOwn = vault.name().equals(context.vault().name());
            for (Share other : new Shares(vault).read()) {
                // That would show the project to every session of the vault.
                boolean widens = isOwn && other.isProject() && !share.isProject() && share.isSameEntry(other);
                if (widens || share.conflictsWith(other, isOwn)) {
                    Path withdrawn = other.owner().orElse(other.path());
                    return Optional.of(
                            "it overlaps a " + other.noun() + " of the vault " + vault.name() + ", " + other.path()
                                    + ". `" + vault.named().command("unshare " + Text.shellWord(withdrawn.toString()))
                                    + "` withdraws that");
                }
            }
        }
        return Optional.empty();
    }

    /** The paths that a share may neither contain nor lie in, each with a description. */
    private Map<Path, String> guarded(ShareKind kind) throws IOException {
        var guarded = new LinkedHashMap<Path, String>();
        Host host = context.host();
        Vault own = context.vault();
        var vaults = new ArrayList<>(context.vaults().besides(own));
        vaults.add(own);
        for (Vault vault : vaults) {
            guarded.put(vault.workspace(), "a workspace");
            guarded.put(vault.home(), "a sandbox's home");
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
        for (Path folder : host.pathFolders()) {
            // It may lie beside a toolchain's programs, where no session can write.
            if (!(kind instanceof ShareKind.Toolchain) && Files.exists(folder.resolve("sv"))) {
                guarded.put(Disk.real(folder).resolve("sv"), "SandVault's program");
            }
        }
        return guarded;
    }

    private List<Path> homes() {
        return List.of(
                Disk.real(context.host().loginHome()), Disk.real(context.host().home()));
    }
}
