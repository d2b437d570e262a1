package sandvault.snapshot;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sandvault.os.Disk;
import sandvault.os.Handle;
import sandvault.os.Randomness;

/** Adds the new files of one snapshot to the store, as far as there is room. The rest are only hashed. */
final class Intake implements AutoCloseable {
    private final Path store;
    private final Contents contents;
    private final Hasher hasher = new Hasher();

    /** The name of the store's file for each id that was met, which is empty where there was no room. */
    private final Map<String, String> names = new HashMap<>();

    private final Map<String, StoreFile> stamped = new HashMap<>(Map.of("", StoreFile.NONE));
    private long room;
    private @Nullable Pack pack;

    /** It takes at most {@code room} bytes of the disk. */
    Intake(Path store, Contents contents, long room) {
        this.store = store;
        this.contents = contents;
        this.room = room;
    }

    /**
     * Returns the entry with its content. {@link #storeFileOf} tells where that is, once all are committed. Empty for a
     * file that was cut while it was read.
     */
    Optional<Entry> add(Handle file, Entry entry) throws IOException {
        // Asked first, so that each write is either in what is read or moves the times.
        long stamp = entry.stamp() != 0 && file.timesShowLaterWrites() ? entry.stamp() : 0;
        int count = file.fill(hasher.buffer);
        Hasher.Content content = count < Contents.LARGE ? addSmall(count) : addLarge(file);
        return count == Contents.LARGE && content.size() < Contents.LARGE
                ? Optional.empty()
                : Optional.of(
                        new Entry(entry.kind(), entry.mode(), content.size(), content.id(), stamp, StoreFile.NONE));
    }

    boolean hadRoomFor(Entry added) {
        return !names.getOrDefault(added.content(), "").isEmpty();
    }

    /** Makes what was added last. */
    void commit() throws IOException {
        if (pack != null) {
            try {
                pack.finish();
            } catch (IOException e) {
                abandonPack(e);
            }
        }
    }

    StoreFile storeFileOf(Entry added) throws IOException {
        String name = names.getOrDefault(added.content(), "");
        StoreFile file = stamped.get(name);
        if (file == null) {
            file = contents.stamped(name);
            stamped.put(name, file);
        }
        return file;
    }

    @Override
    public void close() throws IOException {
        if (pack != null) {
            pack.close();
        }
    }

    private Hasher.Content addSmall(int length) throws IOException {
        var content = new Hasher.Content(hasher.id(hasher.buffer, length), length);
        if (!isStored(content) && length + Pack.ROW <= room) {
            try {
                pack = pack == null ? new Pack(store.resolve(Contents.PACKS)) : pack;
                pack.add(content.id(), hasher.buffer, length);
                names.put(content.id(), pack.name);
                room -= length + Pack.ROW;
            } catch (IOException e) {
                abandonPack(e);
            }
        }
        return content;
    }

    /** A quota, or another writer, can leave less room than the disk showed. */
    private void abandonPack(IOException cause) throws IOException {
        if (!Disk.isFull(cause)) {
            throw cause;
        }
        room = 0;
        try (Pack lost = pack) {
            pack = null;
            if (lost != null) {
                names.values().removeIf(lost.name::equals);
            }
        }
    }

    private Hasher.Content addLarge(Handle file) throws IOException {
        Handle.Status status = file.status();
        String draft = Contents.LARGE_FILES + "/" + Randomness.token() + ".new";
        try {
            Optional<Hasher.Content> copied = copy(file, status, draft);
            file.rewind();
            Hasher.Content content =
                    copied.isPresent() ? copied.get() : hasher.read(file, status.size(), Hasher.Sink.NOWHERE);
            if (content.size() >= Contents.LARGE && !isStored(content) && copied.isPresent()) {
                String name = Contents.largeName(content.id());
                contents.top().rename(draft, name);
                names.put(content.id(), name);
            }
            return content;
        } finally {
            Files.deleteIfExists(store.resolve(draft));
        }
    }

    /** Makes a reflink where that can be done. Empty where there is no room. */
    private Optional<Hasher.Content> copy(Handle file, Handle.Status status, String draft) throws IOException {
        boolean cloned = contents.top().makeReflink(draft, file);
        long needed = cloned ? 0 : Math.min(status.size(), status.allocated());
        if (!cloned && needed > room) {
            return Optional.empty();
        }
        try (Handle copy = cloned ? contents.top().file(draft) : contents.top().newFile(draft)) {
            var writer = new SparseWriter(copy);
            file.rewind();
            Hasher.Content content = cloned
                    ? hasher.read(copy, Long.MAX_VALUE, Hasher.Sink.NOWHERE)
                    : hasher.read(file, status.size(), writer);
            writer.finish();
            copy.setMode(0600);
            copy.force();
            room -= isStored(content) ? 0 : needed;
            return Optional.of(content);
        } catch (IOException e) {
            if (!Disk.isFull(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** What the store has of it counts only once it has been read and found undamaged. */
    private boolean isStored(Hasher.Content content) throws IOException {
        String name = names.get(content.id());
        if (name == null) {
            name = contents.find(content, Hasher.Sink.NOWHERE).orElse("");
            names.put(content.id(), name);
        }
        return !name.isEmpty();
    }
}
