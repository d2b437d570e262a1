package sandvault.vault;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sandvault.os.Disk;
import sandvault.os.FileId;
import sandvault.os.Reporter;
import sandvault.os.Text;

/** The root-owned record of a vault's shares, projects and toolchains. */
public record Shares(Vault vault) {
    public List<Share> read() throws IOException {
        return ShareFile.read(file(), "Upgrade this sv.");
    }

    /** The share, project or toolchain at that path. */
    public Optional<Share> at(Path path) throws IOException {
        return read().stream()
                .filter(share -> share.path().equals(path) && share.owner().isEmpty())
                .findFirst();
    }

    /** Those shares as a session gets them now, with a warning for each that is skipped or made read-only. */
    public List<Share> usable(List<Share> recorded, Reporter reporter) throws IOException {
        Optional<Installation> installation = recorded.isEmpty() ? Optional.empty() : Installation.read(vault);
        var usable = new ArrayList<Share>();
        for (Share share : installation.isEmpty() ? List.<Share>of() : recorded) {
            Optional<String> fault = share.fault(installation.orElseThrow().host());
            if (fault.isPresent()) {
                reporter.notice("the " + share.noun() + " " + share.path() + " is skipped, as " + fault.get() + ". "
                        + again(share) + ", or run `"
                        + vault.command("unshare "
                                + Text.shellWord(
                                        share.owner().orElse(share.path()).toString())) + "`.");
            } else {
                usable.add(asItIs(share, reporter));
            }
        }
        return usable;
    }

    /** Writes the record. Only root can do this. */
    public void write(List<Share> shares, Ids host) throws IOException {
        if (shares.isEmpty()) {
            Files.deleteIfExists(file());
            Disk.deleteIfEmpty(Disk.parent(file()));
            return;
        }
        Disk.folder(Disk.parent(file()), 0, 0, 0755);
        // Other users cannot read the file, because the names of a user's projects are private.
        Disk.replace(
                file(),
                ShareFile.bytes(shares, "Written by `sv share`"),
                0640,
                draft -> Disk.chown(draft, 0, host.gid()));
    }

    private static Share asItIs(Share share, Reporter reporter) {
        var present = new HashMap<Path, FileId>();
        for (var repository : share.repositories().entrySet()) {
            Path git = repository.getKey();
            if (Files.isSymbolicLink(git) || !Disk.real(git).equals(git)) {
                reporter.notice("the " + share.noun() + " " + share.path() + " is read-only, as the path " + git
                        + " now contains a symlink. " + again(share) + ".");
                return share.with(Share.Mode.READ_ONLY, Map.of());
            }
            // A missing one is skipped, because mounting over it would create it.
            if (Files.exists(git)) {
                present.put(Share.protectedPart(git), repository.getValue());
                // `git submodule deinit` leaves a new, empty folder.
                if (!repository.getValue().isAt(git) && !isEmptyFolder(git)) {
                    reporter.notice("warning: " + git + " has been replaced since you shared it. If that was not you, "
                            + "your git may run a session's code there. " + again(share)
                            + " once you have checked it.");
                }
            } else if (!Files.notExists(git)) {
                reporter.notice("the " + share.noun() + " " + share.path() + " is read-only, as sv cannot access " + git
                        + ": a parent folder lacks execute permission. Restore it with chmod.");
                return share.with(Share.Mode.READ_ONLY, Map.of());
            }
        }
        return share.with(share.mode(), present);
    }

    private static String again(Share share) {
        return share.kind() instanceof ShareKind.Plain ? "Share it again" : "Run `sv init` in the project again";
    }

    private static boolean isEmptyFolder(Path path) {
        String[] names = path.toFile().list();
        return names != null && names.length == 0;
    }

    private Path file() {
        return vault.record().resolveSibling("shares").resolve(vault.account().text());
    }
}
