package sandvault.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;
import sandvault.os.Digests;
import sandvault.os.Handle;

/** Gives content its id, which is its SHA-256 with a character for each byte. One serves one thread. */
final class Hasher {
    interface Sink {
        Sink NOWHERE = (_, _) -> {};

        void accept(byte[] bytes, int length) throws IOException;
    }

    record Content(String id, long size) {}

    /** It holds any file that goes into a pack. */
    final byte[] buffer = new byte[Contents.LARGE];

    /** Loading one takes 20 ms, and a snapshot of an unchanged project needs none. */
    private @Nullable MessageDigest loaded;

    String id(byte[] bytes, int length) {
        MessageDigest digest = freshDigest();
        digest.update(bytes, 0, length);
        return new String(digest.digest(), ISO_8859_1);
    }

    /** Reads on from where the file stands. It stops once past that size, as a file that grows might never end. */
    Content read(Handle file, long size, Sink sink) throws IOException {
        MessageDigest digest = freshDigest();
        long done = 0;
        for (int count; done <= size && (count = file.fill(buffer)) > 0; done += count) {
            digest.update(buffer, 0, count);
            sink.accept(buffer, count);
        }
        return new Content(new String(digest.digest(), ISO_8859_1), done);
    }

    private MessageDigest freshDigest() {
        if (loaded == null) {
            loaded = Digests.sha256();
        }
        loaded.reset();
        return loaded;
    }
}
