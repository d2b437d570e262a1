package sandvault.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds an id in the indexes of all packs. It is a hash table over their rows as they were read, because an object for
 * each row would cost a large project more than the few files that a snapshot or an undo usually looks up.
 */
final class PackIndexes {
    private final List<Path> packs;

    /** The rows of each pack's index. */
    private final List<byte[]> indexes = new ArrayList<>();

    /** Each holds the number of an index in its high half and one more than a row's offset in its low half, or else 0. */
    private final long[] slots;

    PackIndexes(List<Path> packs) throws IOException {
        this.packs = List.copyOf(packs);
        int rows = 0;
        for (Path pack : packs) {
            indexes.add(Pack.rows(pack));
            rows += indexes.getLast().length / Pack.ROW;
        }
        slots = new long[2 * rows + 1];
        for (int number = 0; number < indexes.size(); number++) {
            byte[] bytes = indexes.get(number);
            for (int at = 0; at + Pack.ROW <= bytes.length; at += Pack.ROW) {
                add(bytes, number, at);
            }
        }
    }

    /** In the order of the packs. */
    List<Pack.Place> places(String id) {
        byte[] wanted = id.getBytes(ISO_8859_1);
        var places = new ArrayList<Pack.Place>();
        if (wanted.length != Pack.ID_BYTES) {
            return places;
        }
        for (int slot = firstSlot(wanted, 0); slots[slot] != 0; slot = (slot + 1) % slots.length) {
            int number = (int) (slots[slot] >>> Integer.SIZE);
            byte[] rows = indexes.get(number);
            int at = (int) slots[slot] - 1;
            if (Arrays.equals(wanted, 0, Pack.ID_BYTES, rows, at, at + Pack.ID_BYTES)) {
                places.add(Pack.place(packs.get(number), rows, at));
            }
        }
        return places;
    }

    private void add(byte[] rows, int number, int at) {
        int slot = firstSlot(rows, at);
        while (slots[slot] != 0) {
            slot = (slot + 1) % slots.length;
        }
        slots[slot] = (long) number << Integer.SIZE | (at + 1);
    }

    /** An id is a hash already. */
    private int firstSlot(byte[] id, int at) {
        return Math.floorMod(EntryBytes.intAt(id, at), slots.length);
    }
}
