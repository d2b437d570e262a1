package sandvault.share;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.FileId;
import sandvault.os.Handle;
import sandvault.os.Listing;
import sandvault.os.Reporter;
import sandvault.os.Text;
import sandvault.platform.Platform;
import sandvault.repository.Repository;
import sandvault.secret.Secrets;
import sandvault.vault.Share;
import sandvault.vault.ShareKind;

/** One walk through a folder that is to be shared, for its repositories, SSH keys and hard links. */
public final class Survey {
    private static final int MAX_ENTRIES = 2_000_000;
    private static final int MAX_REPOSITORIES = 200;
    /** Each level holds a folder open. */
    private static final int MAX_DEPTH = 200;

    private static final int KEY_MARK_BYTES = 48;
    private static final int MIN_KEY_BYTES = 60;
    private static final int MAX_KEY_BYTES = 16 << 10;
    private static final int PROGRESS_EVERY = 100_000;

    private final Path folder;
    private final Share.Mode mode;
    private final ShareKind kind;
    private final Reporter progress;
    private final Object device;
    private final Optional<Set<Path>> mountPoints;
    private final List<Path> otherKeys = new ArrayList<>();
    private final List<Path> repositories = new ArrayList<>();
    /** For each inode, the number of its hard links that the walk has not found. */
    private final Map<Long, HardLinked> hardLinked = new LinkedHashMap<>();

    private int entries;

    private record HardLinked(Path example, int elsewhere) {}

    public Survey(Path folder, Share.Mode mode, ShareKind kind, Platform platform, Reporter progress)
            throws IOException {
        this.mountPoints = platform.confinement().confinesByMounts()
                ? Optional.of(platform.confinement().namespaces().orElseThrow().mountPoints())
                : Optional.empty();
        this.folder = folder;
        this.mode = mode;
        this.kind = kind;
        this.progress = progress;
        this.device = Files.getAttribute(folder, "unix:dev");
        try (Handle above = Handle.passTo(Disk.parent(folder), false)) {
            walk(above, Handle.name(String.valueOf(folder.getFileName())), folder, false);
        }
        Collections.sort(otherKeys);
    }

    public Share share() throws IOException {
        var ids = new HashMap<Path, FileId>();
        for (Path git : repositories) {
            ids.put(git, FileId.of(git));
        }
        return new Share(folder, FileId.of(folder), mode, ids, kind);
    }

    /** The writable files that have a hard link outside the folder. */
    public List<Path> filesWithHardLinksOutside() {
        return hardLinked.values().stream()
                .filter(file -> file.elsewhere() > 0)
                .map(HardLinked::example)
                .sorted()
                .toList();
    }

    /** The private keys for which the folder was not refused. */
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

    private void walk(Handle above, String name, Path path, boolean inRepository) throws IOException {
        if (path.getNameCount() - folder.getNameCount() > MAX_DEPTH) {
            throw refusal("it has folders that are more than " + MAX_DEPTH + " levels deep");
        }
        try (Handle parent = above.folder(name)) {
            // Listing a folder needs only the permission to read it.
            var _ = parent.status(".");
            Listing listing = parent.listWithTypes();
            boolean guarded = inRepository;
            if (!guarded && mode == Share.Mode.WRITABLE && !path.equals(folder) && isGitFolder(listing)) {
                addRepository(path);
                guarded = true;
            }
            for (int i = 0; i < listing.names().size(); i++) {
                count();
                visit(parent, path, listing, i, guarded);
            }
        } catch (AccessDeniedException closed) {
            // A session could change the permissions of a folder that the user owns, and find what this walk did not.
            if (Text.hasLostBytes(path.toString()) || Disk.owner(path) == Disk.owner(folder)) {
                throw refusal(path + " lacks read or execute permission, so it cannot be searched for "
                        + "SSH keys and repositories. Add that with chmod");
            }
        } catch (NoSuchFileException removedMeanwhile) {
            // It holds nothing now.
        }
    }

    /** Letter case is ignored, as on a Mac's disk. */
    private static boolean isGitFolder(Listing listing) {
        return Repository.isGitFolder(mark -> listing.names().stream().anyMatch(mark::equalsIgnoreCase));
    }

    private void visit(Handle parent, Path parentPath, Listing listing, int index, boolean inRepository)
            throws IOException {
        String name = listing.names().get(index);
        boolean isRepository = !inRepository && mode == Share.Mode.WRITABLE && name.equalsIgnoreCase(".git");
        if (listing.isFile(index) && !isRepository) {
            visitFile(parent, parentPath, name, inRepository);
            return;
        }
        Path path = parentPath.resolve(Handle.text(name));
        if (isMountPoint(path, listing.isFolder(index))) {
            return;
        }
        if (isRepository) {
            addRepository(path);
            addEmptySubmodules(parentPath);
        }
        boolean holdsObjects = name.equals("objects") && parentPath.endsWith(".git");
        if (listing.isFolder(index) && !holdsObjects) {
            walk(parent, name, path, inRepository || isRepository);
        }
    }

    /**
     * A share's mount leaves out the mounts below it. On Linux another device number may be only a Btrfs subvolume,
     * which is included.
     */
    private boolean isMountPoint(Path path, boolean isFolder) throws IOException {
        return mountPoints.isPresent()
                ? mountPoints.get().contains(path)
                : isFolder && !device.equals(Files.getAttribute(path, "unix:dev", NOFOLLOW_LINKS));
    }

    private void visitFile(Handle parent, Path parentPath, String name, boolean inRepository) throws IOException {
        Handle.Status status = parent.status(name).orElse(null);
        if (status == null) {
            return;
        }
        if (status.size() >= MIN_KEY_BYTES && status.size() <= MAX_KEY_BYTES && !isAmongPackages(parentPath)) {
            String start = parent.start(name, KEY_MARK_BYTES);
            if (start.startsWith("-----BEGIN ") && start.contains("PRIVATE KEY")) {
                addKey(parentPath.resolve(Handle.text(name)), start);
            }
        }
        if (status.links() > 1 && mode != Share.Mode.READ_ONLY && !inRepository) {
            hardLinked.merge(
                    status.inode(),
                    new HardLinked(parentPath.resolve(Handle.text(name)), status.links() - 1),
                    (first, _) -> new HardLinked(first.example(), first.elsewhere() - 1));
        }
    }

    /** Packages carry private keys for their tests, which give access to nothing. */
    private boolean isAmongPackages(Path parent) {
        String path = parent + "/";
        int below = folder.toString().length();
        return path.indexOf("/node_modules/", below) >= 0 || path.indexOf("/site-packages/", below) >= 0;
    }

    private void addRepository(Path git) {
        if (Files.isSymbolicLink(git) || Text.hasLostBytes(git.toString())) {
            throw refusal(git + " is a symlink, or its path is not UTF-8, so it cannot be kept read-only"
                    + (kind instanceof ShareKind.Plain ? ". Add --read-only or --writable-git" : ""));
        }
        repositories.add(git);
        if (repositories.size() > MAX_REPOSITORIES) {
            throw refusal("it holds more than " + MAX_REPOSITORIES + " repositories. Share a smaller folder");
        }
    }

    /** A project hides its keys, so only a plain share is refused. */
    private void addKey(Path file, String start) {
        Path below = folder.relativize(file);
        boolean forSsh = start.contains("OPENSSH")
                || ("/" + below).matches("(?s).*/(id_|\\.ssh/)[^/]*")
                || Files.exists(Path.of(file + ".pub"));
        if (forSsh && kind instanceof ShareKind.Plain && !Secrets.isAmongTests(below)) {
            throw refusal("it holds the SSH key " + file + ". Move that away");
        }
        if (!(kind instanceof ShareKind.Plain) && Text.hasLostBytes(file.toString())) {
            throw refusal("the private key " + file + " has to be hidden, and its path is not UTF-8. Rename it");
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
        return Refusals.refusal(folder, kind, reason);
    }
}
