package sandvault.os.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The mounts that this process sees, on Linux. */
public final class MountTable {
    private static final int DEVICE = 2;
    private static final int ROOT = 3;
    private static final int POINT = 4;
    private static final int OPTIONS = 5;

    private MountTable() {}

    public static boolean isMountPoint(Path path) throws IOException {
        return text().contains(" " + escaped(path) + " ");
    }

    public static Set<Path> points() throws IOException {
        var points = new HashSet<Path>();
        for (String line : text().strip().split("\n", -1)) {
            points.add(Path.of(line.split(" ", -1)[POINT]
                    .replace("\\040", " ")
                    .replace("\\011", "\t")
                    .replace("\\012", "\n")
                    .replace("\\134", "\\")));
        }
        return points;
    }

    /** What is mounted at a mount point: the device, and then the escaped path within its file system. */
    public static Optional<String> sourceOf(Path point) throws IOException {
        for (String line : List.of(text().strip().split("\n", -1)).reversed()) {
            String[] fields = line.split(" ", -1);
            if (fields[POINT].equals(escaped(point))) {
                return Optional.of(fields[DEVICE] + (fields[ROOT].equals("/") ? "" : fields[ROOT]));
            }
        }
        return Optional.empty();
    }

    public static boolean isReadOnly(Path path) throws IOException {
        return options(path).contains("ro");
    }

    public static boolean isIdMapped(Path path) throws IOException {
        return options(path).contains("idmapped");
    }

    /**
     * Returns the options of the mount that contains a real path. The JDK's file stores go by device, and so miss a
     * bind mount.
     */
    private static List<String> options(Path path) throws IOException {
        List<String> lines = List.of(text().strip().split("\n", -1)).reversed();
        for (Path above = path; above != null; above = above.getParent()) {
            for (String line : lines) {
                String[] fields = line.split(" ", -1);
                if (fields[POINT].equals(escaped(above))) {
                    return List.of(fields[OPTIONS].split(",", -1));
                }
            }
        }
        return List.of();
    }

    /** Escapes a path as mountinfo does. */
    public static String escaped(Path path) {
        return path.toString()
                .replace("\\", "\\134")
                .replace(" ", "\\040")
                .replace("\t", "\\011")
                .replace("\n", "\\012");
    }

    private static String text() throws IOException {
        return new String(Files.readAllBytes(Path.of("/proc/self/mountinfo")), UTF_8);
    }
}
