package sandvault.platform.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import sandvault.os.linux.MountTable;
import sandvault.vault.Share;
import sandvault.vault.Vault;

/**
 * The id-mapped mounts of the host user's folders, also called views. In them the user's ids and the account's are
 * swapped.
 */
public final class IdMappedMounts {

    private IdMappedMounts() {}

    public static Path folder(Vault vault) {
        return vault.runFolder().resolve("views");
    }

    public static Path workspace(Vault vault) {
        return folder(vault).resolve("workspace");
    }

    /** The mount is named by a digest, so that the name needs no escaping anywhere. */
    public static Path share(Vault vault, Share share) {
        var digest = new CRC32();
        digest.update(share.path().toString().getBytes(UTF_8));
        if (share.owner().isPresent()) {
            digest.update(share.owner().get().toString().getBytes(UTF_8));
        }
        return folder(vault)
                .resolve("share-" + Long.toHexString(digest.getValue()) + "-"
                        + Long.toUnsignedString(share.id().inode()));
    }

    /** Maps each path that a session sees to the id-mapped mount that supplies it. */
    static Map<Path, Path> of(Vault vault) {
        var views = new LinkedHashMap<Path, Path>();
        views.put(vault.workspace(), workspace(vault));
        for (Share share : vault.shares()) {
            views.put(share.path(), share(vault, share));
        }
        return views;
    }

    static List<Path> missing(Vault vault) throws IOException {
        var missing = new ArrayList<Path>();
        for (var view : of(vault).entrySet()) {
            if (!isMounted(view.getValue())) {
                missing.add(view.getKey());
            }
        }
        return missing;
    }

    public static boolean isMounted(Path view) throws IOException {
        return MountTable.isMountPoint(view);
    }
}
