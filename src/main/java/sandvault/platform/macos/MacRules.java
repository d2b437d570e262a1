package sandvault.platform.macos;

import static sandvault.policy.Access.NONE;
import static sandvault.policy.Access.READ;
import static sandvault.policy.Access.WRITE;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sandvault.os.Image;
import sandvault.platform.ShareRules;
import sandvault.policy.Access;
import sandvault.policy.Allowance;
import sandvault.policy.Policy;
import sandvault.policy.Rule;
import sandvault.policy.Source;
import sandvault.vault.Host;
import sandvault.vault.Vault;

/** The built-in policy. Seatbelt sees real paths, so /tmp and /var are spelled with /private. */
final class MacRules {
    private static final Path DATA_VOLUME = Path.of("/System/Volumes/Data");

    private MacRules() {}

    static Policy confined(Vault vault, Host host, Image copy) {
        var open = new Policy(
                        List.of(
                                rule("/", READ, "system files and installed tools"),
                                rule("/Users", NONE, "homes and other workspaces"),
                                rule("/Volumes", NONE, "other disks, which often ignore ownership"),
                                rule("/Volumes/Macintosh HD", READ, "the link to the boot disk"),
                                rule("/Library/Keychains", NONE, "the system's keychains"),
                                rule("/Library/Keychains/System.keychain", READ, "certificates for TLS"),
                                rule("/private/tmp", WRITE, "temporary files"),
                                rule("/private/var/folders", WRITE, "temporary files and caches"),
                                rule("/dev", WRITE, "terminals and devices, but no raw disk"),
                                new Rule(MacLayout.BASE, NONE, "SandVault's records"),
                                new Rule(copy.root(), READ, "SandVault itself"),
                                new Rule(vault.home(), WRITE, "the account's home"),
                                new Rule(MacLayout.launchAgents(vault), READ, "launchd would run these unconfined")),
                        true)
                .with(ShareRules.of(vault));
        var hidden = new ArrayList<>(ShareRules.hidingOthers(vault, open));
        for (Path folder : vault.neighbours()) {
            if (open.shows(folder)) {
                hidden.add(new Rule(folder, NONE, "another vault's files"));
            }
        }
        for (Path folder : host.privateFolders()) {
            // A rule in the firmlink's long spelling matches nothing.
            Path path = folder.startsWith(DATA_VOLUME) ? Path.of("/").resolve(DATA_VOLUME.relativize(folder)) : folder;
            if (open.shows(path) && !vault.holds(path) && path.getNameCount() > 0) {
                hidden.add(new Rule(path, NONE, "the host user's files"));
            }
        }
        // Bun before 1.4 starts with an empty environment if it cannot open a folder above its own. The folders above a
        // share still cannot be listed, because the names in them are the user's.
        return open.with(hidden)
                .with(new Allowance.Listing(Path.of("/Users")))
                .with(new Allowance.Listing(MacLayout.SHARED));
    }

    static Policy unconfined() {
        return new Policy(
                List.of(new Rule(Path.of("/"), WRITE, "only Unix permissions are left", Source.NO_SANDBOX)), false);
    }

    private static Rule rule(String path, Access access, String reason) {
        return new Rule(Path.of(path), access, reason);
    }
}
