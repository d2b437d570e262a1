package sandvault.snapshot;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Random;
import sandvault.os.Disk;

/** Seeded changes to a project. */
final class RandomEdits {
    private static final List<String> NAMES =
            List.of("a", "b", "a b", "a.b", "-rf", "line\nbreak", "*", "\\", "%0A", "x".repeat(255), ".git", "index");

    private RandomEdits() {}

    /** The top first, and then in the order of their names. */
    static List<Path> pathsIn(Path project) throws IOException {
        try (var paths = Files.walk(project)) {
            return paths.sorted().toList();
        }
    }

    static void edit(Path project, Random random, int count) throws IOException {
        for (int i = 0; i < count; i++) {
            List<Path> all = pathsIn(project);
            List<Path> folders = all.stream()
                    .filter(path -> Files.isDirectory(path, NOFOLLOW_LINKS))
                    .toList();
            Path fresh = folders.get(random.nextInt(folders.size())).resolve(NAMES.get(random.nextInt(NAMES.size())));
            Path old = all.size() == 1 ? fresh : all.get(1 + random.nextInt(all.size() - 1));
            switch (random.nextInt(9)) {
                case 0 -> Disk.deleteTree(old);
                case 1 -> make(old, random);
                case 2 -> {
                    if (!fresh.startsWith(old) && !old.startsWith(fresh)) {
                        Disk.deleteTree(fresh);
                        Files.move(old, fresh);
                    }
                }
                case 3 -> {
                    if (Files.exists(old, NOFOLLOW_LINKS) && !Files.isSymbolicLink(old)) {
                        Disk.chmod(old, 0700 | random.nextInt(0100));
                    }
                }
                case 4 -> {
                    if (Files.isRegularFile(old, NOFOLLOW_LINKS) && Files.isWritable(old)) {
                        // Neither the size nor the time gives this edit away.
                        FileTime time = Files.getLastModifiedTime(old);
                        Files.setLastModifiedTime(Files.write(old, bytes(random, (int) Files.size(old))), time);
                    }
                }
                default -> make(fresh, random);
            }
        }
    }

    private static void make(Path path, Random random) throws IOException {
        Disk.deleteTree(path);
        switch (random.nextInt(5)) {
            case 0, 1 -> Files.createDirectory(path);
            case 2 ->
                Files.createSymbolicLink(
                        path, Path.of(List.of("..", "a", "/nowhere").get(random.nextInt(3))));
            default ->
                Files.write(
                        path,
                        bytes(
                                random,
                                random.nextInt(60) == 0
                                        ? Contents.LARGE - 1 + random.nextInt(3)
                                        : random.nextInt(4) * 2));
        }
    }

    static byte[] bytes(Random random, int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }
}
