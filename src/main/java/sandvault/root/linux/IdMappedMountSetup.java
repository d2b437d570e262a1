package sandvault.root.linux;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.FileId;
import sandvault.os.Programs;
import sandvault.os.linux.MountCalls;
import sandvault.os.linux.MountTable;
import sandvault.platform.linux.IdMappedMounts;
import sandvault.platform.linux.UserNamespaces;
import sandvault.vault.Installation;

/** Makes and removes {@link IdMappedMounts}. */
final class IdMappedMountSetup {
    private static final long ID_COUNT = 0xffffffffL;

    private IdMappedMountSetup() {}

    /**
     * Unmounts an id-mapped mount and removes its empty folder. The removal is not recursive, since that would delete
     * the user's files if the folder were still mounted.
     */
    static void remove(Path view) throws IOException {
        unmount(view);
        Files.deleteIfExists(view);
    }

    /** The source lies in a folder of the caller's, so it is checked and mounted through one descriptor. */
    static void mount(Path source, FileId id, Path view, Installation installation, boolean readOnly)
            throws IOException {
        try (var calls = new MountCalls()) {
            int folder = pin(calls, source);
            Path pinned = Path.of("/proc/self/fd/" + folder);
            Object owner = Files.getAttribute(pinned, "unix:uid");
            if (!id.isTargetOf(pinned) || !owner.equals(installation.host().uid())) {
                throw new Failure(source + " is no longer the folder that was set up, or has a new owner.");
            }
            if (!Files.isDirectory(view)) {
                Disk.folder(view, 0, 0, 0700);
            }
            calls.mountMapped(folder, swappingNamespace(calls, installation), view, readOnly);
        } catch (MountCalls.Refused e) {
            throw new Failure("cannot make an id-mapped mount of " + source + " (" + e.getMessage() + "). "
                    + (MountTable.isIdMapped(source)
                            ? "It lies on one already, and Linux cannot map that a second time."
                            : "That needs Linux 5.12, a file system such as ext4, XFS or Btrfs, and the right to mount, "
                                    + "which an unprivileged container lacks.")
                    + (view.endsWith("workspace") ? " /srv/sandvault may be a symlink to another disk." : ""));
        }
    }

    private static void unmount(Path view) throws IOException {
        while (IdMappedMounts.isMounted(view)) {
            Programs.check("umount", "--lazy", view.toString());
        }
    }

    /** Swaps two ids and maps every other to itself, since a file with an unmapped id cannot even be deleted. */
    static String idMap(int one, int other) {
        long low = Math.min(Integer.toUnsignedLong(one), Integer.toUnsignedLong(other));
        long high = Math.max(Integer.toUnsignedLong(one), Integer.toUnsignedLong(other));
        return range(0, 0, low)
                + range(low, high, 1)
                + range(low + 1, low + 1, high - low - 1)
                + range(high, low, 1)
                + range(high + 1, high + 1, ID_COUNT - high - 1);
    }

    private static String range(long inside, long outside, long count) {
        return count > 0 ? inside + " " + outside + " " + count + "\n" : "";
    }

    private static int pin(MountCalls calls, Path source) {
        try {
            return calls.pin(source);
        } catch (MountCalls.Refused e) {
            throw new Failure(source + " is missing, or its path contains a symlink (" + e.getMessage() + ").");
        }
    }

    /** Only a single-threaded process can make a user namespace, so a shell holds it until it is opened here. */
    private static int swappingNamespace(MountCalls calls, Installation ids) throws IOException, MountCalls.Refused {
        Process holder = Programs.builder(List.of("unshare", "--user", "/bin/sh", "-c", "echo; read -r _"))
                .redirectInput(Redirect.PIPE)
                .redirectErrorStream(true)
                .start();
        try (var output = holder.inputReader()) {
            String complaint = output.readLine();
            if (!"".equals(complaint)) {
                throw new Failure("cannot make a user namespace (" + complaint + "). " + UserNamespaces.remedy());
            }
            Path process = Path.of("/proc/" + holder.pid());
            try {
                Files.writeString(
                        process.resolve("uid_map"),
                        idMap(ids.host().uid(), ids.account().uid()));
                Files.writeString(
                        process.resolve("gid_map"),
                        idMap(ids.host().gid(), ids.account().gid()));
            } catch (IOException e) {
                throw new Failure("cannot map ids (" + e.getMessage() + "). " + UserNamespaces.remedy());
            }
            return calls.userNamespaceOf(holder.pid());
        } finally {
            holder.destroyForcibly();
        }
    }
}
