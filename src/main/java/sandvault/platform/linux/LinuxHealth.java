package sandvault.platform.linux;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Image;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.platform.InstallationHealth;
import sandvault.vault.Installation;
import sandvault.vault.Vault;

final class LinuxHealth implements InstallationHealth {
    private static final int OTHERS_RUN = 01;

    @Override
    public Optional<String> repairReason(Vault vault, Installation installation) throws IOException {
        if (UserNamespaces.areRestrictedByAppArmor() && !new AppArmorProfile(vault).isInstalled()) {
            return Optional.of("AppArmor restricts user namespaces, and its profile is missing");
        }
        List<String> missing = Packages.missing();
        if (!missing.isEmpty()) {
            return Optional.of(missing.getFirst() + " is not installed");
        }
        if (!Files.isDirectory(vault.workspace(), NOFOLLOW_LINKS)
                || Disk.inode(vault.workspace()) != installation.workspaceInode()) {
            return Optional.of("the workspace " + vault.workspace() + " was removed or replaced");
        }
        var files = new ArrayList<>(List.of(vault.home()));
        files.addAll(new SeccompFiles(vault).required());
        for (Path needed : files) {
            if (!Files.exists(needed)) {
                return Optional.of(needed + " is missing");
            }
        }
        for (Path filter : new SeccompFiles(vault).required()) {
            if (!Files.isReadable(filter) || Files.size(filter) == 0) {
                return Optional.of(filter + " is empty or cannot be read");
            }
        }
        return Optional.empty();
    }

    @Override
    public void remountAfterReboot(Vault vault, Image copy, Reporter reporter) throws IOException {
        if (Files.isWritable(vault.sessions()) && IdMappedMounts.missing(vault).isEmpty()) {
            return;
        }
        if (IdMappedMounts.of(vault).containsKey(LinuxLayout.privateGit(vault))) {
            // The user makes it, so that root only ever mounts a folder that is theirs.
            Disk.chmod(Files.createDirectories(LinuxLayout.privateGit(vault)), 0700);
        }
        reporter.step("making the id-mapped mount of " + vault.workspace());
        var result = Programs.run("sudo", "-n", copy.libexec("restore-views").toString());
        List<Path> missing = IdMappedMounts.missing(vault);
        // The mounts are checked and not the exit status, because another vault may have caused a failure.
        if (!missing.isEmpty() || !Files.isWritable(vault.sessions())) {
            boolean share = !missing.isEmpty()
                    && !missing.contains(vault.workspace())
                    && !missing.getFirst().equals(LinuxLayout.privateGit(vault));
            throw new Failure("cannot mount " + (share ? "the share " + missing.getFirst() : "the workspace") + ": "
                    + result.output().replaceAll("(?m)^sv: ", "") + "\nRun `"
                    + vault.command(
                            share
                                    ? "unshare "
                                            + Text.shellWord(missing.getFirst().toString())
                                    : "build --rebuild")
                    + "`.");
        }
    }

    /** SandVault's own files never depend on the umask, and the system's are not the user's to change. */
    @Override
    public void fixPermissions(List<String> programs, Reporter reporter) throws IOException {
        for (String program : programs) {
            for (Path step = Programs.find(program).map(Disk::real).orElse(null);
                    step != null;
                    step = step.getParent()) {
                if ((Disk.mode(step) & OTHERS_RUN) == 0) {
                    reporter.notice("the sandbox cannot run " + program + ". Run `sudo chmod -R o+rX " + step + "`.");
                }
            }
        }
    }
}
