package sandvault.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import sandvault.os.Digests;
import sandvault.os.Disk;
import sandvault.os.Randomness;

/** Tells, without opening a file, whether any of several files has changed. A session may have written them. */
final class FileStamp {
    private static final int MAX_FILES = 20_000;
    private static final int MAX_DEPTH = 30;

    private final StringBuilder text = new StringBuilder();
    private int count;

    private FileStamp() {}

    /** Of the named files in a folder, and all below them. It follows no symlink, and is the same on both sides of a mount. */
    static String of(Path folder, List<String> names) throws IOException {
        var stamp = new FileStamp();
        for (String name : names) {
            stamp.add(folder.resolve(name), 0);
        }
        // Past the limits, and with a folder that cannot be read, everything counts as changed.
        return stamp.count > MAX_FILES ? Randomness.token() : Digests.shortOf(stamp.text.toString());
    }

    /** Of one file or folder itself. */
    static String of(Path path) {
        try {
            return Files.readAttributes(path, "unix:ino,size,ctime", NOFOLLOW_LINKS).entrySet().stream()
                    .map(Object::toString)
                    .sorted()
                    .toList()
                    .toString();
        } catch (IOException missing) {
            return "";
        }
    }

    private void add(Path path, int depth) {
        count += depth > MAX_DEPTH ? MAX_FILES : 1;
        if (!Files.isDirectory(path, NOFOLLOW_LINKS)) {
            text.append(path.getFileName()).append(of(path));
            return;
        }
        try {
            for (Path entry : Disk.list(path)) {
                if (count <= MAX_FILES) {
                    add(entry, depth + 1);
                }
            }
        } catch (IOException closedOrGone) {
            count += MAX_FILES;
        }
    }
}
