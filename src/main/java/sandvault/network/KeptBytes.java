package sandvault.network;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;

/** Bytes in pieces of one size. A single array would be copied as it grows, and a few large ones would swell the heap for good. */
final class KeptBytes {
    private static final int PIECE = 16 << 10;

    private final List<byte[]> pieces = new ArrayList<>();
    private int size;

    static KeptBytes of(byte[] bytes) {
        var kept = new KeptBytes();
        kept.add(Unpooled.wrappedBuffer(bytes));
        return kept;
    }

    int size() {
        return size;
    }

    void add(ByteBuf more) {
        while (more.isReadable()) {
            if (size % PIECE == 0) {
                pieces.add(new byte[PIECE]);
            }
            int count = Math.min(more.readableBytes(), PIECE - size % PIECE);
            more.readBytes(pieces.getLast(), size % PIECE, count);
            size += count;
        }
    }

    /** Returns the bytes from that position to the end of its piece, without copying them. */
    ByteBuf from(int position) {
        return Unpooled.wrappedBuffer(
                pieces.get(position / PIECE), position % PIECE, Math.min(PIECE - position % PIECE, size - position));
    }
}
