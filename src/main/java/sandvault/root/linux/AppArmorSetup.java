package sandvault.root.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import sandvault.os.Disk;
import sandvault.os.Programs;
import sandvault.os.Reporter;
import sandvault.platform.linux.AppArmorProfile;
import sandvault.platform.linux.InstalledBubblewrap;
import sandvault.vault.Ids;
import sandvault.vault.Vault;

/** Writes, loads and removes a vault's {@link AppArmorProfile}. */
record AppArmorSetup(Vault vault) {

    /**
     * A profile that applies to every use of bubblewrap. The first release of SandVault copied it here, as other tools'
     * guides also advise.
     */
    private static final Path MACHINE_WIDE = AppArmorProfile.PROFILES.resolve("bwrap-userns-restrict");

    void install(Ids account, Reporter reporter) throws IOException {
        reporter.step("loading the AppArmor profile " + file());
        Disk.folder(Disk.parent(launcher()), 0, 0, 0755);
        String script = "#!/bin/sh\nexec " + InstalledBubblewrap.program() + " \"$@\"\n";
        Disk.replace(launcher(), script.getBytes(UTF_8), 0750, draft -> Disk.chown(draft, 0, account.gid()));
        String profile = """
                # Written by `sv build` and removed by `sv uninstall`.
                abi <abi/4.0>,

                profile %s %s flags=(unconfined) {
                  userns,
                }
                """.formatted(vault.account(), launcher());
        // A file that does not load would fail AppArmor's service at the next boot.
        Disk.replace(
                file(),
                profile.getBytes(UTF_8),
                0644,
                draft -> Programs.check("apparmor_parser", "--replace", "--skip-cache", draft.toString()));
    }

    void remove() throws IOException {
        Files.deleteIfExists(launcher());
        Disk.deleteIfEmpty(Disk.parent(launcher()));
        if (Files.exists(file())) {
            // This fails if the profile is not loaded. A profile that stays loaded is harmless, because its script is
            // gone.
            if (Programs.find("apparmor_parser").isPresent()) {
                Programs.run("apparmor_parser", "--remove", file().toString());
            }
            Files.delete(file());
        }
    }

    /** Nothing tells who copied that file, and another tool may depend on it, so it is the user's to remove. */
    static void pointOutMachineWideProfile(Reporter reporter) throws IOException {
        if (Files.exists(MACHINE_WIDE)
                && Programs.find("dpkg-query").isPresent()
                && !Programs.run("dpkg-query", "--search", MACHINE_WIDE.toString())
                        .succeeded()) {
            reporter.notice(MACHINE_WIDE + " applies to every use of bubblewrap, and SandVault does not need it. If an "
                    + "earlier sv put it there, run `sudo apparmor_parser --remove " + MACHINE_WIDE + " && sudo rm "
                    + MACHINE_WIDE + "`.");
        }
    }

    private Path launcher() {
        return new AppArmorProfile(vault).launcher();
    }

    private Path file() {
        return new AppArmorProfile(vault).file();
    }
}
