package sandvault.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sandvault.os.Disk;
import sandvault.os.Handle;

/**
 * Reads the stored content of files. Small ones share a pack, and a large one is a file of its own. Content that was
 * damaged is stored again, so several packs may list one id.
 */
final class Contents implements AutoCloseable {
    static final int LARGE = 1 << 20;
    static final String PACKS = "packs";
    static final String LARGE_FILES = "large";

    private final Path store;
    private final Handle top;
    private final Hasher hasher = new Hasher();
    private final IdentityHashMap<StoreFile, Boolean> unchanged = new IdentityHashMap<>();
    private @Nullable PackIndexes indexes;
    private Map.@Nullable Entry<Path, FileChannel> reading;

    Contents(Path store) throws IOException {
        Files.createDirectories(store.resolve(PACKS));
        Files.createDirectories(store.resolve(LARGE_FILES));
        this.store = store.toRealPath();
        top = Handle.passTo(this.store, false);
    }

    static String largeName(String id) {
        return LARGE_FILES + "/" + HexFormat.of().formatHex(id.getBytes(ISO_8859_1));
    }

    static String packName(Path pack) {
        return PACKS + "/" + pack.getFileName();
    }

    /** The store's folder, in which the names of its files count. */
    Handle top() {
        return top;
    }

    /** That file as it is now. A pack's stamp covers its index. */
    StoreFile stamped(String name) throws IOException {
        long stamp = stamp(name);
        return new StoreFile(
                name,
                name.endsWith(Pack.DATA)
                        ? Stamps.combine(
                                stamp, stamp(Pack.indexOf(Path.of(name)).toString()))
                        : stamp);
    }

    /** By its times and inode alone. */
    boolean isUnchanged(StoreFile file) throws IOException {
        Boolean known = unchanged.get(file);
        if (known == null) {
            known = file.stamp() != 0 && stamped(file.name()).stamp() == file.stamp();
            unchanged.put(file, known);
        }
        return known;
    }

    /** Hands a file's content on in pieces. Returns whether it is there and undamaged. */
    boolean read(Entry entry, Hasher.Sink sink) throws IOException {
        return find(new Hasher.Content(entry.content(), entry.size()), sink).isPresent();
    }

    /** Reads the content, and returns the name of the file that has it undamaged. */
    Optional<String> find(Hasher.Content content, Hasher.Sink sink) throws IOException {
        if (content.size() >= LARGE) {
            String name = largeName(content.id());
            return readLarge(name, content, sink) ? Optional.of(name) : Optional.empty();
        }
        for (Pack.Place place : places(content.id())) {
            if (isIntact(content.id(), place)) {
                sink.accept(hasher.buffer, place.length());
                return Optional.of(packName(place.pack()));
            }
        }
        return Optional.empty();
    }

    /** Leaves what it has read in the hasher's buffer. */
    boolean isIntact(String id, Pack.Place place) {
        try {
            FileChannel channel = channel(place.pack());
            var bytes = ByteBuffer.wrap(hasher.buffer, 0, place.length());
            for (int count = 0; bytes.hasRemaining() && count >= 0; ) {
                count = channel.read(bytes, place.offset() + bytes.position());
            }
            return hasher.id(hasher.buffer, bytes.position()).equals(id);
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** The places that the indexes give for an id. */
    List<Pack.Place> places(String id) throws IOException {
        if (indexes == null) {
            List<Path> packs = Disk.list(store.resolve(PACKS));
            packs.removeIf(file -> !file.toString().endsWith(Pack.DATA));
            indexes = new PackIndexes(packs);
        }
        return indexes.places(id);
    }

    /** For damage that has left the times as they were. Moving them keeps later snapshots from relying on the file. */
    void markDamaged(StoreFile file) throws IOException {
        if (isUnchanged(file)) {
            Files.setLastModifiedTime(store.resolve(file.name()), FileTime.fromMillis(System.currentTimeMillis()));
        }
    }

    /** Makes a reflink of a stored file. False where it has to be copied. */
    boolean cloneTo(Handle holder, String name, Entry entry) throws IOException {
        if (entry.size() < LARGE) {
            return false;
        }
        try (Handle stored = top.file(largeName(entry.content()))) {
            return holder.makeReflink(name, stored);
        }
    }

    /** The most that a stored file takes on the disk. */
    long bytesOnDisk(String name) throws IOException {
        return top.status(name)
                .map(status -> Math.min(status.size(), status.allocated()))
                .orElse(0L);
    }

    @Override
    public void close() throws IOException {
        top.close();
        if (reading != null) {
            reading.getValue().close();
        }
    }

    private boolean readLarge(String name, Hasher.Content content, Hasher.Sink sink) throws IOException {
        Handle file;
        try {
            file = top.file(name);
        } catch (FileSystemException missingOrClosed) {
            return false;
        }
        try (file) {
            return hasher.read(file, content.size(), sink).id().equals(content.id());
        }
    }

    private long stamp(String name) throws IOException {
        return top.status(name).map(Stamps::ofVersion).orElse(0L);
    }

    private FileChannel channel(Path file) throws IOException {
        if (reading == null || !reading.getKey().equals(file)) {
            var opened = Map.entry(file, FileChannel.open(file));
            if (reading != null) {
                reading.getValue().close();
            }
            reading = opened;
        }
        return reading.getValue();
    }
}
