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

    public static Path privateGit(Vault vault) {
        return folder(vault).resolve("private-git");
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
            if (share.isProject()) {
                views.put(LinuxLayout.privateGit(vault), privateGit(vault));
            }
        }
        return views;
    }

    static List<Path> missing(Vault vault) throws IOException {
        var missing = new ArrayList<Path>();
        for (var view : of(vault).entrySet()) {
            if (view.getValue().equals(privateGit(vault)) ? !showsPrivateGit(vault) : !isMounted(view.getValue())) {
                missing.add(view.getKey());
            }
        }
        return missing;
    }

    /** The user may have deleted or moved the folder, which its mount outlasts. */
    public static boolean showsPrivateGit(Vault vault) throws IOException {
        return MountTable.sourceOf(privateGit(vault))
                .orElse("")
                .endsWith("/" + LinuxLayout.privateGit(vault).getFileName());
    }

    /** What the mount table gives as the source of a bind mount of that path. */
    static String sourceOf(Path path, Vault vault) throws IOException {
        Map<Path, Path> views = of(vault);
        for (Path top = path; top != null; top = top.getParent()) {
            Path view = views.get(top);
            if (view != null) {
                // Without that mount the entry script refuses to go on.
                return MountTable.sourceOf(view).orElse("none")
                        + MountTable.escaped(path)
                                .substring(MountTable.escaped(top).length());
            }
        }
        throw new IllegalArgumentException("no id-mapped mount supplies " + path);
    }

    public static boolean isMounted(Path view) throws IOException {
        return MountTable.isMountPoint(view);
    }
}
