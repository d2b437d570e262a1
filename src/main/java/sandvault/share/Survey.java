package sandvault.share;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.FileId;
import sandvault.os.Reporter;
import sandvault.platform.Platform;
import sandvault.repository.Repository;
import sandvault.vault.Share;

/** One walk through a folder that is to be shared, for its repositories, SSH keys and hard links. */
public final class Survey {
    private static final int MAX_ENTRIES = 2_000_000;
    private static final int MAX_REPOSITORIES = 200;
    private static final int MIN_KEY_BYTES = 60;
    private static final int MAX_KEY_BYTES = 16 << 10;
    private static final int PROGRESS_EVERY = 100_000;

    private final Path folder;
    private final Share.Mode mode;
    private final Reporter progress;
    private final Object device;
    private final Optional<Set<Path>> mountPoints;
    private final List<Path> otherKeys = new ArrayList<>();
    private final List<Path> repositories = new ArrayList<>();
    /** For each inode, the number of its hard links that the walk has not found. */
    private final Map<Object, HardLinked> hardLinked = new LinkedHashMap<>();

    private int entries;

    private record HardLinked(Path example, int elsewhere) {}

    public Survey(Path folder, Share.Mode mode, Platform platform, Reporter progress) throws IOException {
        this.mountPoints = platform.confinement().confinesByMounts()
                ? Optional.of(platform.confinement().namespaces().orElseThrow().mountPoints())
                : Optional.empty();
        this.folder = folder;
        this.mode = mode;
        this.progress = progress;
        this.device = Files.getAttribute(folder, "unix:dev");
        walk(folder, false);
    }

    public Share share() throws IOException {
        var ids = new HashMap<Path, FileId>();
        for (Path git : repositories) {
            ids.put(git, FileId.of(git));
        }
        return new Share(folder, FileId.of(folder), mode, ids);
    }

    /** The writable files that have a hard link outside the folder. */
    public List<Path> filesWithHardLinksOutside() {
        return hardLinked.values().stream()
                .filter(file -> file.elsewhere() > 0)
                .map(HardLinked::example)
                .toList();
    }

    /** Private keys that may be for tests, or not for SSH. */
    public List<Path> otherKeys() {
        return List.copyOf(otherKeys);
    }

    /**
     * Adds the empty submodule folders. Each launch adds those in the index, but one that only .gitmodules names may
     * enter the index at the next checkout.
     */
    private void addEmptySubmodules(Path top) throws IOException {
        String modules = Disk.readUntrusted(top.resolve(".gitmodules"), 1 << 20).orElse("");
        for (var paths = Pattern.compile("(?m)^\\s*path\\s*=\\s*\"?([^\\x00\\r\\n]*?)\"?\\s*$")
                        .matcher(modules);
                paths.find(); ) {
            Path module = top.resolve(paths.group(1)).normalize();
            if (module.startsWith(top)
                    && Disk.real(module).equals(module)
                    && Files.isDirectory(module)
                    && Disk.list(module).isEmpty()
                    && !repositories.contains(module)) {
                addRepository(module);
            }
        }
    }

    private void walk(Path parent, boolean inRepository) throws IOException {
        if (!Files.isReadable(parent) || !Files.isExecutable(parent)) {
            // A session could change the permissions of a folder that the user owns, and find what this walk did not.
            if (Disk.owner(parent) == Disk.owner(folder)) {
                throw refusal(parent
                        + " lacks read or execute permission, so it cannot be searched for "
                        + "SSH keys and repositories. Add that with chmod");
            }
            return;
        }
        for (Path entry : Disk.list(parent)) {
            count();
            Map<String, Object> found;
            try {
                found = Files.readAttributes(
                        entry, "unix:dev,ino,nlink,size,isDirectory,isRegularFile", NOFOLLOW_LINKS);
            } catch (NoSuchFileException removedMeanwhile) {
                continue;
            }
            boolean isFolder = Boolean.TRUE.equals(found.get("isDirectory"));
            // A share's mount leaves out the mounts below it. On Linux another device number may be only a Btrfs
            // subvolume, which is included.
            if (mountPoints
                    .map(points -> points.contains(entry))
                    .orElse(isFolder && !device.equals(found.get("dev")))) {
                continue;
            }
            boolean guarded = inRepository
                    || (mode == Share.Mode.WRITABLE
                            && (Repository.isDotGit(entry) || (isFolder && Repository.isGitFolder(entry))));
            if (guarded && !inRepository) {
                addRepository(entry);
                if (Repository.isDotGit(entry)) {
                    addEmptySubmodules(parent);
                }
            }
            if (isFolder) {
                walk(entry, guarded);
            } else if (Boolean.TRUE.equals(found.get("isRegularFile"))) {
                refuseSshKey(entry, (long) found.getOrDefault("size", 0L));
                int names = (int) found.getOrDefault("nlink", 1);
                if (names > 1 && mode != Share.Mode.READ_ONLY && !guarded) {
                    hardLinked.merge(
                            found.get("dev") + " " + found.get("ino"),
                            new HardLinked(entry, names - 1),
                            (first, _) -> new HardLinked(first.example(), first.elsewhere() - 1));
                }
            }
        }
    }

    private void addRepository(Path git) {
        if (Files.isSymbolicLink(git) || git.toString().indexOf(0xfffd) >= 0) {
            throw refusal(git
                    + " is a symlink, or its path is not UTF-8, so it cannot be kept read-only. "
                    + "Add --read-only or --writable-git");
        }
        repositories.add(git);
        if (repositories.size() > MAX_REPOSITORIES) {
            throw refusal("it holds more than " + MAX_REPOSITORIES + " repositories. Share a smaller folder");
        }
    }

    private void refuseSshKey(Path file, long size) throws IOException {
        String below = "/" + folder.relativize(file);
        // Packages carry private keys for their tests, which give access to nothing.
        if (size < MIN_KEY_BYTES
                || size > MAX_KEY_BYTES
                || Stream.of("/.git/objects/", "/node_modules/", "/site-packages/")
                        .anyMatch(below::contains)
                || !Files.isReadable(file)) {
            return;
        }
        String start;
        try (var input = Files.newInputStream(file, NOFOLLOW_LINKS)) {
            start = new String(input.readNBytes(48), ISO_8859_1);
        }
        if (!start.startsWith("-----BEGIN ") || !start.contains("PRIVATE KEY")) {
            return;
        }
        boolean forSsh = start.contains("OPENSSH")
                || below.matches("(?s).*/(id_|\\.ssh/)[^/]*")
                || Files.exists(Path.of(file + ".pub"));
        if (forSsh && !below.matches("(?s).*/(tests?|testdata|fixtures|spec)/.*")) {
            throw refusal("it holds the SSH key " + file + ". Move that away");
        }
        otherKeys.add(file);
    }

    private void count() {
        if (++entries > MAX_ENTRIES) {
            throw refusal("it holds more than 2,000,000 files. Share a smaller folder");
        }
        if (entries % PROGRESS_EVERY == 0) {
            progress.notice("looked at " + entries + " files");
        }
    }

    private Failure refusal(String reason) {
        return new Failure("cannot share " + folder + ": " + reason + ".");
    }
}
