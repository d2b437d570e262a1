package sandvault.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import sandvault.config.SnapshotLimits;
import sandvault.os.Disk;
import sandvault.os.Failure;

/**
 * Removes the oldest snapshots, and then the content that none of the others has. Stopping it anywhere loses nothing.
 *
 * @param spared the sessions whose snapshots stay whatever their age, such as those that are running
 */
public record CleanUp(Path folder, SnapshotLimits limits, Set<String> spared) {
    /** Finding unused content reads every list, so that waits until a tenth of them have gone. */
    private static final int SHARE_OF_DROPS = 10;

    enum Extent {
        WHOLE,
        /** A long search for unused content is left to the next session, unless the store is over its limit. */
        QUICK
    }

    /** Does nothing while the store is in use. */
    public void run() throws IOException {
        run(Budget.UNLIMITED, Extent.WHOLE);
    }

    void run(Budget budget, Extent extent) throws IOException {
        try (FileChannel lock = Store.lockFile(folder)) {
            if (lock.tryLock() == null) {
                return;
            }
            try (var contents = new Contents(folder)) {
                run(contents, budget, extent);
            }
        }
    }

    private void run(Contents contents, Budget budget, Extent extent) throws IOException {
        var sessions = new LinkedHashMap<String, List<Path>>();
        for (Path file : Store.trees(folder).reversed()) {
            sessions.computeIfAbsent(Store.sessionOf(file), _ -> new ArrayList<>())
                    .add(file);
        }
        for (String session : sessions.keySet().stream().skip(limits.keep()).toList()) {
            drop(session, sessions);
        }
        long size = size(contents);
        boolean tooLarge = size > limits.storeBytes();
        if (extent == Extent.QUICK && !tooLarge && size > Budget.OF_SUPERVISOR.listBytes()) {
            return;
        }
        if (tooLarge
                || (Files.exists(drops()) && Files.size(drops()) * SHARE_OF_DROPS >= limits.keep())
                || !leftovers().isEmpty()) {
            Budget.require(size, budget.listBytes());
            Set<String> used = used(sessions, tooLarge, contents);
            sweepLarge(used);
            sweepPacks(used, tooLarge, contents);
            Files.deleteIfExists(drops());
        }
    }

    /** Has a byte for each session that went since the last sweep. */
    private Path drops() {
        return folder.resolve("drops");
    }

    private void drop(String session, Map<String, List<Path>> sessions) throws IOException {
        if (!spared.contains(session)) {
            // The one from before goes first: alone it would pass for that of a crashed session.
            for (Path file : Objects.requireNonNull(sessions.remove(session)).reversed()) {
                Files.delete(file);
            }
            Files.write(drops(), new byte[1], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
    }

    /** The ids that stay. Where the store is too large, only the newest sessions do that fill four fifths of it. */
    private Set<String> used(Map<String, List<Path>> sessions, boolean tooLarge, Contents contents) throws IOException {
        var used = new HashSet<String>();
        var seen = new HashSet<Long>();
        long bytes = 0;
        for (var session : new LinkedHashMap<>(sessions).entrySet()) {
            var more = new HashMap<String, Long>();
            var lists = new HashSet<Long>();
            boolean newest = seen.isEmpty();
            for (Path file : session.getValue()) {
                if (!seen.contains(Disk.inode(file)) && lists.add(Disk.inode(file))) {
                    bytes += Files.size(file);
                    for (Entry entry : entries(file)) {
                        if (entry.kind() == Entry.Kind.FILE && !used.contains(entry.content())) {
                            more.put(entry.content(), bytesOnDisk(entry, contents));
                        }
                    }
                }
            }
            bytes += more.values().stream().mapToLong(Long::longValue).sum();
            if (tooLarge && !newest && bytes > limits.storeBytes() / 5 * 4) {
                drop(session.getKey(), sessions);
            }
            if (sessions.containsKey(session.getKey())) {
                used.addAll(more.keySet());
                seen.addAll(lists);
            }
        }
        return used;
    }

    private static Collection<Entry> entries(Path file) throws IOException {
        if (TreeFile.isOfNewerFormat(file)) {
            throw new Failure("a newer sv wrote " + file + ", so no snapshot is cleaned away.");
        }
        return TreeFile.readIfWhole(file).map(tree -> tree.entries().values()).orElse(List.of());
    }

    private static long bytesOnDisk(Entry file, Contents contents) throws IOException {
        if (file.size() >= Contents.LARGE) {
            return contents.bytesOnDisk(Contents.largeName(file.content()));
        }
        return file.isUnstored() ? 0 : file.size();
    }

    private void sweepLarge(Set<String> used) throws IOException {
        for (Path file : files(Contents.LARGE_FILES)) {
            String name = String.valueOf(file.getFileName());
            if (!name.matches("\\p{XDigit}{64}")
                    || !used.contains(new String(HexFormat.of().parseHex(name), ISO_8859_1))) {
                Files.delete(file);
            }
        }
    }

    private void sweepPacks(Set<String> used, boolean tightly, Contents contents) throws IOException {
        for (Path file : files(Contents.PACKS)) {
            if (file.toString().endsWith(Pack.DATA)) {
                var places = new LinkedHashMap<String, Pack.Place>();
                for (var one : Pack.places(file).entrySet()) {
                    String id = one.getKey();
                    // Removing it from the used ones leaves it in one pack, which must not be the one that has it
                    // damaged.
                    if (used.contains(id)
                            && (contents.places(id).size() == 1 || contents.isIntact(id, one.getValue()))) {
                        used.remove(id);
                        places.put(id, one.getValue());
                    }
                }
                long live =
                        places.values().stream().mapToLong(Pack.Place::length).sum();
                if (places.isEmpty() || live < Files.size(file) * (tightly ? 0.95 : 0.5)) {
                    repack(file, places);
                }
            }
        }
        for (Path file : leftovers()) {
            Files.delete(file);
        }
    }

    private void repack(Path file, Map<String, Pack.Place> places) throws IOException {
        if (!places.isEmpty()) {
            try (var pack = new Pack(Disk.parent(file));
                    var old = FileChannel.open(file)) {
                for (var one : places.entrySet()) {
                    byte[] bytes = Channels.newInputStream(
                                    old.position(one.getValue().offset()))
                            .readNBytes(one.getValue().length());
                    pack.add(one.getKey(), bytes, bytes.length);
                }
                pack.finish();
            }
        }
        Files.deleteIfExists(Pack.indexOf(file));
        Files.delete(file);
    }

    /** Temporary files left by an interrupted snapshot. */
    private List<Path> leftovers() throws IOException {
        return files("trees", Contents.PACKS, Contents.LARGE_FILES).stream()
                .filter(file -> file.toString().endsWith(".new")
                        || (file.toString().endsWith(Pack.DATA) && !Files.exists(Pack.indexOf(file))))
                .toList();
    }

    private long size(Contents contents) throws IOException {
        var sizes = new HashMap<Object, Long>();
        for (Path file : files("trees", Contents.PACKS)) {
            var attributes = Files.readAttributes(file, BasicFileAttributes.class);
            sizes.put(attributes.fileKey(), attributes.size());
        }
        for (Path file : files(Contents.LARGE_FILES)) {
            sizes.put(file, contents.bytesOnDisk(folder.relativize(file).toString()));
        }
        return sizes.values().stream().mapToLong(Long::longValue).sum();
    }

    private List<Path> files(String... folders) throws IOException {
        var files = new ArrayList<Path>();
        for (String name : folders) {
            files.addAll(Disk.list(folder.resolve(name)));
        }
        return files;
    }
}
