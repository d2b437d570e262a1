package sandvault.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.zip.CRC32C;
import sandvault.os.Failure;
import sandvault.os.Handle;

/**
 * The stored form of a {@link Tree}: the format's line, the project, the linked repository, the store's files, the
 * entries, and a CRC-32C of all that.
 */
final class TreeFile {
    private static final String MARK = "sandvault tree ";

    /** Formats 1 and 2 have one layout, with neither a linked repository nor the store's files. */
    private static final int FORMAT = 3;

    private static final int FIRST_LINE = MARK.length() + 2;

    /** A list whose checksum is right. The bytes stand at its first entry. */
    record Opened(
            Path project,
            Optional<LinkedRepository> linked,
            List<StoreFile> storeFiles,
            boolean isCurrent,
            int count,
            ByteBuffer bytes) {
        @SuppressWarnings("ByteBufferBackingArray") // The buffer wraps the whole of the file's bytes.
        Tree whole() {
            byte[] array = bytes.array();
            Map<String, Entry> entries = LinkedHashMap.newLinkedHashMap(count);
            for (int i = 0, at = bytes.position(); i < count; i++) {
                entries.put(
                        EntryBytes.path(array, at, 0),
                        isCurrent
                                ? EntryBytes.entry(array, at, storeFiles)
                                : EntryBytes.entry(array, at, StoreFile.UNKNOWN));
                at = isCurrent ? EntryBytes.end(array, at) : EntryBytes.contentEnd(array, at);
            }
            return new Tree(project, linked, entries);
        }
    }

    private TreeFile() {}

    @SuppressWarnings("EnumOrdinal") // Entry.Kind says that its order is stored.
    static byte[] bytes(Tree tree) {
        List<String> linked = tree.linked().map(LinkedRepository::words).orElse(List.of()).stream()
                .map(Handle::name)
                .toList();
        var numbers = new IdentityHashMap<StoreFile, Integer>();
        var files = new ArrayList<StoreFile>();
        Function<StoreFile, Integer> number = file -> {
            files.add(file);
            return files.size() - 1;
        };
        String project = Handle.name(tree.project().toString());
        int size = FIRST_LINE + project.length() + 5 * Integer.BYTES;
        for (var one : tree.entries().entrySet()) {
            numbers.computeIfAbsent(one.getValue().storedIn(), number);
            size = Math.addExact(
                    size, one.getKey().length() + one.getValue().content().length() + EntryBytes.LEAST_BYTES);
        }
        StoredTree source = tree.omitted().source().orElse(StoredTree.empty(tree.project()));
        BitSet omitted = tree.omitted().numbers();
        var usedInSource = new BitSet();
        for (int file = omitted.nextSetBit(0); file >= 0; file = omitted.nextSetBit(file + 1)) {
            usedInSource.set(source.storeFile(file));
            size = Math.addExact(size, source.byteCount(file));
        }
        int[] renumbered = new int[source.storeFiles().size()];
        usedInSource.stream()
                .forEach(index -> renumbered[index] =
                        numbers.computeIfAbsent(source.storeFiles().get(index), number));
        size += files.stream()
                .mapToInt(file -> Integer.BYTES + file.name().length() + Long.BYTES)
                .sum();
        size += linked.stream().mapToInt(word -> Integer.BYTES + word.length()).sum();

        ByteBuffer bytes = ByteBuffer.allocate(size).put((MARK + FORMAT + "\n").getBytes(ISO_8859_1));
        put(bytes, project).putInt(linked.size());
        linked.forEach(word -> put(bytes, word));
        bytes.putInt(files.size());
        files.forEach(file -> put(bytes, file.name()).putLong(file.stamp()));
        bytes.putInt(tree.entries().size() + omitted.cardinality());
        tree.entries().forEach((path, entry) -> {
            put(bytes, path)
                    .put((byte) entry.kind().ordinal())
                    .putShort((short) entry.mode())
                    .putLong(entry.size())
                    .putLong(entry.stamp());
            put(bytes, entry.content()).putInt(numbers.getOrDefault(entry.storedIn(), 0));
        });
        for (int file = omitted.nextSetBit(0); file >= 0; file = omitted.nextSetBit(file + 1)) {
            source.copy(file, bytes).putInt(renumbered[source.storeFile(file)]);
        }
        return bytes.putInt(checksum(bytes.array())).array();
    }

    static Tree read(Path file) throws IOException {
        return open(file).whole();
    }

    static Opened open(Path file) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
        Optional<Path> project = project(bytes);
        if (project.isEmpty() || bytes.getInt(bytes.limit() - Integer.BYTES) != checksum(bytes.array())) {
            throw new Failure("the snapshot " + file + " is damaged, or a newer sv wrote it.");
        }
        boolean current = format(bytes) == FORMAT;
        var linked = new ArrayList<String>();
        for (int count = current ? bytes.getInt() : 0; count > 0; count--) {
            linked.add(Handle.text(text(bytes)));
        }
        var files = new ArrayList<StoreFile>();
        for (int count = current ? bytes.getInt() : 0; count > 0; count--) {
            files.add(new StoreFile(text(bytes), bytes.getLong()));
        }
        return new Opened(project.get(), LinkedRepository.parse(linked), files, current, bytes.getInt(), bytes);
    }

    static Optional<Tree> readIfWhole(Path file) {
        try {
            return Optional.of(read(file));
        } catch (IOException | Failure damaged) {
            return Optional.empty();
        }
    }

    /** From the start of a file alone. */
    static Optional<Path> projectOf(Path file) throws IOException {
        return project(ByteBuffer.wrap(start(file)));
    }

    static boolean isOfNewerFormat(Path file) throws IOException {
        return format(ByteBuffer.wrap(start(file))) > FORMAT;
    }

    /** Of all but the last four bytes. */
    static int checksum(byte[] bytes) {
        var sum = new CRC32C();
        sum.update(bytes, 0, bytes.length - Integer.BYTES);
        return (int) sum.getValue();
    }

    private static byte[] start(Path file) throws IOException {
        try (var input = Files.newInputStream(file)) {
            return input.readNBytes(8192);
        }
    }

    /** 0 where the first line is not that of a list. */
    private static int format(ByteBuffer bytes) {
        String line = new String(bytes.array(), bytes.arrayOffset(), Math.min(bytes.limit(), FIRST_LINE), ISO_8859_1);
        return line.startsWith(MARK) && line.indexOf('\n') == FIRST_LINE - 1
                ? Math.max(0, Character.digit(line.charAt(MARK.length()), 10))
                : 0;
    }

    private static Optional<Path> project(ByteBuffer bytes) {
        int format = format(bytes);
        if (format == 0 || format > FORMAT) {
            return Optional.empty();
        }
        try {
            return Optional.of(Path.of(Handle.text(text(bytes.position(FIRST_LINE)))));
        } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException damaged) {
            return Optional.empty();
        }
    }

    private static ByteBuffer put(ByteBuffer bytes, String text) {
        return bytes.putInt(text.length()).put(text.getBytes(ISO_8859_1));
    }

    private static String text(ByteBuffer bytes) {
        int length = bytes.getInt();
        String text = new String(bytes.array(), bytes.arrayOffset() + bytes.position(), length, ISO_8859_1);
        bytes.position(bytes.position() + length);
        return text;
    }
}
