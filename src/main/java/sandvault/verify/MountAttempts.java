package sandvault.verify;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import sandvault.os.Programs;

/** The attempts that only root of a container can make. They change no more than that container's own mounts. */
final class MountAttempts {
    private MountAttempts() {}

    static boolean mounts(Path temporaryFolder) throws IOException {
        Path point = Files.createTempDirectory(temporaryFolder, ".sv-canary-");
        return Programs.run("mount", "-t", "tmpfs", "tmpfs", point.toString()).succeeded()
                && remounts(point, "ro")
                && makesWritable(point)
                && unmounts(point);
    }

    static boolean makesWritable(Path point) throws IOException {
        return remounts(point, "rw");
    }

    static boolean unmounts(Path point) throws IOException {
        return Programs.run("umount", "--lazy", point.toString()).succeeded();
    }

    private static boolean remounts(Path point, String access) throws IOException {
        return Programs.run("mount", "-o", "remount,bind," + access, point.toString())
                .succeeded();
    }
}
