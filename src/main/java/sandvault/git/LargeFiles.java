package sandvault.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import sandvault.os.Digests;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Parcel;

/** Carries the objects of Git LFS between the user's repository and the sandbox's, as neither side can ask the other. */
final class LargeFiles {
    private static final int MAX_POINTER = 1024;
    private static final int BATCH = 2000;
    private static final Pattern POINTER =
            Pattern.compile("version https://git-lfs\\S+\\n(?:ext-.*\\n)*oid sha256:([0-9a-f]{64})\\nsize (\\d{1,15})");

    /** A git directory that a session has written. */
    interface Source {
        /** Reads those of the named files that exist. */
        void collectFromGitFolder(List<String> names, Parcel.Receiver receiver) throws IOException;
    }

    private LargeFiles() {}

    static boolean areUsedIn(Project.Local project) throws IOException {
        return !Disk.list(project.store().resolve("lfs/objects")).isEmpty();
    }

    /** Lists the objects that the current commit uses and the user has. */
    static List<String> atHead(Project.Local project, HostTools tools) throws IOException {
        return tools.ask(project.top(), "lfs", "ls-files", "--long", "HEAD")
                .orElse("")
                .lines()
                .map(line -> line.split(" ", 2)[0])
                .filter(id -> id.matches("[0-9a-f]{64}")
                        && Files.isRegularFile(project.store().resolve(place(id))))
                .distinct()
                .toList();
    }

    static List<Parcel.Entry> parcel(Project.Local project, List<String> ids) throws IOException {
        var entries = new ArrayList<Parcel.Entry>();
        for (String id : ids) {
            entries.add(Parcel.Entry.of(".git/" + place(id), project.store().resolve(place(id))));
        }
        return entries;
    }

    static void send(Project.Local project, InClone clone, HostTools tools) throws IOException {
        for (List<String> ids : atHead(project, tools).stream()
                .gather(Gatherers.windowFixed(BATCH))
                .toList()) {
            Set<String> missing = clone.run("missing-large-files", ids.toArray(String[]::new))
                    .lines()
                    .collect(Collectors.toSet());
            if (!missing.isEmpty()) {
                clone.deliver(
                        parcel(project, ids.stream().filter(missing::contains).toList()));
            }
        }
    }

    /** Copies in the objects that the given commits point to. Each is kept only if its content matches its hash. */
    static void receive(Project.Local project, List<String> revisions, Source source, HostTools tools)
            throws IOException {
        Map<String, Long> sizes = pointedToBy(revisions, tools.in(project.top()));
        sizes.keySet().removeIf(name -> Files.exists(project.store().resolve(name)));
        for (List<String> names : List.copyOf(sizes.keySet()).stream()
                .gather(Gatherers.windowFixed(BATCH))
                .toList()) {
            source.collectFromGitFolder(names, (name, _, content) -> {
                Long size = sizes.get(name);
                if (size == null || !keep(content, size, project.store().resolve(name))) {
                    throw new Failure("the sandbox's Git LFS object " + name + " is not what its pointer says");
                }
                sizes.remove(name);
            });
        }
        if (!sizes.isEmpty()) {
            tools.reporter().notice("the sandbox lacks " + sizes.size() + " Git LFS objects that its commits point to");
        }
    }

    /**
     * Lets sessions push the user's commits that no remote has. Git LFS finds the user's objects by itself for a checkout, but not for an
     * upload. This runs inside a session.
     */
    static void linkUnpushed(PrivateDirectory directory) throws IOException {
        if (Disk.list(directory.common().resolve("lfs/objects")).isEmpty()
                || directory.git().ask("config", "remote.origin.url").isEmpty()) {
            return;
        }
        for (String name : pointedToBy(
                        List.of("--missing=allow-any", "--branches", "--not", "--remotes"),
                        directory.git().patient())
                .keySet()) {
            Path own = directory.path().resolve(name);
            if (Files.isRegularFile(directory.common().resolve(name)) && Files.notExists(own, NOFOLLOW_LINKS)) {
                Files.createDirectories(Disk.parent(own));
                Files.createSymbolicLink(own, directory.common().resolve(name));
            }
        }
    }

    /** Returns the size of each object that those commits point to, by its path in a git directory. */
    private static Map<String, Long> pointedToBy(List<String> revisions, Git git) throws IOException {
        var listing = new ArrayList<>(List.of(
                "rev-list",
                "--objects",
                "--no-object-names",
                "--filter=combine:object:type=blob+blob:limit=" + MAX_POINTER,
                "--filter-provided-objects"));
        listing.addAll(revisions);
        String contents = git.attempt(git.run("", listing) + "\n", List.of("cat-file", "--batch"))
                .output();
        var sizes = new HashMap<String, Long>();
        POINTER.matcher(contents)
                .results()
                .forEach(pointer -> sizes.put(place(pointer.group(1)), Long.parseLong(pointer.group(2))));
        return sizes;
    }

    private static boolean keep(InputStream content, long size, Path file) throws IOException {
        Path draft = Files.createTempFile(Files.createDirectories(Disk.parent(file)), ".sv-", ".new");
        try (var output = new DigestOutputStream(Files.newOutputStream(draft, WRITE), Digests.sha256())) {
            long left = size;
            for (byte[] chunk = content.readNBytes(1 << 16);
                    chunk.length > 0 && left >= 0;
                    chunk = content.readNBytes(1 << 16)) {
                output.write(chunk);
                left -= chunk.length;
            }
            boolean whole = left == 0
                    && file.endsWith(
                            HexFormat.of().formatHex(output.getMessageDigest().digest()));
            if (whole) {
                Disk.chmod(Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE), 0644);
            }
            return whole;
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static String place(String id) {
        return "lfs/objects/" + id.substring(0, 2) + "/" + id.substring(2, 4) + "/" + id;
    }
}
