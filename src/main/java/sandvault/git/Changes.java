package sandvault.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import sandvault.os.Disk;
import sandvault.os.Failure;
import sandvault.os.Parcel;
import sandvault.os.Text;
import sandvault.session.HiddenPaths;

/**
 * The uncommitted changes of a working tree, as a parcel. An entry's mode distinguishes symlinks and deletions from
 * files.
 */
public final class Changes {
    private static final int DELETED = -1;
    private static final int SYMLINK = -2;
    private static final int MAX_NAMED = 5;

    private Changes() {}

    /** Lists the changed paths, without ignored files and nested repositories. A changed submodule is one path. */
    static List<String> names(Path top, HostTools tools) throws IOException {
        return tools
                .list(
                        top,
                        "status",
                        "--porcelain",
                        "-z",
                        "--untracked-files=all",
                        "--no-renames",
                        // In a share, git would enter whatever repository the sandbox put in a submodule's place.
                        "--ignore-submodules=" + (tools.context().trust().holdsThroughout(top) ? "none" : "all"))
                .stream()
                .map(entry -> entry.substring("XY ".length()))
                .filter(name -> !name.endsWith("/"))
                .distinct()
                .toList();
    }

    /** Deletions come first, as a file may take the place of a folder. */
    static List<Parcel.Entry> of(Path top, List<String> changed, HostTools tools) throws IOException {
        List<String> names = withoutHidden(top, changed, tools);
        var entries = new ArrayList<Parcel.Entry>();
        List<String> present = names.stream()
                .filter(name -> isFileOrSymlinkWithRealParent(top.resolve(name)))
                .toList();
        // A file that left the index and is now ignored still lies there.
        var ignored = new HashSet<>(tools.checkIgnore(top, present).items());
        var carried = new HashSet<>(present);
        for (String name : names) {
            Text.requireUtf8(name, "the name of a changed file");
            if (!carried.contains(name) || ignored.contains("./" + name)) {
                entries.addFirst(new Parcel.Entry(name, DELETED, InputStream::nullInputStream));
            } else {
                entries.add(entryOf(top, name));
            }
        }
        return entries;
    }

    /** A symlink stays one, and none is followed. */
    static Parcel.Entry entryOf(Path top, String name) throws IOException {
        Path file = top.resolve(Text.requireUtf8(name, "the name of a file to copy"));
        if (Files.isSymbolicLink(file)) {
            byte[] target = Files.readSymbolicLink(file).toString().getBytes(UTF_8);
            return new Parcel.Entry(name, SYMLINK, () -> new ByteArrayInputStream(target));
        }
        return new Parcel.Entry(name, Disk.mode(file) & 0777, () -> Disk.openThroughHandles(top, file));
    }

    /** What a project or a share hides from sessions does not reach them by way of a clone either. */
    private static List<String> withoutHidden(Path top, List<String> names, HostTools tools) throws IOException {
        List<Path> hidden = new HiddenPaths(tools.context()).around(List.of(top));
        List<String> behind = names.stream()
                .filter(name -> hidden.stream().anyMatch(top.resolve(name)::startsWith))
                .toList();
        if (!behind.isEmpty()) {
            tools.reporter().notice("hidden from sessions, and so not brought along: " + Text.some(behind, MAX_NAMED));
        }
        return names.stream().filter(name -> !behind.contains(name)).toList();
    }

    static void apply(List<Parcel.Entry> entries, Path top) throws IOException {
        for (Parcel.Entry entry : entries) {
            try (var content = entry.content().open()) {
                put(top, entry.name(), entry.mode(), content);
            }
        }
    }

    /** Applies a parcel of changes. This runs inside a session. */
    public static void unpack(InputStream parcel, Path top) throws IOException {
        Parcel.read(parcel, (name, mode, content) -> put(top.toRealPath(), name, mode, content));
    }

    /** Writes the named files as a parcel. This runs inside a session. */
    public static void pack(Path top, List<String> names, OutputStream parcel) throws IOException {
        var entries = new ArrayList<Parcel.Entry>();
        for (String name : names) {
            if (Files.isRegularFile(top.resolve(name))) {
                entries.add(Parcel.Entry.of(name, top.resolve(name)));
            }
        }
        Parcel.write(entries, parcel);
    }

    private static boolean isFileOrSymlinkWithRealParent(Path file) {
        return Disk.real(Disk.parent(file)).equals(Disk.parent(file))
                && (Files.isSymbolicLink(file) || Files.isRegularFile(file));
    }

    private static void put(Path top, String name, int mode, InputStream content) throws IOException {
        Path file = top.resolve(name);
        if (!Disk.real(Disk.parent(file)).equals(Disk.parent(file))) {
            throw new Failure("cannot bring " + name + " along, because its path contains a symlink");
        }
        if (mode == DELETED) {
            content.transferTo(OutputStream.nullOutputStream());
            if (!Files.isDirectory(file, NOFOLLOW_LINKS) && Files.exists(file, NOFOLLOW_LINKS)) {
                Files.delete(file);
            }
            return;
        }
        Files.createDirectories(Disk.parent(file));
        if (Files.isDirectory(file, NOFOLLOW_LINKS)) {
            Disk.deleteTree(file);
        }
        Files.deleteIfExists(file);
        if (mode == SYMLINK) {
            Files.createSymbolicLink(file, Path.of(new String(content.readAllBytes(), UTF_8)));
        } else {
            Files.copy(content, file);
            Disk.chmod(file, mode);
        }
    }
}
