package sandvault.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import sandvault.os.Disk;
import sandvault.session.SessionRecord.Field;
import sandvault.vault.Host;

/** The records of a user's sessions, a file each. One is live while its supervisor holds the lock beside it. */
public record Journal(Host host) {
    public static final int KEPT = 1000;

    private static final String LOCK = ".live";
    private static final String REFS = ".refs";
    private static final Pattern ID = Pattern.compile("[0-9a-f-]{36}");

    /**
     * The ids whose lock this process holds. Closing a second descriptor of such a file would drop the lock. Threads take,
     * test and release locks only while synchronized on this set, as Java throws if two threads lock one file.
     */
    private static final Set<String> HELD = new HashSet<>();

    public Path folder() {
        return host.stateFolder().resolve("sessions");
    }

    /** The file beside a record that lists the refs which its session's commits moved. Other processes add to it too. */
    public Path refsFile(String id) {
        return folder().resolve(id + REFS);
    }

    /** The file with the last lines that a detachable session showed. It goes with the record. */
    public Path screenFile(String id) {
        return host.stateFolder().resolve("screens").resolve(id);
    }

    /** Empty if the session has left none. */
    public String screen(String id) throws IOException {
        return Files.exists(screenFile(id)) ? new String(Files.readAllBytes(screenFile(id)), UTF_8) : "";
    }

    /** Writes a record, which counts as live until the result is closed. */
    public Closeable begin(SessionRecord record) throws IOException {
        if (!Files.isDirectory(folder())) {
            Disk.chmod(Files.createDirectories(folder()), 0700);
        }
        Path file = folder().resolve(record.id() + LOCK);
        FileChannel lock;
        synchronized (HELD) {
            lock = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            lock.lock();
            HELD.add(record.id());
        }
        Closeable live = () -> {
            synchronized (HELD) {
                HELD.remove(record.id());
                try (lock) {
                    Files.deleteIfExists(file);
                }
            }
        };
        try {
            write(record);
        } catch (IOException e) {
            live.close();
            throw e;
        }
        return live;
    }

    /** Not forced to the disk, which every launch would wait for. */
    public void write(SessionRecord record) throws IOException {
        Path draft = folder().resolve(record.id() + ".new");
        try {
            // Unlike writeString, this accepts half of a surrogate pair, so no text of a session's can stop its record.
            Files.move(
                    Files.write(draft, record.text().getBytes(UTF_8)),
                    folder().resolve(record.id()),
                    StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            Files.deleteIfExists(draft);
            throw e;
        }
    }

    /** The latest first, by its end if it has one. */
    public List<SessionRecord> all() throws IOException {
        return all(List.of());
    }

    /** Those of the known records that have ended are not read again. */
    public List<SessionRecord> all(List<SessionRecord> known) throws IOException {
        var ended = new HashMap<String, SessionRecord>();
        for (SessionRecord record : known) {
            if (!record.all(Field.ENDED).isEmpty()) {
                ended.put(record.id(), record);
            }
        }
        var records = new ArrayList<SessionRecord>();
        var times = new IdentityHashMap<SessionRecord, Long>();
        Path folder = folder();
        for (String name : Disk.names(folder)) {
            SessionRecord record = ended.containsKey(name)
                    ? ended.get(name)
                    : read(folder, name).orElse(null);
            if (record != null) {
                records.add(record);
                times.put(
                        record,
                        record.number(Field.ENDED)
                                .or(() -> record.number(Field.STARTED))
                                .orElse(0L));
            }
        }
        records.sort(Comparator.comparing((SessionRecord record) -> times.getOrDefault(record, 0L))
                .reversed());
        return records;
    }

    private static Optional<SessionRecord> read(Path folder, String id) throws IOException {
        try {
            return ID.matcher(id).matches()
                    ? SessionRecord.parse(id, new String(Files.readAllBytes(folder.resolve(id)), UTF_8))
                    : Optional.empty();
        } catch (NoSuchFileException prunedMeanwhile) {
            return Optional.empty();
        }
    }

    public Set<String> live() throws IOException {
        var ids = new HashSet<String>();
        for (String name : Disk.names(folder())) {
            String id = name.endsWith(LOCK) ? name.substring(0, name.length() - LOCK.length()) : "";
            if (!id.isEmpty() && isLive(id)) {
                ids.add(id);
            }
        }
        return ids;
    }

    private boolean isLive(String id) throws IOException {
        synchronized (HELD) {
            if (HELD.contains(id)) {
                return true;
            }
            try (var channel = FileChannel.open(folder().resolve(id + LOCK))) {
                return channel.tryLock(0, Long.MAX_VALUE, true) == null;
            } catch (NoSuchFileException endedMeanwhile) {
                return false;
            }
        }
    }

    /** How many files it has. This reads none of them. */
    public int size() {
        String[] names = folder().toFile().list();
        return names == null ? 0 : names.length;
    }

    /** Keeps the latest records, the live ones, and those that are named. */
    public void prune(int count, Set<String> named) throws IOException {
        if (size() <= count) {
            return;
        }
        Set<String> live = live();
        for (SessionRecord record : all().stream().skip(count).toList()) {
            if (!named.contains(record.id()) && !live.contains(record.id())) {
                Files.deleteIfExists(screenFile(record.id()));
                for (String ending : List.of(LOCK, ".new", REFS, "")) {
                    Files.deleteIfExists(folder().resolve(record.id() + ending));
                }
            }
        }
    }
}
