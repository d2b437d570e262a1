package sandvault.home;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Lock;
import sandvault.os.Reporter;
import sandvault.vault.Vault;

/** Copies what has changed in the workspace's user folder over the home. It runs inside, so it may follow symlinks. */
public record Dotfiles(Vault vault, List<String> builtInAgents, Reporter reporter) {
    private static final String FORMAT = "1";
    private static final int MAX_FILES = 50_000;
    private static final long MAX_BYTES = 2L << 30;
    /** These are not copied. The shell's start-up files are read from the workspace. */
    private static final Set<String> LEFT_OUT = Set.of(
            ".git",
            ".gitattributes",
            ".gitignore",
            "configure",
            ".zshenv",
            ".zprofile",
            ".zshrc",
            ".zlogin",
            ".zlogout",
            ".bash_profile",
            ".bash_login",
            ".profile",
            ".bashrc");

    public void copy() throws IOException {
        Path list = Files.createDirectories(vault.ownState()).resolve("dotfiles");
        Lock.holding(list.resolveSibling("dotfiles.lock"), () -> {}, () -> copy(list));
    }

    private void copy(Path list) throws IOException {
        // guest/home.sh looks for changes after this time. A file's clock is coarser than ours.
        var started = FileTime.from(Instant.now().minusMillis(100));
        Path source = vault.userFolder().toRealPath();
        Map<String, String> copied = read(list);
        // The user's own launchers are run from the workspace. A copy would outlive the original, and be mistaken for
        // the agent.
        var launchers = new HashSet<String>();
        for (String agent : builtInAgents) {
            launchers.addAll(List.of("bin/" + agent, ".local/bin/" + agent));
        }
        var text = new StringBuilder(FORMAT + '\0' + source + '\0');
        for (Path file : find(source)) {
            String name = source.relativize(file).toString();
            if (launchers.contains(name)) {
                continue;
            }
            Path target = vault.home().resolve(name);
            try {
                String stamp = Files.isDirectory(file)
                        ? "folder"
                        : Files.size(file) + " " + Files.getLastModifiedTime(file) + " " + Disk.mode(file);
                if (!stamp.equals(copied.get(name)) || !Files.exists(target)) {
                    copyOne(file, target);
                }
                text.append(name).append('\0').append(stamp).append('\0');
            } catch (IOException e) {
                reporter.notice("cannot copy " + file + ": " + Failure.of(e).text());
                // Resetting the time makes the next session try again.
                started = FileTime.fromMillis(0);
            }
        }
        Disk.replace(list, text.toString(), 0600);
        Files.setLastModifiedTime(list, started);
    }

    private static void copyOne(Path file, Path target) throws IOException {
        if (Files.isDirectory(file)) {
            Files.createDirectories(target);
            Disk.chmod(target, (Disk.mode(file) & 0777) | 0700);
        } else {
            try (var input = Files.newInputStream(file)) {
                Disk.replace(
                        target,
                        input,
                        Disk.mode(file) & 0777,
                        draft -> Files.setLastModifiedTime(draft, Files.getLastModifiedTime(file)));
            }
        }
    }

    private static Map<String, String> read(Path list) throws IOException {
        var stamps = new HashMap<String, String>();
        String[] words =
                Files.exists(list) ? new String(Files.readAllBytes(list), UTF_8).split("\0", -1) : new String[0];
        for (int i = 2; i + 1 < words.length && words[0].equals(FORMAT); i += 2) {
            stamps.put(words[i], words[i + 1]);
        }
        return stamps;
    }

    /** Folders come before what they hold. */
    private List<Path> find(Path source) throws IOException {
        var found = new ArrayList<Path>();
        Files.walkFileTree(source, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            private long bytes;

            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                return folder.equals(source) || add(folder, 0)
                        ? FileVisitResult.CONTINUE
                        : FileVisitResult.SKIP_SUBTREE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile()) {
                    add(file, attributes.size());
                } else if (attributes.isSymbolicLink()) {
                    reporter.notice(file + " is a symlink to something that the sandbox cannot see. Put a copy there.");
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException cause) {
                reporter.notice("cannot copy " + file + ": it is unreadable, or its symlinks form a loop");
                return FileVisitResult.CONTINUE;
            }

            private boolean add(Path path, long size) {
                if (LEFT_OUT.contains(String.valueOf(path.getFileName()))) {
                    return false;
                }
                bytes += size;
                if (found.size() >= MAX_FILES || bytes > MAX_BYTES) {
                    throw new Failure(source + " holds more than 50,000 files or 2 GiB, so none is copied.");
                }
                return found.add(path);
            }
        });
        return found;
    }
}
