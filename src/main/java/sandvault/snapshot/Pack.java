package sandvault.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.Map;
import sandvault.os.Disk;
import sandvault.os.Randomness;

/** One file with the content of many small ones. Its index is written last, and makes it count. */
final class Pack implements AutoCloseable {
    static final String DATA = ".pack";
    static final String INDEX = ".index";
    static final int ID_BYTES = 32;

    static final int ROW = ID_BYTES + Long.BYTES + Integer.BYTES;

    record Place(Path pack, long offset, int length) {}

    /** As a {@link StoreFile}. */
    final String name;

    private final Path data;
    private final FileChannel channel;
    private final OutputStream output;
    private final Map<String, Place> places = new LinkedHashMap<>();
    private long size;
    private boolean finished;

    Pack(Path folder) throws IOException {
        data = folder.resolve(Randomness.token() + DATA);
        name = Contents.packName(data);
        channel = FileChannel.open(data, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        output = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 18);
    }

    static Path indexOf(Path data) {
        return Path.of(data.toString().replaceFirst("\\.pack$", INDEX));
    }

    /** The bytes of its index. Empty if that is missing or damaged. */
    static byte[] rows(Path data) throws IOException {
        byte[] index = Files.isReadable(indexOf(data)) ? Files.readAllBytes(indexOf(data)) : new byte[0];
        boolean isWhole = index.length % ROW == Integer.BYTES
                && ByteBuffer.wrap(index).getInt(index.length - Integer.BYTES) == TreeFile.checksum(index);
        return isWhole ? index : new byte[0];
    }

    /** Reads the row at that offset. */
    static Place place(Path data, byte[] rows, int at) {
        ByteBuffer fields = ByteBuffer.wrap(rows).position(at + ID_BYTES);
        return new Place(data, fields.getLong(), fields.getInt());
    }

    /** By id. */
    static Map<String, Place> places(Path data) throws IOException {
        byte[] rows = rows(data);
        Map<String, Place> places = LinkedHashMap.newLinkedHashMap(rows.length / ROW);
        for (int at = 0; at + ROW <= rows.length; at += ROW) {
            places.put(new String(rows, at, ID_BYTES, ISO_8859_1), place(data, rows, at));
        }
        return places;
    }

    void add(String id, byte[] bytes, int length) throws IOException {
        output.write(bytes, 0, length);
        places.put(id, new Place(data, size, length));
        size += length;
    }

    void finish() throws IOException {
        output.flush();
        channel.force(true);
        ByteBuffer rows = ByteBuffer.allocate(places.size() * ROW + Integer.BYTES);
        places.forEach((id, place) ->
                rows.put(id.getBytes(ISO_8859_1)).putLong(place.offset()).putInt(place.length()));
        Disk.replace(indexOf(data), rows.putInt(TreeFile.checksum(rows.array())).array(), 0600, _ -> {});
        finished = true;
    }

    @Override
    public void close() throws IOException {
        channel.close();
        if (!finished) {
            Files.delete(data);
        }
    }
}
