package sandvault.vault;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import sandvault.os.Disk;
import sandvault.os.FileId;
import sandvault.os.Lock;

/**
 * The folders that sessions could once write. What they wrote outlasts the share and the vault, so this record does
 * too.
 */
public record FormerShares(Host host) {
    private static final String REMEDY =
            "Upgrade this sv, or delete that file, after which sv trusts every folder that you no longer share.";

    /**
     * Returns the former shares, except those that a new folder has replaced. No session can cause such a replacement.
     */
    public List<Share> read() throws IOException {
        var shares = new ArrayList<Share>();
        for (Share share : ShareFile.read(file(), REMEDY)) {
            if (share.id().isAt(share.path())) {
                shares.add(share);
            }
        }
        return shares;
    }

    /**
     * Records a share before it is withdrawn or changed. A repository counts as protected only if it has always been.
     */
    public void add(Share share) throws IOException {
        if (!share.isWritable()) {
            return;
        }
        change(shares -> {
            var repositories = new HashMap<>(share.repositories());
            for (Share earlier : List.copyOf(shares)) {
                if (earlier.path().equals(share.path()) && earlier.id().equals(share.id())) {
                    repositories.entrySet().retainAll(earlier.repositories().entrySet());
                    shares.remove(earlier);
                }
            }
            shares.add(share.with(share.mode(), repositories).as(ShareKind.PLAIN));
        });
    }

    public void addWorkspace(Path workspace) throws IOException {
        add(new Share(workspace, FileId.of(workspace), Share.Mode.WRITABLE_GIT, Map.of()));
    }

    /** Whether any former share lies at or below the folder. */
    public boolean hasAnyIn(Path folder) throws IOException {
        return read().stream().anyMatch(share -> share.path().startsWith(folder));
    }

    /** Forgets the former shares in a folder that is gone, or that the user has checked. */
    public void forget(Path folder) throws IOException {
        if (Files.exists(file())) {
            change(shares -> shares.removeIf(share -> share.path().startsWith(folder)));
        }
    }

    private void change(Consumer<List<Share>> edit) throws IOException {
        Files.createDirectories(host.stateFolder());
        Lock.holding(host.buildLock(), () -> {}, () -> {
            // A share that is missing now stays on record, because it may lie on a disk that is not mounted.
            var shares = new ArrayList<>(ShareFile.read(file(), REMEDY));
            edit.accept(shares);
            if (shares.isEmpty()) {
                Files.deleteIfExists(file());
            } else {
                Disk.replace(file(), ShareFile.bytes(shares, "Folders that sessions could once write"), 0600, _ -> {});
            }
        });
    }

    private Path file() {
        return host.stateFolder().resolve("former-shares");
    }
}
